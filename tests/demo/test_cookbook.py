from pathlib import Path

import pandas as pd
import pytest

from engine.demo.cookbook import read_cookbook
from engine.errors import PalateError

FOLDER = Path(__file__).parents[2] / "assets" / "cookbook"
COURSES = {"breakfast", "starter", "soup", "salad", "main", "side", "dessert", "baking", "drink"}


@pytest.fixture(scope="module")
def cookbook():
    return read_cookbook(FOLDER)


def write_cookbook(folder, *dishes):
    (folder / "pantry.csv").write_text("ingredient,kcal_per_100g\negg yolk,300\nsugar,400\n")
    (folder / "dishes").mkdir()
    lines = ["name,course,kind,servings,ingredients", *dishes]
    (folder / "dishes" / "new_world.csv").write_text("\n".join(lines), encoding="utf-8")
    return folder


def test_calories_are_per_serving_from_quantities(tmp_path):
    folder = write_cookbook(tmp_path, "Cook's Crème Brûlée,dessert,pudding,4,sugar 50|egg yolk 200")
    assert read_cookbook(folder).to_dict("records") == [
        {
            "recipe_id": "cooks-creme-brulee",
            "name": "Cook's Crème Brûlée",
            "cuisine": "New World",
            "course": "dessert",
            "kind": "pudding",
            "calories": (200 + 600) / 4,
            "ingredients": ["sugar", "egg yolk"],
        }
    ]


@pytest.mark.parametrize(
    ("dishes", "message"),
    [
        (["Flan,dessert,pudding,4,suger 50"], "new_world.csv, Flan: 'suger' is not in pantry.csv"),
        (["Flan,dessert,pudding,4,egg yolk"], "new_world.csv, Flan: 'egg yolk' does not end in whole grams"),
        (["Flan,dessert,pudding,4,sugar 50", "flan,dessert,pudding,2,sugar 9"], "'flan' twice"),
    ],
)
def test_a_slip_in_the_cookbook_is_named(tmp_path, dishes, message):
    with pytest.raises(PalateError, match=message):
        read_cookbook(write_cookbook(tmp_path, *dishes))


def test_the_cookbook_is_large_and_varied(cookbook):
    assert len(cookbook) >= 400
    assert set(cookbook["course"]) == COURSES
    assert (cookbook["cuisine"].value_counts() >= 15).sum() >= 14
    assert not cookbook["name"].str.contains(r"\d").any()


def test_every_dish_has_its_own_4_to_14_ingredients(cookbook):
    distinct = cookbook["ingredients"].map(frozenset)
    assert distinct.map(len).equals(cookbook["ingredients"].map(len))
    assert distinct.map(len).between(4, 14).all()
    assert cookbook.loc[distinct.duplicated(keep=False), "name"].tolist() == []


def test_the_pantry_lists_each_used_ingredient_once(cookbook):
    pantry = pd.read_csv(FOLDER / "pantry.csv")
    assert sorted(pantry["ingredient"]) == sorted(set(cookbook["ingredients"].explode()))
    assert pantry["kcal_per_100g"].between(0, 900).all()  # Pure fat has 900.


def test_calories_are_believable(cookbook):
    assert 50 < cookbook["calories"].min() < 100
    assert 1000 < cookbook["calories"].max() < 1300
    median = cookbook.groupby("course")["calories"].median()
    assert median["drink"] < median["soup"] < median["dessert"] < median["main"]
