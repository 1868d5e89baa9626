import pytest

from engine.illustration.foods import food, recognise
from engine.illustration.forms import choose_form


@pytest.mark.parametrize(
    ("text", "keyword"),
    [
        ("skinless boneless chicken breast halves", "chicken"),
        ("chicken broth", "broth"),
        ("lean ground beef", "ground beef"),
        ("Fresh STRAWBERRIES", "strawberry"),
        ("jalapeño peppers", "jalapeno"),
        ("tomatoes with green chile peppers", "tomato"),
        ("eggplants", "eggplant"),
    ],
)
def test_free_text_is_matched_by_its_head_noun(text, keyword):
    assert recognise("", [text]) == [food(keyword)]


def test_the_name_reorders_listed_foods_and_stands_in_for_a_missing_list():
    assert recognise("Chicken Fried Steak", ["egg", "beef"]) == [food("beef"), food("egg")]
    assert recognise("Carrot and Lentil Soup", []) == [food("carrot"), food("lentil")]


@pytest.mark.parametrize(
    ("name", "ingredients", "kind", "form"),
    [
        ("Chicken Noodle Soup II", [], None, "noodle_soup"),
        ("Taco Salad", [], None, "salad"),
        ("Crab Cakes", [], None, "fritters"),
        ("Pork Chops with Rice", [], None, "steak"),
        ("Crème Brûlée", [], None, "ramekins"),
        ("Grandma's Favourite", ["salt", "linguine"], None, "pasta"),
        ("Grandma's Favourite", [], None, "covered"),
        ("Taco Salad", [], "soup", "soup"),
        ("Barbecue Ribs", [], "roast", "ribs"),
        ("Pollo al Horno", ["chicken thighs"], "roast", "drumsticks"),
        ("Apple Pie", [], "no such kind", "pie"),
    ],
)
def test_form_follows_the_kind_then_the_name_then_the_ingredients(name, ingredients, kind, form):
    assert choose_form(name, ingredients, kind) == form
