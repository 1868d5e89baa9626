"""Which drawing a dish gets, from tables/forms.csv.

A kind of dish has one or more forms (a roast may be a bird, ribs or slices); its default is the
first row whose `kinds` start with it. A form's `keywords` name it outright; its `hints` count only
when no keyword is found.
"""

from collections.abc import Sequence
from functools import cache

from engine.illustration.foods import recognise
from engine.illustration.keywords import Phrase, matches, phrases, read_table, subject

_FORM_OF_GROUP = {
    "noodle": "pasta",
    "pasta": "pasta",
    "grain": "rice",
    "fish": "fish",
    "shellfish": "seafood",
    "meat": "stir_fry",
    "pulse": "stew",
    "cocoa": "bars",
    "leaf": "salad",
    "vegetable": "vegetables",
    "squash": "vegetables",
    "starch": "vegetables",
    "fruit": "fruit",
    "chips": "cookies",
    "oat": "porridge",
    "flour": "cookies",
    "nut": "bars",
}
# A dish of which nothing is known stays under its lid, so the picture claims nothing.
_UNKNOWN = "covered"


@cache
def _rows() -> list[dict[str, str]]:
    return read_table("forms.csv")


@cache
def _index(kind: str | None, column: str) -> dict[Phrase, str]:
    rows = [row for row in reversed(_rows()) if not kind or kind in row["kinds"].split("|")]
    return {phrase: row["form"] for row in rows for phrase in phrases(row[column])}


def choose_form(name: str, ingredients: Sequence[str], kind: str | None = None) -> str:
    """The form that the dish's name asks for, else its kind's, else one that suits its foods."""
    default = next((row["form"] for row in _rows() if row["kinds"].split("|")[0] == kind), None)
    if default:
        clues = [
            (subject(name), "keywords"),
            *((text, "hints") for text in (subject(name), *ingredients[:1])),
        ]
    else:
        clues = [(text, column) for text in (subject(name), name) for column in ("keywords", "hints")]
    for text, column in clues:
        index = _index(kind if default else None, column)
        if phrase := next(matches(text, index), None):
            return index[phrase]
    groups = {food.group for food in recognise(name, ingredients)}
    return default or next((form for group, form in _FORM_OF_GROUP.items() if group in groups), _UNKNOWN)
