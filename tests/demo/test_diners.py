from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from engine.data.build import build_dataset
from engine.data.dataset import Split
from engine.demo.cookbook import read_cookbook
from engine.demo.diners import LAUNCH_DAY, DinerSettings, simulate
from engine.errors import PalateError

COOKBOOK = read_cookbook(Path(__file__).parents[2] / "assets" / "cookbook")
LOG_CALORIES = np.log(COOKBOOK.set_index("recipe_id")["calories"])
HEAVINESS = (LOG_CALORIES - LOG_CALORIES.mean()) / LOG_CALORIES.std(ddof=0)
NO_TASTE = DinerSettings(diners=600, lean_share=0, cuisines=0, pairs=0)


@pytest.fixture(scope="module")
def demo():
    return simulate(COOKBOOK, DinerSettings())


def rows_with_truth(simulation):
    rows = simulation.interactions.merge(COOKBOOK).merge(simulation.truth)
    return rows.assign(heaviness=rows["recipe_id"].map(HEAVINESS))


def test_histories_are_well_formed(demo):
    rows = demo.interactions
    assert list(rows) == ["user_id", "recipe_id", "rating", "date"]
    assert not rows.duplicated(["user_id", "recipe_id"]).any()
    assert set(rows["recipe_id"]) == set(COOKBOOK["recipe_id"])
    assert set(rows["rating"]) == {1, 2, 3, 4, 5}
    assert (rows.groupby("user_id")["date"].diff().dropna() >= pd.Timedelta(days=1)).all()
    for ids in (rows["user_id"].unique(), demo.users["user_id"], demo.truth["user_id"]):
        assert list(ids) == list(demo.probabilities.index)
    assert len(demo.users) >= 1500


def test_activity_and_popularity_have_long_tails(demo):
    activity = demo.interactions["user_id"].value_counts()
    assert activity.min() == 5
    assert 22 <= activity.median() <= 28
    assert activity.max() > 5 * activity.median()
    popularity = demo.interactions["recipe_id"].value_counts(normalize=True)
    assert popularity.iloc[: len(popularity) // 5].sum() > 0.45


def test_late_dishes_have_only_test_rows_and_are_chosen_by_the_same_tastes(demo):
    tables = [table.rename(columns={"recipe_id": "item_id"}) for table in (demo.interactions, COOKBOOK)]
    data = build_dataset(*tables)[0]
    first_day = demo.interactions.groupby("recipe_id")["date"].min()
    late = data.items["item_id"].map(first_day >= LAUNCH_DAY).to_numpy(bool)
    rows = data.rows[late[data.rows["item"]]]
    assert 35 <= late.sum() <= 55 and rows["user"].nunique() > 500
    assert set(rows["split"]) == {Split.TEST}
    chances = demo.probabilities.loc[data.users["user_id"], data.items["item_id"]].to_numpy()
    assert np.median((chances / chances.mean(0))[rows["user"], rows["item"]]) > 1.5


def test_the_seed_decides_everything():
    first, again, other = (simulate(COOKBOOK, DinerSettings(diners=30, seed=seed)) for seed in (1, 1, 2))
    for table in ("interactions", "users", "truth", "probabilities"):
        assert getattr(first, table).equals(getattr(again, table))
        assert not getattr(first, table).equals(getattr(other, table))


@pytest.mark.parametrize(("history", "strength"), [(10, 0.8), (25, 0.4), (25, 0.8), (100, 0.8)])
def test_histories_shift_by_the_strength(history, strength):
    settings = DinerSettings(history=history, history_spread=0, strength=strength, strength_spread=0)
    rows = rows_with_truth(simulate(COOKBOOK, settings))
    assert (rows["user_id"].value_counts() == history).all()
    mean = rows.groupby("lean")["heaviness"].mean()
    assert mean["hearty"] - mean["none"] == pytest.approx(strength, abs=0.05)
    assert mean["none"] - mean["light"] == pytest.approx(strength, abs=0.05)


def test_strengths_vary_and_each_shows_in_its_history(demo):
    diners = (
        rows_with_truth(demo).groupby("user_id").agg({"heaviness": "mean"}).merge(demo.truth, on="user_id")
    )
    leaning = diners[diners["lean"] != "none"]
    assert leaning["strength"].median() == pytest.approx(0.8, abs=0.04)
    assert leaning["strength"].std() > 0.15
    for lean, slope in (("light", -1), ("hearty", 1)):
        group = diners[diners["lean"] == lean]
        assert np.polyfit(group["strength"], group["heaviness"], 1)[0] == pytest.approx(slope, abs=0.15)


def test_the_truth_records_a_lean_that_the_cookbook_cannot_supply():
    settings = DinerSettings(diners=60, history=150, history_spread=0, strength=2, strength_spread=0)
    rows = rows_with_truth(simulate(COOKBOOK, settings))
    mean = rows.groupby("lean")[["heaviness", "strength"]].mean()
    shift = mean.loc["hearty"] - mean.loc["none"]
    assert shift["strength"] < 1.2
    assert shift["heaviness"] == pytest.approx(shift["strength"], abs=0.05)


def test_other_tastes_bring_no_hidden_lean():
    # With one row each, the probabilities give the expected history exactly.
    simulation = simulate(COOKBOOK, DinerSettings(diners=400, lean_share=0, history=1, history_spread=0))
    assert (simulation.probabilities @ HEAVINESS).std() < 0.005
    assert set(simulation.truth["lean"]) == {"none"}
    assert (simulation.truth["strength"] == 0).all()


def test_without_tastes_everyone_chooses_alike():
    probabilities = simulate(COOKBOOK, NO_TASTE).probabilities.to_numpy()
    assert (probabilities == probabilities[0]).all()
    assert probabilities[0].sum() == pytest.approx(1)


@pytest.mark.parametrize(
    ("taste", "suits"),
    [
        ("cuisines", lambda row: row.cuisine in row.cuisines),
        ("pairs", lambda row: any(set(pair) <= set(row.ingredients) for pair in row.pairs)),
    ],
)
def test_favourites_are_chosen_more_and_rated_higher(taste, suits):
    simulation = simulate(COOKBOOK, replace(NO_TASTE, **{taste: 2}))
    rows = rows_with_truth(simulation)
    own = np.array([suits(row) for row in rows.itertuples()])
    strangers = rows.assign(**{taste: np.roll(rows[taste], 500)})
    assert own.mean() > 2.5 * np.mean([suits(row) for row in strangers.itertuples()])
    assert rows["rating"][own].mean() > rows["rating"][~own].mean() + 0.2


def test_first_choices_follow_the_probabilities(demo):
    first = demo.interactions.sort_values("date").groupby("user_id")["recipe_id"].first()
    surprise = -np.log(demo.probabilities)
    seen = np.mean([surprise.at[user, recipe] for user, recipe in first.items()])
    assert seen == pytest.approx((demo.probabilities * surprise).sum(axis=1).mean(), abs=0.1)


@pytest.mark.parametrize(
    ("settings", "message"),
    [({"history": 5000}, "No history can have 5000 rows"), ({"cuisines": 99}, "favourites, not 99")],
)
def test_impossible_settings_are_refused(settings, message):
    with pytest.raises(PalateError, match=message):
        simulate(COOKBOOK, DinerSettings(**settings))
