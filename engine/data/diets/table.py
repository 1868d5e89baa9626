"""The model-written tables: what each food holds, and what each family or diet leaves out.

foods.csv: the `foods` of a row hold its `holds` and may hold its `may_hold`, which are themselves foods, so
marzipan holds almond and almond holds tree nut. `|` parts foods, and `=` joins the names of one food. A row
with neither lists foods that hold nothing else, or compounds that are not what their words suggest.
families.csv: the words that people ask with, and the foods that each `leaves_out`.
plain_words.txt: words that name no food, such as "fresh" and "thigh".
"""

import csv
import re
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from engine.data.diets.words import key, words


class Contents(NamedTuple):
    """Foods, by their first name in the table. `may_hold` includes `holds`."""

    holds: frozenset[str] = frozenset()
    may_hold: frozenset[str] = frozenset()

    def plus(self, other: "Contents") -> "Contents":
        return Contents(self.holds | other.holds, self.may_hold | other.may_hold)

    def minus(self, foods: frozenset[str]) -> "Contents":
        return Contents(self.holds - foods, self.may_hold - foods)


@dataclass(frozen=True)
class Family:
    """`kind` is "allergen" (among the EU's 14), "family" or "diet"."""

    name: str
    kind: str
    foods: frozenset[str]


@cache
def families() -> dict[str, Family]:
    """By the `key` of each word for it."""
    found: dict[str, Family] = {}
    for row in _rows("families.csv"):
        family = Family(row["name"], row["kind"], frozenset(_keys(row["leaves_out"])))
        found |= dict.fromkeys([key(family.name), *_keys(row["other_words"])], family)
    return found


def family_names(*kinds: str) -> list[str]:
    return list(dict.fromkeys(family.name for family in families().values() if family.kind in kinds))


@cache
def first_names() -> dict[str, str]:
    """From the `key` of every name of a food to that of its first."""
    foods = (_keys(food, "=") for row in _rows("foods.csv") for food in row["foods"].split("|"))
    return {name: names[0] for names in foods for name in names}


@cache
def plain_words() -> frozenset[str]:
    return frozenset(words(re.sub("#.*", "", _text("plain_words.txt"))))


@cache
def contents(food: str) -> Contents:
    """The food itself, and all that it holds or may hold through any number of steps."""
    holds = _held_by({food})
    # "Meat" may be pork, but chicken may not: a food inherits no doubt about which kind of meat it is.
    inherited = {
        other for held in holds for other in _links()[held].may_hold if held not in _held_by({other})
    }
    return Contents(holds, holds | _held_by(inherited | _links()[food].may_hold))


@cache
def holders(foods: frozenset[str]) -> frozenset[str]:
    """These foods, and all that hold one of them."""
    return frozenset(food for food in _links() if contents(food).holds & foods)


def _held_by(foods: set[str]) -> frozenset[str]:
    while more := {other for food in foods for other in _links()[food].holds} - foods:
        foods = foods | more
    return frozenset(foods)


@cache
def _links() -> dict[str, Contents]:
    names = first_names()
    links: dict[str, Contents] = {}
    for row in _rows("foods.csv"):
        own = Contents(*(frozenset(names[name] for name in _keys(row[cell])) for cell in Contents._fields))
        links |= {names[_keys(food, "=")[0]]: own for food in row["foods"].split("|")}
    return links


def _keys(cell: str, separator: str = "|") -> list[str]:
    return [key(name) for name in cell.split(separator) if name]


@cache
def _rows(name: str) -> list[dict[str, str]]:
    return list(csv.DictReader(_text(name).splitlines()))


def _text(name: str) -> str:
    return files(__package__).joinpath(name).read_text("utf-8")
