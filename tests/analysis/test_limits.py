from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from engine.analysis.limits import Limits, read_caps
from engine.analysis.restrictions import restrictions_of
from engine.data.importing.menu import read_menu
from engine.errors import PalateError
from tests.factories import dataset

RECIPES = {
    "pasta": ("Green pasta", ["spaghetti", "pesto"], 600),
    "soup": ("Squash soup", ["butternut squash", "nutmeg", "coconut milk", "kosher salt"], 200),
    "bake": ("Eggplant bake", ["eggplant", "pomegranate"], 300),
    "omelette": ("Omelette", ["eggs", "ham"], np.nan),
    "blank": ("Dish of the day", [], 400),
    "foreign": ("Kuchen", ["Haselnüsse", "apple"], 500),
    "skewers": ("Chicken satay", ["chicken", "lime"], 450),
}


def cookbook(restrictions=("",), **columns):
    recipes = [
        {"item_id": item, "name": name, "ingredients": names, "calories": kcal}
        for item, (name, names, kcal) in RECIPES.items()
    ]
    data = dataset([(u, item, "train") for u in range(len(restrictions)) for item in RECIPES], recipes)
    items = data.items.assign(**{name: data.items["item_id"].map(cells) for name, cells in columns.items()})
    return replace(data, items=items, users=data.users.assign(restrictions=list(restrictions)))


def kept(data, **limits):
    return set(data.items["item_id"][Limits(**limits).allowed(data)])


def reasons(data, **limits):
    return Limits(**limits).left_out(data).set_index("item_id")["reason"].to_dict()


def test_a_family_leaves_out_what_holds_it_and_whatever_is_in_doubt():
    assert reasons(cookbook(), exclude="nuts") == {
        "pasta": "has pesto",
        "skewers": "its name suggests that it does not suit",
        "blank": "lists no ingredients",
        "foreign": "has Haselnüsse, which the table of foods lacks",
    }


def test_an_unfamiliar_food_beside_a_familiar_one_leaves_the_dish_out():
    data = cookbook(ingredients={item: ["erdnuss butter" if item == "soup" else "rice"] for item in RECIPES})
    assert reasons(data, exclude="nuts")["soup"] == "has erdnuss butter, which the table of foods lacks"


def test_the_example_of_what_is_left_out_is_no_mere_doubt():
    data = cookbook(ingredients={item: ["walnuts" if item == "omelette" else "xyzzy"] for item in RECIPES})
    data = replace(data, items=data.items.assign(name="Dish"))
    assert Limits(exclude="nuts").notes(data)[0].endswith("has walnuts.")


def test_words_diets_caps_and_menus():
    data = cookbook()
    assert kept(data, exclude=["egg"]) == {"soup", "bake", "skewers"}
    assert kept(data, exclude=["meat"]) == {"pasta", "soup", "bake"}
    assert kept(data, diet="vegan") == kept(data, diet=["Vegetarian", "gluten free"]) == {"soup", "bake"}
    assert kept(data, exclude=["haselnusse", "aubergine"]) == {"pasta", "soup", "omelette", "skewers"}
    assert kept(data, max={"calories": 300}) == kept(data, max={"Calories": 300}) == {"soup", "bake"}
    assert reasons(data, max={"calories": 500}) == {
        "pasta": "has 600 kcal",
        "omelette": "has no figure for calories",
    }
    assert kept(data, menu=["soup", "pasta"], exclude="nuts") == {"soup"}
    assert kept(data, menu=[]) == set()
    assert kept(data) == set(RECIPES)
    assert Limits(menu=[]) and not Limits() and Limits().left_out(data).empty


def test_the_original_line_counts():
    data = cookbook(ingredient_lines={"bake": ["2 tbsp olive oil, or almond oil"]})
    assert reasons(data, exclude="nuts")["bake"] == "has 2 tbsp olive oil, or almond oil"


def test_a_companys_columns_count_and_answer_for_allergens_only():
    data = cookbook(
        Allergens={"soup": "Celery; Tree Nuts", "blank": "none", "foreign": "milk", "bake": "A, H"},
        may_contain={"omelette": "peanuts"},
    )
    assert kept(data, exclude="nuts") == {"blank", "foreign"}
    assert not {"blank", "foreign"} & kept(data, diet="vegetarian")
    flagged = cookbook(containsNuts={"soup": 1.0, "bake": 0.0}, gluten_free={"soup": "yes", "bake": "No"})
    assert kept(flagged, exclude="nuts") == {"bake", "omelette"}
    assert kept(flagged, diet="gluten-free") & {"soup", "bake"} == {"soup"}


