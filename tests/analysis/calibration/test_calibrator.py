from dataclasses import replace

import numpy as np
import pytest

from engine.analysis.calibration.calibrator import Calibration, Calibrator, too_short
from engine.analysis.calibration.sharing import Sample
from engine.analysis.groups.lean import HIGH, LOW, leans_in
from engine.data.attributes import row_means
from engine.data.dataset import Split
from engine.errors import PalateError
from engine.evaluation.lists import Lists
from tests.factories import dataset, planted


@pytest.fixture(scope="module")
def data():
    return planted(n_users=120, n_items=120, per_user=20, photos=False)


def shuffled(data):
    return np.random.default_rng(0).permuted(np.tile(np.arange(data.n_items), (data.n_users, 1)), axis=1)


def fitted(data, candidates, **settings):
    return Calibrator(data, Calibration(**settings), Sample(np.arange(data.n_users), candidates))


def calibrate(data, candidates=None, **settings):
    candidates = shuffled(data) if candidates is None else candidates
    return fitted(data, candidates, **settings).tested(np.arange(data.n_users), candidates)


def salted(data):
    """Nobody leans in salt, and every list has a little too much of it."""
    salt = np.random.default_rng(1).uniform(100, 900, data.n_items)
    noise = np.random.default_rng(2).normal(size=data.train.shape)
    return replace(data, items=data.items.assign(salt=salt)), np.argsort(-salt / 2000 - noise)


def gaps(data, lists, column="calories"):
    """For the users who lean low, and those who lean high."""
    values = data.items[column].to_numpy()
    return by_lean(data, values[lists[:, :10]].mean(1) - row_means(data.test, values), column)


def by_lean(data, values, column="calories"):
    leans = leans_in(data, data.attributes[column]).codes
    return np.array([values[leans == side].mean() for side in (LOW, HIGH)])


def test_the_gap_closes_with_strength(data):
    before = gaps(data, shuffled(data))
    assert np.abs(before).min() > 80
    assert np.array_equal(calibrate(data, strength=0), shuffled(data))
    assert gaps(data, calibrate(data, strength=0.5)) == pytest.approx(before / 2, abs=20)
    assert np.abs(gaps(data, calibrate(data))).max() < np.abs(before).max() / 5


@pytest.mark.parametrize("nudge", [0, -10, 10])
def test_a_small_gap_that_everyone_shares_is_closed_and_a_nudge_is_delivered(data, nudge):
    data, candidates = salted(data)
    salt = data.items["salt"].to_numpy()
    chosen = row_means(data.valid, salt).mean()
    assert 1.05 < salt[candidates[:, :10]].mean() / chosen < 1.15
    lists = calibrate(data, candidates, attribute="salt", nudge=nudge)
    assert salt[lists[:, :10]].mean() / chosen == pytest.approx(1 + nudge / 100, abs=0.005)


def test_a_nudge_is_delivered_on_a_popularity_list(data):
    data, candidates = salted(data)
    salt, alike = data.items["salt"].to_numpy(), np.tile(candidates[0], (data.n_users, 1))
    alike = Lists(alike, np.zeros(alike.shape)).keeping(data.train.toarray()[:, candidates[0]] == 0).items
    for nudge in (-20, -10, 10):
        offered = salt[calibrate(data, alike, attribute="salt", nudge=nudge)[:, :10]].mean()
        assert offered / row_means(data.valid, salt).mean() == pytest.approx(1 + nudge / 100, abs=0.02)


def test_a_gap_in_one_group_of_users_csv_is_closed(data):
    data, candidates = salted(data)
    salt, north = data.items["salt"].to_numpy(), np.arange(data.n_users) % 3 == 0
    data = replace(data, users=data.users.assign(region=np.where(north, "North", "South")))
    candidates[north] = np.take_along_axis(candidates, np.argsort(salt[candidates] < 700, stable=True), 1)[
        north
    ]
    before, after = (
        np.subtract(*(salt[lists[rows, :10]].mean() for rows in (north, ~north)))
        for lists in (candidates, calibrate(data, candidates, attribute="salt"))
    )
    assert before > 200 and abs(after) < 15
    assert Calibration().notes(data)[0].endswith("users.csv: region.")
    without = calibrate(replace(data, users=data.users[["user_id"]]), candidates, attribute="salt")
    assert np.array_equal(calibrate(data, candidates, attribute="salt", columns=["gone"]), without)


@pytest.mark.parametrize("nudge", [0, -10])
def test_no_list_ends_further_from_its_aim_than_it_began(data, nudge):
    data, candidates = salted(data)
    calibrator, users = fitted(data, candidates, attribute="salt", nudge=nudge), np.arange(data.n_users)
    before, after = (
        np.abs(data.items["salt"].to_numpy()[lists[:, :10]].mean(1) - calibrator.aims(users))
        for lists in (candidates, calibrator.tested(users, candidates))
    )
    assert (after <= before + 0.01).all() and after.mean() < before.mean() * 0.7


