"""What a data set says that its dishes hold, read once, and the dishes that an exclusion leaves out."""

from collections.abc import Callable
from difflib import get_close_matches
from enum import IntEnum
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from engine.data.dataset import Dataset
from engine.data.diets.asking import Exclusion
from engine.data.diets.declared import TRACES_HEADER, denied_diets, flagged_allergens, listed_allergens
from engine.data.diets.reading import UNKNOWN, read, read_declared, read_ingredient, read_name
from engine.data.diets.table import Contents, families, family_names
from engine.data.diets.words import key
from engine.errors import PalateError

NO_INGREDIENTS = "lists no ingredients"
MAY_NOT_SUIT, NOT_IN_TABLE = ", which may not suit", ", which the table of foods lacks"
DOUBTS = (NO_INGREDIENTS, MAY_NOT_SUIT, NOT_IN_TABLE)  # How the reasons that are only doubts end.


class Ground(IntEnum):
    """From the weakest ground for leaving a dish out to the strongest."""

    CLEAR = 0
    UNKNOWN = 1
    MAY_HOLD = 2
    HOLDS = 3


class Texts:
    """Texts of one kind, such as ingredient names, indexed by item. Each distinct one is read once."""

    def __init__(self, texts: pd.Series, reader: Callable[[str], Contents] = read) -> None:
        texts = texts.dropna().astype("str")
        self.texts, self.items = texts, texts.index.to_numpy(np.int64)
        # Lines that differ only in their amounts read alike.
        self._codes, self._distinct = pd.factorize(texts.str.replace(r"\d+(/\d+)? ?", " ", regex=True))
        readings: dict[Contents, int] = {}
        numbers = [readings.setdefault(reader(text), len(readings)) for text in self._distinct.tolist()]
        self._readings, self._reading_of = list(readings), np.array(numbers, np.int64)

    @cached_property
    def _keys(self) -> pd.Series:
        return pd.Series([f" {key(text)} " for text in self._distinct.tolist()], dtype="str")

    def verdicts(self, exclusion: Exclusion) -> np.ndarray:
        """One for each text."""
        verdicts = np.array([_verdict(found, exclusion) for found in self._readings], np.int8)[
            self._reading_of
        ]
        if exclusion.phrase:
            verdicts[self._keys.str.contains(f" {exclusion.phrase} ", regex=False).to_numpy(bool)] = (
                Ground.HOLDS
            )
        return verdicts[self._codes]


def _verdict(found: Contents, exclusion: Exclusion) -> Ground:
    if found.may_hold & exclusion.foods:
        return Ground.HOLDS if found.holds & exclusion.foods else Ground.MAY_HOLD
    return Ground.CLEAR if found.may_hold and UNKNOWN not in found.may_hold else Ground.UNKNOWN


class FoodIndex:
    """Ingredient names, the lines that they came from, allergen columns and the dishes' own names."""

    def __init__(self, items: pd.DataFrame) -> None:
        listed = listed_allergens(items)
        traces = listed_allergens(items, TRACES_HEADER)
        self._ingredients = Texts(items["ingredients"].explode(), read_ingredient)
        self._lines = Texts(items.get("ingredient_lines", pd.Series()).explode())
        self._allergens = Texts(
            pd.concat([listed[listed != ""], traces[traces != ""], flagged_allergens(items)]), read_declared
        )
        self._denied = denied_diets(items)
        self._names = Texts(items["name"], read_name)
        self._has_ingredients = np.isin(items.index, self._ingredients.items)
        self._has_allergen_list = np.isin(items.index, listed.index)
        self._found: dict[Exclusion, pd.Series] = {}

    def left_out(self, exclusion: Exclusion) -> pd.Series:
        """The reason for each dish that is left out, indexed by item.

        Raises PalateError for a word that neither the table nor any recipe has.
        """
        if exclusion not in self._found:
            self._found[exclusion] = self._reasons(exclusion)
        return self._found[exclusion]

    def _reasons(self, exclusion: Exclusion) -> pd.Series:
        if not (self._has_ingredients.any() or self._has_allergen_list.any()):
            raise PalateError(
                f"This data set lists no ingredients, so no dish is known to suit {exclusion.name!r}. "
                "Import it with a column of ingredients or allergens."
            )
        ingredients, lines, allergens, names = (
            texts.verdicts(exclusion)
            for texts in (self._ingredients, self._lines, self._allergens, self._names)
        )
        if exclusion.kind == "word" and not any(
            (verdicts == Ground.HOLDS).any() for verdicts in (ingredients, lines, allergens, names)
        ):
            raise PalateError(self._unknown(exclusion))
        # A company's list of allergens answers for what the ingredients leave unsaid, but only on allergens.
        vouched = self._has_allergen_list & (exclusion.foods <= _allergen_foods()) & bool(exclusion.foods)
        unknown = (ingredients == Ground.UNKNOWN) & ~vouched[self._ingredients.items] & exclusion.is_strict
        grounds = [  # The first that applies to a dish is its reason.
            "has " + self._ingredients.texts[ingredients == Ground.HOLDS],
            "has " + self._lines.texts[lines == Ground.HOLDS],
            "is declared to hold " + self._allergens.texts[allergens >= Ground.MAY_HOLD],
            *(
                pd.Series(f"is declared not to be {diet.name}", items)
                for diet, items in self._denied
                if diet.foods <= exclusion.foods
            ),
            "has " + self._ingredients.texts[ingredients == Ground.MAY_HOLD] + MAY_NOT_SUIT,
            "has " + self._lines.texts[lines == Ground.MAY_HOLD] + MAY_NOT_SUIT,
            pd.Series("its name suggests that it does not suit", self._names.items[names == Ground.HOLDS]),
            pd.Series(NO_INGREDIENTS, np.flatnonzero(~self._has_ingredients & ~vouched)),
            "has " + self._ingredients.texts[unknown] + NOT_IN_TABLE,
            "is declared to hold "
            + self._allergens.texts[(allergens == Ground.UNKNOWN) & exclusion.is_strict]
            + NOT_IN_TABLE,
        ]
        reasons = pd.concat([ground.astype("str") for ground in grounds])
        return reasons[~reasons.index.duplicated()].sort_index()

    def _unknown(self, exclusion: Exclusion) -> str:
        known = [*family_names("allergen", "family", "diet"), *self._ingredients.texts.unique()]
        close = get_close_matches(exclusion.name.lower(), known, 1, 0.75)
        remedy = f"Did you mean {close[0]!r}?" if close else "Name an ingredient, or a family such as nuts."
        return f"{exclusion.name!r} is no diet or food that Palate knows, and no recipe here has it. {remedy}"


def _allergen_foods() -> frozenset[str]:
    return frozenset().union(*(family.foods for family in families().values() if family.kind == "allergen"))


_READ: WeakKeyDictionary[Dataset, FoodIndex] = WeakKeyDictionary()


def evidence_of(data: Dataset) -> FoodIndex:
    """Kept for as long as the data set is."""
    if data not in _READ:
        _READ[data] = FoodIndex(data.items)
    return _READ[data]
