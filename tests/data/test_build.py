import numpy as np
import pandas as pd
import pytest

from engine.data.build import build_dataset
from engine.data.dataset import Split
from engine.data.options import BuildOptions
from engine.errors import PalateError
from tests.data.sources import CLEAN, read, refusal, triples


def rows(pairs, **columns):
    return pd.DataFrame([tuple(pair) for pair in pairs.split()], columns=["user_id", "item_id"]).assign(
        **columns
    )


def test_a_repeat_on_both_sides_of_the_split_stays_in_the_earliest():
    data, notes = build_dataset(rows("a1 a1 a2 a2", split=[2, 0, 2, 1], rating=[1, 5, 2, 4]))
    assert triples(data, "split") == {("a", "1"): Split.TRAIN, ("a", "2"): Split.VALID}
    assert data.rows["rating"].tolist() == [5, 4]
    assert "2 repeated rows" in notes[0]


def test_an_interaction_without_a_recipe_is_kept_and_reported():
    data, notes = build_dataset(rows("a1 a2 b2"), pd.DataFrame({"item_id": ["1"], "calories": [90.0]}))
    assert len(data.rows) == 3 and np.isnan(data.calories[1])
    assert "1 item (such as '2') in 2 rows" in notes[0]


def test_sixty_ingredients_are_all_kept(tmp_path):
    names = [f"spice {n}" for n in range(60)]
    data = read(tmp_path, {**CLEAN, "recipes.csv": "id,ingredients\n1," + "|".join(names)}).data
    assert data.items["ingredients"].tolist() == [names, [], []]


def test_minimum_rows_hold_after_each_drop_causes_the_next():
    data, _ = build_dataset(
        rows("a1 a2 b1 b2 c2 c3 d3 d4"), options=BuildOptions(min_user_rows=2, min_item_rows=2)
    )
    assert set(triples(data, "split")) == {("a", "1"), ("a", "2"), ("b", "1"), ("b", "2")}
    assert (data.n_users, data.n_items) == (2, 2)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"min_rating": 6}, "the highest is 5"),
        ({"min_user_rows": 9}, "Lower the minimums"),
        ({"seed": -1}, "cannot be negative"),
        ({"seed": 1.5}, "whole numbers"),
        ({"min_rating": "4"}, "Give a number"),
        ({"test_from": "03/04/2024"}, "Write it as 2024-03-31"),
        ({"test_from": "2030-01-01"}, "run from 2023-12-25 to 2024-03-14"),
        ({"test_from": "2024-02-01", "split": "random"}, "Give one"),
        ({"split": "loo"}, "no split 'loo'"),
        ({"encoding": "klingon"}, "no encoding"),
        ({"columns": {"stars": "x"}}, "does not know 'stars'"),
        ({"columns": {"rating": "x"}}, "no column 'x'"),
    ],
)
def test_an_option_that_cannot_work_says_why(tmp_path, options, cause):
    assert cause in refusal(tmp_path, CLEAN, **options)


def test_recipes_split_by_date_and_ratings_at_random():
    dated = rows(" ".join(f"a{n}" for n in range(10)), date=pd.date_range("2024", periods=10))
    food = build_dataset(dated, pd.DataFrame({"item_id": ["0"], "calories": [1.0]}))[0]
    assert food.rows["split"].tolist() == [0] * 6 + [1] + [2] * 3
    splits = {
        tuple(build_dataset(dated, options=BuildOptions(seed=seed))[0].rows["split"]) for seed in range(4)
    }
    assert len(splits) > 1 and {tuple(sorted(split)) for split in splits} == {(0,) * 8 + (2,) * 2}


def test_a_split_by_date_needs_dates():
    with pytest.raises(PalateError, match="needs a date column"):
        build_dataset(rows("a1"), options=BuildOptions(split="global-date"))
