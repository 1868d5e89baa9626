import csv
from collections import Counter
from pathlib import Path

import pytest

from engine.data.diets import table
from engine.data.diets.asking import exclusions
from engine.data.diets.reading import UNKNOWN, read, read_ingredient, read_name
from engine.data.diets.words import key, singular

HOLDS = {
    "nuts": "pesto|marzipan|Nutella|peanut butter|pine nuts|almond milk|satay sauce|olive or almond oil|"
    "hazelnuts|pralines|Amaretto|frangipane|groundnut oil|vegan cheese|coconut, almond|PECANS|granola|"
    "ground nuts|pine kernels|nut-free brand almonds",
    "dairy": "butter|ghee|Crème fraîche|half-and-half|lactose-free milk|lactose-free cheese|"
    "non-dairy creamer|"
    "coconut, milk|vegan or regular butter|butter (or vegan margarine)|goat's cheese|milk chocolate|pesto",
    "egg": "eggs|egg yolks|mayonnaise|meringues|egg noodles|aioli|egg free range|eggnog|Caesar dressing",
    "fish": "Worcestershire sauce|anchovies|fish sauce|dashi|lemon tilefish|Caesar dressing|imitation crab",
    "shellfish": "prawns|oyster sauce|scallops|crabmeat|red curry paste|calamari",
    "gluten": "flour|soy sauce|couscous|beer|panko|seitan|rolled oats|malt vinegar|"
    "flour (gluten-free if liked)",
    "meat": "bacon|chicken broth|lard|gelatin|pepperoni|stock|bockwurst|veggie and beef mix|duck fat",
    "pork": "ham|chorizo|sausages|prosciutto|ground meat|marshmallows",
    "alcohol": "dry white wine|mirin|Kahlúa|vanilla extract|stout",
    "soy": "tofu|miso|edamame|teriyaki sauce",
    "sesame": "tahini|hummus|za'atar",
    "celery": "celeriac|celery ribs|vegetable stock",
    "mustard": "Dijon|mayonnaise",
    "lupin": "lupin flour",
    "sulphites": "red wine|dried apricots",
    "vegetarian": "parmesan|Worcestershire sauce|Jell-O|clams",
    "vegan": "honey|eggs|whey",
    "almond": "marzipan|mixed nuts",
    "cheese": "cheddar|feta",
    "coriander": "cilantro",
}
CLEAR = {
    "nuts": "nutmeg|butternut squash|coconut|water chestnuts|nutritional yeast|"
    "chestnut mushrooms|nut-free pesto",
    "dairy": "coconut milk|peanut butter|cream of tartar|butter beans|cocoa butter|almond milk|vegan butter|"
    "dairy-free yogurt|butternut squash|butter lettuce|cream of coconut|coconut yoghurt|"
    "creamy peanut butter",
    "egg": "eggplant|veggie broth|egg-free mayonnaise|nutmeg",
    "fish": "crab apples|shrimp",
    "shellfish": "oyster mushrooms|crab apples|scallions|cod",
    "gluten": "buckwheat|rice flour|corn tortillas|rice noodles|gluten-free flour|ginger ale|tart apples",
    "wheat": "gluten-free pasta|barley",
    "meat": "pomegranate|kidney beans|graham crackers|coconut meat|celery ribs|vegetable broth|goat cheese|"
    "hamburger buns|beefsteak tomatoes|vegetarian sausages|tuna steaks|smoky paprika|sugar, for the topping",
    "pork": "chicken|turkey bacon|beef broth|graham flour",
    "alcohol": "ginger|root beer|red wine vinegar|scotch bonnet|non-alcoholic beer",
    "almond": "walnuts",
    "pescatarian": "salmon|oysters",
}


