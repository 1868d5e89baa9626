import pandas as pd
import pytest

from engine.data.importing.cells import Column
from engine.data.importing.ingredient_names import name_in
from engine.data.importing.ingredients import ingredients
from engine.errors import PalateError

LINES = {
    "2 (14 ounce) cans tomatoes, drained": "tomato",
    "1 1/2 cups all-purpose flour, plus more for dusting": "all-purpose flour",
    "1½ Tbsp. freshly squeezed lime juice": "lime juice",
    "200g/7oz dark chocolate": "dark chocolate",
    "2 x 400g tins of chickpeas": "chickpea",
    "2-3 large eggs, at room temperature": "egg",
    "4 skinless, boneless chicken breasts - cut into strips": "chicken breast",
    "3 cloves garlic, minced": "garlic",
    "2 garlic cloves": "garlic",
    "4 cloves": "clove",
    "a pinch of salt": "salt",
    "Salt to taste": "salt",
    "juice of 2 lemons": "lemon juice",
    "1,5 l milk": "milk",
    "1 cup 2% milk": "2% milk",
    "1 tsp five-spice powder": "five-spice powder",
    "1 cup half and half": "half and half",
    "1 lb ground beef": "ground beef",
    "2 rib eye steaks": "rib eye steak",
    "2 bay leaves": "bay leaf",
    "1 cup rolled oats": "rolled oats",
    "2 tbsp olive oil or almond oil": "olive oil",
    "1 quart chicken or vegetable stock": "chicken or vegetable stock",
    "1 cup gluten-free flour": "gluten-free flour",
    "butter 50 g": "butter",
    "Onions: 2": "onion",
    "or to taste": "",
}


def read(*cells, separator=None):
    return ingredients(Column("recipes.csv", "ingredients", pd.Series(cells, dtype="str")), separator)[0]


def names(*cells):
    return read(*cells)["ingredients"].tolist()


def test_lines_become_names():
    assert {line: name_in(line) for line in LINES} == LINES


def test_names_stay_as_they_are():
    clean = ["Eggs", "chopped tomatoes", "7-up", "5 spice powder", "cloves", "ham (lean)", "2 cups peas"]
    assert names("|".join(clean)) == [[*clean[:-1], "pea"]]


def test_commas_inside_lines_and_between_them():
    table = read(
        "2 leeks, white parts only, thinly sliced, 1 tbsp butter, or almond oil, pepper, to taste",
        "1 leek, 2 skinless, boneless chicken thighs, trimmed and cubed, ½ cup peas",
    )
    assert table["ingredients"].tolist() == [["leek", "butter", "pepper"], ["leek", "chicken thigh", "pea"]]
    assert table["ingredient_lines"][0][1] == "1 tbsp butter, or almond oil"


def test_separators_in_brackets_do_not_count_and_stray_brackets_hide_none():
    assert names("tea,milk (oat; soy)", "nuts (pecan | pine),figs") == [
        ["tea", "milk (oat; soy)"],
        ["nuts (pecan | pine)", "figs"],
    ]
    assert names("tea|figs|) jam", "tea|nuts (a | b (c))") == [
        ["tea", "figs", ") jam"],
        ["tea", "nuts (a | b (c))"],
    ]


def test_a_plus_separates_only_where_most_cells_have_it():
    assert names("tea + figs, dried + jam", "tea + milk") == [["tea", "figs, dried", "jam"], ["tea", "milk"]]
    assert names("1 cup + 2 tbsp flour, 2 eggs, 1 fig") == [["flour", "egg", "fig"]]


def test_objects_and_pairs_give_their_names_and_keep_their_notes():
    table = read(
        '[{"Name": "oil", "amount": 2, "unit": "tbsp", "note": "or walnut oil"}, {"food": "figs"}]',
        "[('2', 'cans', 'peas'), ('cloves', 3)]",
    )
    assert table["ingredients"].tolist() == [["oil", "figs"], ["peas", "cloves"]]
    assert table["ingredient_lines"][0] == ["oil, or walnut oil", "figs"]


@pytest.mark.parametrize(
    "cell", ['[{"sku": 7}]', "[['tea', 'figs']]", '[{"name": "tea"}, {"na', "['tea', 'fi"]
)
def test_what_is_no_list_is_never_stored_as_fragments(cell):
    with pytest.raises(PalateError, match="is not a list of names"):
        read(cell)


def test_r_vectors_of_any_length():
    assert names('c("tea", NA, "figs")', '"tea, green"', "character(0)") == [
        ["tea", "figs"],
        ["tea, green"],
        [],
    ]