@pytest.mark.parametrize(("drift", "followed"), [(10, 0), (300, 300)])
def test_the_forecast_follows_a_drift_in_valid_rows_only_when_it_is_clear(drift, followed):
    rng = np.random.default_rng(0)
    salt = np.tile(rng.uniform(100, 900, 20), 2) + np.repeat([0, drift], 20)
    picks = [(user, int(item)) for user in range(60) for item in rng.permutation(20)[:4]]
    rows = [
        (user, item + shift, split) for user, item in picks for shift, split in ((0, "train"), (20, "valid"))
    ]
    data = dataset(rows, [{"item_id": str(item), "salt": value} for item, value in enumerate(salt)])
    aims = fitted(data, shuffled(data), attribute="salt").aims(np.arange(60))
    assert aims.mean() - row_means(data.train, salt).mean() == pytest.approx(followed, abs=5)


def test_under_a_limit_lists_have_the_mean_that_they_would_have_without_it(data):
    data, candidates = salted(data)
    salt, users = data.items["salt"].to_numpy(), np.arange(data.n_users)
    calibrator = fitted(data, candidates, attribute="salt", nudge=-10)
    everything, usual = Lists(candidates, np.zeros(candidates.shape)), calibrator.tested(users, candidates)
    limited = calibrator.apply(users, everything.keeping(salt[candidates] < 600), True, candidates).items
    assert salt[limited[:, :10]].max() < 600
    assert salt[limited[:, :10]].mean() == pytest.approx(salt[usual[:, :10]].mean(), rel=0.01)
    assert np.array_equal(calibrator.apply(users, everything, True, candidates).items, usual)


def test_lists_make_up_for_none_that_is_too_short(data):
    candidates = shuffled(data)
    candidates[60:, 10:] = -1
    alone = Calibrator(data, Calibration(), Sample(np.arange(60), candidates[:60]))
    assert np.array_equal(calibrate(data, candidates)[:60], alone.tested(np.arange(60), candidates[:60]))


def test_lists_for_use_are_aimed_from_the_whole_history(data):
    rows = data.rows.copy()
    rows.loc[rows["user"] == 0, "split"] = Split.TEST
    data = replace(data, rows=rows)
    calibrator, users = fitted(data, shuffled(data)), np.array([0, 4])
    tested, for_use = (np.ptp(calibrator.aims(users, as_tested)) for as_tested in (True, False))
    assert for_use < tested / 3


def test_a_nudge_aims_below_what_each_user_would_choose(data):
    chosen = by_lean(data, row_means(data.test, data.calories))
    _, hearty = gaps(data, calibrate(data, nudge=-10)) / chosen  # Light eaters have the lightest dishes.
    assert hearty == pytest.approx(-0.1, abs=0.02)


def test_an_attribute_with_zeros_and_negatives_works(data):
    data = replace(data, items=data.items.assign(margin=(np.arange(data.n_items) % 4 - 1) / 100))
    assert np.abs(gaps(data, calibrate(data, attribute="margin"), "margin")).max() < 0.003


@pytest.mark.parametrize("valid", [True, False])
def test_no_test_row_is_read(data, valid):
    if not valid:
        data = replace(data, rows=data.rows.replace({"split": {Split.VALID: Split.TRAIN}}))
    assert np.array_equal(calibrate(data), calibrate(data.without_test()))
    assert not np.array_equal(calibrate(data), shuffled(data))


def test_scores_still_fall_and_the_adjustment_accounts_for_the_change(data):
    candidates, scores = shuffled(data), np.tile(np.linspace(5, -5, data.n_items), (data.n_users, 1))
    found = (calibrator := fitted(data, candidates)).apply(np.arange(120), Lists(candidates, scores), True)
    assert np.array_equal(found.items, calibrate(data))
    assert np.array_equal(found.items, np.take_along_axis(candidates, found.ranks_before - 1, 1))
    assert np.allclose(found.scores - found.adjustments, scores[0][found.ranks_before - 1])
    assert (np.diff(found.scores) < 0).all()
    assert (np.diff(found.ranks_before[:, :10]) > 0).all()
    assert np.array_equal(calibrator.tested(np.array([7]), candidates[[7]])[0], found.items[7])


def test_blanks_stay_on_or_off_the_list_and_padding_stays_last(data):
    data = replace(data, items=data.items.assign(calories=data.items["calories"].where(lambda c: c % 3 > 0)))
    candidates = np.where(np.arange(30) < np.arange(data.n_users)[:, None] % 31, shuffled(data)[:, :30], -1)
    lists = calibrate(data, candidates)
    assert np.array_equal(lists < 0, candidates < 0)
    assert np.array_equal(np.sort(lists), np.sort(candidates))
    assert np.array_equal(*(top[np.isnan(data.calories[top])] for top in (lists[:, :10], candidates[:, :10])))
    short = (candidates >= 0).sum(1) <= 10
    assert np.array_equal(lists[short], candidates[short])
    assert too_short(candidates) == short.sum()
    assert too_short(candidates[:, :10]) == len(candidates)


@pytest.mark.parametrize(
    "settings",
    [{"strength": 1.5}, {"strength": "1"}, {"strength": np.nan}, {"nudge": None}, {"attribute": "x"}],
)
def test_bad_settings_are_refused(data, settings):
    with pytest.raises(PalateError, match="Choose"):
        calibrate(data, **settings)