# Claims that are denied or cut short, adjectives, and dishes that stand for an ingredient.
HIDDEN = {
    "nuts": "nut-free pesto & marzipan|nutty chocolate|Toblerone|crème de noisette|brazils and raisins",
    "dairy": "vegan cheese & butter|cocoa & butter|non-vegan butter|creamed spinach|potato gratin",
    "gluten": "rice & flour|fish fingers|chicken nuggets|mac & cheese|vegetable stock",
    "vegetarian": "non-vegetarian sausage|not vegetarian parmesan|vegan gravy & bacon|Lea & Perrins",
    "sesame": "dukkah",
    "vegan": "buttered peas|larded potatoes|duckling with orange|brisling in olive oil",
    "alcohol": "sherried mushrooms",
}


def cases(texts_by_word):
    return [(word, text) for word, texts in texts_by_word.items() for text in texts.split("|")]


def leaves_out(word, text):
    (exclusion,) = exclusions(word)
    return bool(read(text).may_hold & exclusion.foods)


def test_hidden_foods_are_found():
    assert [case for case in cases(HOLDS) + cases(HIDDEN) if not leaves_out(*case)] == []


def test_lookalikes_are_known_and_left_in():
    assert [case for case in cases(CLEAR) if leaves_out(*case) or not read(case[1]).may_hold] == []


def test_an_unfamiliar_word_beside_a_known_one_is_a_doubt_unless_it_only_names_a_variety():
    doubtful = "erdnuss butter|Erdnussbutter|roasted mandel flour|honey noci|salt, erdnuss|noci and rice"
    plain = "Vidalia onions|unsalted butter|extra virgin olive oil|boneless chicken thighs, chopped"
    assert [name for name in doubtful.split("|") if UNKNOWN not in read_ingredient(name).may_hold] == []
    names = [*plain.split("|"), *(text for _, text in cases(CLEAR))]
    assert [name for name in names if UNKNOWN in read_ingredient(name).may_hold] == []


def test_a_name_counts_for_what_it_promises_and_no_more():
    assert "peanut" in read_name("Chicken Satay").holds
    assert "meat" not in read_name("Black Bean Burger").may_hold
    assert "milk" not in read_name("Vegan Mac and Cheese").may_hold
    assert "meat" not in read_name("Chicken Curry (vegan)").holds
    for name in ("Chicken with Vegan Mayo", "Bacon Roll (vegan option)", "Non-Vegetarian Chicken Thali"):
        assert "meat" in read_name(name).holds


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Nuts", ["nuts"]),
        ("nut allergy", ["nuts"]),
        ("Allergic to peanuts and shellfish", ["peanuts", "shellfish"]),
        ("lactose intolerant", ["dairy"]),
        ("Gluten Free", ["gluten-free"]),
        ("non-dairy", ["dairy-free"]),
        ("['vegan', 'soy-free']", ["vegan", "soy"]),
        ("Peanut allergy (severe)", ["peanuts"]),
        ("can't eat eggs or nut products", ["egg", "nuts"]),
        ("half and half", ["half and half"]),
    ],
)
def test_limits_as_people_write_them(text, names):
    assert [found.name for found in exclusions(text)] == names


def test_a_denied_diet_is_no_diet():
    assert exclusions("non-vegetarian")[0].kind == "word"


def test_singulars():
    plurals = (
        "tomatoes anchovies cookies leaves olives chilies peaches quiches pies kiwis cheeses hummus molasses"
    )
    wanted = "tomato anchovy cookie leaf olive chili peach quiche pie kiwi cheese hummus molasses"
    assert list(map(singular, plurals.split())) == wanted.split()


def test_each_food_has_one_row_that_can_be_reached():
    with (Path(table.__file__).parent / "foods.csv").open(encoding="utf-8") as file:
        cells = [row["foods"].replace("=", "|") for row in csv.DictReader(file)]
    names = Counter(key(name) for cell in cells for name in cell.split("|"))
    assert [name for name, count in names.items() if count > 1] == []
    assert [name for name in names if table.first_names()[name] not in read(name).holds] == []
    assert {food for family in table.families().values() for food in family.foods} <= {
        *table.first_names().values()
    }