@pytest.mark.parametrize(
    ("header", "unsafe", "safe", "word"),
    [
        ("contains_nuts", "✓", "-", "nuts"),
        ("has_peanuts", "trace", "F", "nuts"),
        ("Tree Nuts (Y/N)", "Y", "N", "nuts"),
        ("contains_almonds", True, False, "nuts"),
        ("Contains nuts or sesame", 2, 0, "sesame"),
        ("contains_wheat", "yes", "no", "gluten"),
        ("nut_free", "unsure", "yes", "nuts"),
        ("gluten_free", "not gluten-free", "Gluten-free", "gluten"),
        ("is_vegetarian", False, True, "vegan"),
        ("allergens", "wheat soy milk", "None known", "dairy"),
    ],
)
def test_allergen_columns_as_companies_fill_them(header, unsafe, safe, word):
    data = cookbook(**{header: {"soup": unsafe, "bake": safe}})
    assert kept(data, exclude=word) & {"soup", "bake"} == {"bake"}


def test_restrictions_as_diners_write_them():
    data = cookbook(["no nuts no egg", "No eggs. No nuts.", "No known allergies", "non-vegetarian", "no egg"])
    data = replace(data, users=data.users.assign(Allergies=[None, "none", None, None, "nuts"]))
    assert restrictions_of(data).allowed(np.arange(5)).sum(axis=1).tolist() == [2, 2, 7, 7, 2]


@pytest.mark.parametrize(
    ("limits", "message"),
    [
        ({"exclude": "seeds"}, "Name the foods"),
        ({"exclude": "nutz"}, "Did you mean 'nuts'"),
        ({"exclude": " "}, "names no food"),
        ({"diet": "kosher"}, "do not show"),
        ({"diet": "carnivore"}, "no diet called"),
        ({"diet": "zorb-free"}, "no diet or food"),
        ({"max": {"price": 3}}, "Choose from calories"),
        ({"max": {"calories": np.nan}}, "Give a number"),
    ],
)
def test_what_cannot_be_obeyed_is_refused(limits, message):
    with pytest.raises(PalateError, match=message):
        kept(cookbook(), **limits)


def test_data_without_ingredients_cannot_answer():
    with pytest.raises(PalateError, match="lists no ingredients"):
        kept(dataset([(0, 0, "train")]), diet="vegan")


def test_notes_name_what_was_left_out_and_what_changed_nothing():
    (note,) = Limits(max={"calories": 550}, menu=list(RECIPES)).notes(cookbook())
    assert "(calories up to 550 kcal): 2, such as" in note
    *_, first, second = Limits(exclude=["kiwi", "lime"], menu=["soup", "stew"]).notes(cookbook())
    assert "kiwi" in first and "'stew'" in second


def test_caps_as_typed():
    assert read_caps(["fat_g=10.5", "calories <= 600", "calories=700"]) == {"fat_g": 10.5, "calories": 600}
    with pytest.raises(PalateError, match="not a cap"):
        read_caps(["calories=1,200"])


@pytest.mark.parametrize(
    "text",
    [
        "soup\nbake\n",
        "\ufeffitem_id\r\nsoup\r\nbake\r\n",
        "Squash soup\n\neggplant  bake",
        "day;Dish\nMonday;Squash soup\nMonday;Eggplant bake\n",
        "price,recipe_id\n3,soup\n4,bake\n",
    ],
)
def test_menu_files(tmp_path, text):
    (tmp_path / "menu.csv").write_text(text, encoding="utf-8")
    assert read_menu(tmp_path / "menu.csv", cookbook()) == ("soup", "bake")


@pytest.mark.parametrize(
    "others", [("Menu 4 May", "Leek and potato pie with mash"), ("Rice, dal", "Fish, chips, peas")]
)
def test_a_bare_menus_spaces_and_commas_separate_nothing(tmp_path, others):
    (tmp_path / "menu.txt").write_text("\n".join([*others, "Squash soup"]))
    assert read_menu(tmp_path / "menu.txt", cookbook()) == (*others, "soup")


def test_a_menu_of_other_dishes_is_refused(tmp_path):
    (tmp_path / "menu.csv").write_text("item_id\nstew\n")
    with pytest.raises(PalateError, match="names no dish"):
        read_menu(tmp_path / "menu.csv", cookbook())


def test_each_diners_restrictions_and_their_breaches():
    texts = ["Vegan; calories<=250", None, "nut allergy", "none", "kosher", "nut allergy", "green"]
    data = cookbook(texts)
    found, users = restrictions_of(data), np.arange(len(texts))
    allowed = pd.DataFrame(found.allowed(users), columns=data.items["item_id"])
    assert allowed.sum(axis=1).tolist() == [1, 7, 3, 7, 0, 3, 0]
    assert len(found.notes()) == 2 and "'kosher'" in found.notes()[0] and not found.notes(users[:4])
    lists = np.tile([data.item_index("soup"), data.item_index("pasta")], (len(texts), 1))
    lists[5, 1] = -1
    counts = found.breaches(users, lists)
    assert (counts.diners, counts.broken, counts.dishes, counts.broken_dishes, counts.unread) == (
        3,
        2,
        5,
        2,
        2,
    )
    assert counts.table["diners"].tolist() == [1, 2]
    assert not restrictions_of(cookbook())
