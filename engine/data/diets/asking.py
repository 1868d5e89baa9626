"""From what someone typed, such as "no nuts" or "Vegan", to the foods that it leaves out."""

import re
from dataclasses import dataclass

from engine.data.diets.table import contents, families, first_names
from engine.data.diets.words import key
from engine.errors import PalateError

PARTS = re.compile(r"(?i)[,;|/&+\n]|\s(?:and|or|nor)\s")
FILLER = re.compile(
    r"^((no|non|not|without|avoid|exclude|severe|strict|any|(can t|cannot|doesn t|don t) eat"
    r"|(allergic|allergy|intolerant|intolerance|anaphylaxis)( to)?) )+"
    r"|( (free|allergy|allergic|intolerance|intolerant|anaphylaxis|severe|mild|diet|product|please))+$"
)

# These would otherwise be looked for word for word, and "kosher" would leave out kosher salt.
NOT_BY_INGREDIENT = re.compile(
    r"halal|kosher|keto(genic)?|paleo|diabetic|(low|high|reduced) \w+|(sugar|fat|salt|sodium|carb) free"
)
# So would these, and "seeds" would leave tahini in.
UNLISTED_GROUPS = ("fruit", "vegetable", "veg", "grain", "seed", "legume", "pulse", "nightshade")


@dataclass(frozen=True)
class Exclusion:
    """One thing to leave out.

    name: as it is shown.
    kind: that of a `Family`, or "food" for another food of the table, or "word" for anything else.
    foods: the table's foods that it leaves out.
    phrase: the `key` that is also looked for word for word, or "" for a family: coconut milk is no dairy.
    """

    name: str
    kind: str
    foods: frozenset[str]
    phrase: str = ""

    @property
    def is_strict(self) -> bool:
        """Whether it is a family or part of one, which a food that the table lacks could hide."""
        held = frozenset().union(*(contents(food).holds for food in self.foods))
        return any(held & family.foods for family in families().values())


def exclusions(text: str) -> list[Exclusion]:
    """One for each part of a text such as "vegetarian; no nuts or sesame".

    Raises PalateError for a diet that ingredients cannot settle, such as halal, and for a group of foods
    that the table does not list, such as seeds.
    """
    whole = key(text)
    parts = [text] if whole in first_names() and not re.search("[,;|/]", text) else PARTS.split(text)
    return [_exclusion(part) for part in parts if key(part)]


def _exclusion(text: str) -> Exclusion:
    if NOT_BY_INGREDIENT.fullmatch(key(text).removesuffix(" diet")):
        raise PalateError(
            f"The names of ingredients do not show whether a dish is {text.strip()!r}. Exclude foods, "
            "such as pork and alcohol, or cap an attribute."
        )
    bare = FILLER.sub("", key(text))
    if bare in UNLISTED_GROUPS:
        raise PalateError(f"Palate has no list of what counts as a {bare}. Name the foods themselves.")
    family = families().get(key(text)) or families().get(bare)
    # "Non-vegetarian" and "no veggies" ask for no diet.
    if family and not (
        family.kind == "diet" and re.match(r"(no|non|not|without) (?!dairy|alcoholic)", key(text))
    ):
        return Exclusion(family.name, family.kind, family.foods)
    name = " ".join(text.split()).strip("'\"[]{}") if bare == key(text) else bare
    if bare in first_names():
        return Exclusion(name, "food", frozenset({first_names()[bare]}), bare)
    return Exclusion(name, "word", frozenset(), bare)
