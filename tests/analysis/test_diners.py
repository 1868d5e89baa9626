from dataclasses import replace

import numpy as np

from engine.analysis import diners
from engine.analysis.groups.lean import calorie_leans
from tests.factories import dataset, planted

DATA = planted()
RECIPES = [
    {"item_id": "a", "name": "Lime pie", "calories": 400, "ingredients": ["lime", "sugar"]},
    {"item_id": "b", "name": "Fish (fried)", "calories": np.nan, "ingredients": ["cod", "lime"]},
    {"item_id": "lime", "name": "Soup", "calories": 100, "ingredients": ["leek"]},
]
SMALL = dataset(
    [("17", "a", "train"), ("17", "b", "train"), ("7", "b", "train"), ("8", "lime", "test")], RECIPES
)


def test_contrasting_diners_are_light_hearty_and_neither():
    users, kinds = zip(*diners.contrasting(DATA), strict=True)
    assert kinds == ("light", "hearty", "mainstream")
    assert list(calorie_leans(DATA).labels[list(users)]) == ["light", "hearty", "none"]


def test_contrasting_diners_need_no_calories_and_no_crowd():
    assert len(diners.contrasting(replace(DATA, items=DATA.items.assign(calories=np.nan)))) >= 2
    assert [starter.user for starter in diners.contrasting(dataset([("u", "i", "train")]))] == [0]


def test_a_random_diner_has_the_lean_and_is_someone_else():
    assert {calorie_leans(DATA).labels[diners.random_user(DATA, "hearty", 0)] for _ in range(20)} == {
        "hearty"
    }
    assert {diners.random_user(SMALL, None, 0) for _ in range(60)} == {1, 2}
    assert diners.random_user(SMALL, "light", 0) is None


def test_a_tested_history_holds_train_rows_only():
    assert sorted(diners.history(SMALL, SMALL.user_index("17"))["item"]) == [0, 1]
    assert diners.history(SMALL, SMALL.user_index("8"), as_tested=True).empty
    assert diners.history(SMALL, SMALL.user_index("8"))["item"].tolist() == [2]


def test_favourites_are_the_clubs_own_and_never_what_everyone_eats():
    data = planted(per_user=12)
    found = [
        (user % 4, name)
        for user in range(20)
        for name in diners.favourite_ingredients(data, diners.liked_history(data, user, as_tested=True))
    ]
    assert found and all(name.startswith(f"club {club}") for club, name in found)


def test_blank_calories_count_in_no_mean_and_no_half():
    assert diners.mean_kcal(SMALL, np.arange(3)) == 250 and np.isnan(diners.mean_kcal(SMALL, np.array([1])))
    assert [half.tolist() for half in diners.calorie_halves(SMALL, np.arange(3))] == [[2], [0]]
