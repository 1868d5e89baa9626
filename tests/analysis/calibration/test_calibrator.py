from dataclasses import replace

import numpy as np
import pytest

from engine.analysis.calibration.calibrator import Calibration, Calibrator, too_short
from engine.data.attributes import row_means
from engine.data.dataset import Split, one_row
from engine.errors import PalateError
from tests.factories import planted


@pytest.fixture(scope="module")
def data():
    return planted(n_users=120, n_items=120, per_user=20, photos=False)


def shuffled(data):
    return np.random.default_rng(0).permuted(np.tile(np.arange(data.n_items), (data.n_users, 1)), axis=1)


def calibrate(data, candidates=None, **settings):
    candidates = shuffled(data) if candidates is None else candidates
    return Calibrator(data, Calibration(**settings)).tested(np.arange(data.n_users), candidates)


def gaps(data, lists, column="calories"):
    values = data.items[column].to_numpy()
    return (values[lists[:, :10]].mean(1) - row_means(data.test, values)).reshape(-1, 4).mean(0)


def test_the_gap_closes_with_strength(data):
    before = gaps(data, shuffled(data))
    assert np.abs(before).min() > 80
    assert np.array_equal(calibrate(data, strength=0), shuffled(data))
    assert gaps(data, calibrate(data, strength=0.5)) == pytest.approx(before / 2, abs=20)
    assert np.abs(gaps(data, calibrate(data))).max() < np.abs(before).max() / 5


def test_a_list_near_its_aim_stays_unless_the_history_leans_or_there_is_a_nudge(data):
    data = replace(data, items=data.items.assign(price=np.arange(data.n_items) % 4 * 100.0 + np.arange(120)))
    price = data.attributes["price"].values
    leaning, level = one_row(np.arange(0, 120, 4), 120), one_row(np.arange(52, 68), 120)

    def moves(history, **settings):
        calibrator = Calibrator(data, Calibration("price", **settings))
        off = np.abs(price - calibrator.aims(history) - 0.1 * price.std())
        # Ten dishes just above the aim, and then the cheapest.
        candidates = np.lexsort((price, off > np.sort(off)[9]))[None]
        return not np.array_equal(calibrator.apply(history, candidates).items[:, :10], candidates[:, :10])

    assert (moves(level), moves(leaning), moves(level, nudge=-1)) == (False, True, True)


def test_a_nudge_aims_below_what_each_user_would_choose(data):
    chosen = row_means(data.test, data.calories).reshape(-1, 4).mean(0)
    assert (gaps(data, calibrate(data, nudge=-10)) / chosen)[1:] == pytest.approx(-0.1, abs=0.02)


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
    calibrator = Calibrator(data, Calibration())
    found = calibrator.apply(data.train, candidates, scores)
    assert np.array_equal(found.items, calibrate(data))
    assert np.array_equal(found.items, np.take_along_axis(candidates, found.ranks_before - 1, 1))
    assert np.allclose(found.scores - found.adjustments, scores[0][found.ranks_before - 1])
    assert (np.diff(found.scores) < 0).all()
    assert (np.diff(found.ranks_before[:, :10]) > 0).all()
    assert np.array_equal(calibrator.apply(data.train[[7]], candidates[[7]]).items[0], found.items[7])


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
