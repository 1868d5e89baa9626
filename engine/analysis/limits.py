"""Which dishes a list may hold: foods to leave out, diets, caps on attributes, and today's menu."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from math import isfinite
from numbers import Real

import numpy as np
import pandas as pd

from engine.data.attributes import Attribute, find_attribute
from engine.data.dataset import Dataset
from engine.data.diets.asking import Exclusion, exclusions
from engine.data.diets.evidence import DOUBTS, NO_INGREDIENTS, evidence_of
from engine.data.diets.table import family_names
from engine.errors import PalateError

CAP = re.compile(r"\s*(?P<column>.+?)\s*(?:<=|≤|=|<)\s*(?P<most>[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?)\s*")


@dataclass(frozen=True)
class Limits:
    """What to keep off a list. When in doubt, a dish is left out. With no limit set, it is false.

    exclude: families such as "nuts", foods such as "mushroom", or any word of an ingredient or a dish's name.
    diet: from `Limits.diets()`, or any food followed by "-free". A dish must suit them all.
    max: the most of each attribute that a dish may have, by its column.
    menu: the ids of the only dishes on offer, or None for the whole catalogue.

    Raises PalateError for an unknown diet or a cap that is no number. Its methods raise it for a word or a
    column that the data set lacks.
    """

    exclude: Sequence[str] = ()
    diet: Sequence[str] = ()
    max: Mapping[str, float] = field(default_factory=dict)
    menu: Sequence[str] | None = None

    def __post_init__(self) -> None:
        for name in ("exclude", "diet", *(["menu"] if self.menu is not None else [])):
            object.__setattr__(self, name, _texts(getattr(self, name)))
        object.__setattr__(self, "max", dict(self.max or {}))
        for column, most in self.max.items():
            if not isinstance(most, Real) or not isfinite(most):
                raise PalateError(f"The cap on {column} is {most!r}. Give a number.")
        for text in (*self.exclude, *self.diet):
            if not exclusions(text):
                raise PalateError(f"{text!r} names no food or diet. Give a word such as nuts or vegan.")
        for diet in self.diet:
            is_free_from = diet.lower().strip().endswith("free")
            if not is_free_from and any(found.kind != "diet" for found in exclusions(diet)):
                raise PalateError(
                    f"Palate has no diet called {diet!r}. Choose from {', '.join(self.diets())}, or exclude "
                    "the foods themselves, such as pork and alcohol."
                )

    def __bool__(self) -> bool:
        return bool(self.exclude or self.diet or self.max) or self.menu is not None

    def __hash__(self) -> int:
        return hash((self.exclude, self.diet, frozenset(self.max.items()), self.menu))

    @staticmethod
    def diets() -> list[str]:
        """The names of the diets."""
        return family_names("diet")

    @staticmethod
    def families() -> list[str]:
        """The words that stand for a whole family of foods, such as "nuts"."""
        return family_names("allergen", "family")

    def allowed(self, data: Dataset) -> np.ndarray:
        """A mask of the items that pass every limit."""
        allowed = np.ones(data.n_items, bool)
        for _, reasons in self._breaches(data):
            allowed[reasons.index.to_numpy(np.int64)] = False
        return allowed

    def left_out(self, data: Dataset) -> pd.DataFrame:
        """Each dish that is left out: `item`, `item_id`, `name`, its first `limit` and the `reason`."""
        found = [pd.DataFrame({"limit": limit, "reason": reasons}) for limit, reasons in self._breaches(data)]
        rows = pd.concat(found) if found else pd.DataFrame(columns=["limit", "reason"], dtype="str")
        dishes = data.items[["item_id", "name"]].join(rows[~rows.index.duplicated()], how="inner")
        return dishes.rename_axis("item").reset_index()

    def notes(self, data: Dataset) -> list[str]:
        """Sentences on what each limit leaves out, with a plain example, and on what changed nothing."""
        notes = []
        for limit, reasons in self._breaches(data):
            if len(reasons):
                in_doubt = reasons.str.endswith(DOUBTS).to_numpy(bool)
                item = reasons.index[np.lexsort((-data.popularity[reasons.index], in_doubt))[0]]
                notes.append(
                    f"Dishes left out ({limit}): {len(reasons):,}, such as {data.items['name'][item]!r}: "
                    f"{reasons[item]}."
                )
        notes += [
            f"No recipe here has {found.name}."
            for found in self._exclusions()
            if found.phrase and evidence_of(data).left_out(found).eq(NO_INGREDIENTS).all()
        ]
        if absent := pd.Index(self.menu or (), dtype="str").difference(data.items["item_id"]).tolist():
            notes.append(
                f"Dishes on the menu that this data set lacks: {len(absent):,}, such as {absent[0]!r}."
            )
        return notes

    def _exclusions(self) -> list[Exclusion]:
        return [found for text in (*self.diet, *self.exclude) for found in exclusions(text)]

    def _breaches(self, data: Dataset) -> Iterator[tuple[str, pd.Series]]:
        """Each limit's name, and the reasons of the items that break it."""
        if self.menu is not None:
            yield (
                "menu",
                pd.Series("is not on the menu", data.items.index[~data.items["item_id"].isin(self.menu)]),
            )
        for found in self._exclusions():
            yield (
                found.name if found.kind == "diet" else f"no {found.name}",
                evidence_of(data).left_out(found),
            )
        for column, most in self.max.items():
            attribute = find_attribute(data.attributes, column)
            values = pd.Series(attribute.values)[~(attribute.values <= most)]
            amounts = {value: f"has {_amount(attribute, value)}" for value in values.dropna().unique()}
            reasons = values.map(amounts).astype("str").fillna(f"has no figure for {attribute.label}")
            yield f"{attribute.label} up to {_amount(attribute, most)}", reasons


def read_caps(texts: Iterable[str]) -> dict[str, float]:
    """`Limits.max` from texts such as "sodium_mg=600". Of two caps on one column, the lower holds.

    Raises PalateError for a text of any other form.
    """
    caps: dict[str, float] = {}
    for text in texts:
        if not (cap := CAP.fullmatch(text)):
            raise PalateError(
                f"{text!r} is not a cap. Write a column and a plain number, as in calories=600."
            )
        caps[cap["column"]] = min(float(cap["most"]), caps.get(cap["column"], np.inf))
    return caps


def _texts(values: Iterable[object] | str | None) -> tuple[str, ...]:
    return (values,) if isinstance(values, str) else tuple(map(str, () if values is None else values))


def _amount(attribute: Attribute, value: float) -> str:
    return f"{value:,.6g} {attribute.unit}".strip()
