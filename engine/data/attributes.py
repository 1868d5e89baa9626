"""An attribute: any number on a recipe. Calories are the default one."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from engine.errors import PalateError

CALORIES = "calories"
IMPLAUSIBLE = 25  # Times a usual value: a slip or a whole batch, and enough to decide any mean.
UNITS = {
    **{unit.lower(): unit for unit in "g mg kg µg ml l kcal kJ IU min USD EUR GBP %".split()},  # noqa: SIM905
    **{"mcg": "µg", "ug": "µg", "grams": "g", "mins": "min", "minutes": "min", "pct": "%", "percent": "%"},
    "pdv": "% DV",
}
LAST_WORD = re.compile(r"(.+?)[\s_]*(?:[(\[]([^()\[\]]+)[)\]]|[\s_]([^\s_]+))")


@dataclass(frozen=True, eq=False)
class Attribute:
    """`name` is its column. `values` has one for each item, NaN where blank.

    low, high: the words for diners who lean either way.
    """

    name: str
    label: str
    unit: str
    values: np.ndarray
    low: str = "low"
    high: str = "high"

    @property
    def is_calories(self) -> bool:
        return self.name == CALORIES

    @property
    def title(self) -> str:
        """Such as "Sodium (mg)"."""
        return self.label[:1].upper() + self.label[1:] + f" ({self.unit})" * bool(self.unit)

    @cached_property
    def plausible(self) -> np.ndarray:
        """The values that means are taken over: blank past IMPLAUSIBLE times the median kcal or, since
        other attributes can have a real long tail, that many times their 95th percentile.
        """
        usual = self._size(0.5 if self.is_calories else 0.95)
        return np.where(np.abs(self.values) <= IMPLAUSIBLE * usual, self.values, np.nan)

    @cached_property
    def compressed(self) -> np.ndarray:
        """The values with their tail drawn in: log-kcal, or an asinh, which takes zeros and negatives."""
        if self.is_calories:
            return np.log(self.values.clip(min=1))
        return np.arcsinh(2 * self.values / self._size(0.5))

    @cached_property
    def decimals(self) -> int:
        """As many as give an average value three digits."""
        size = np.abs(self.plausible[np.isfinite(self.plausible)])
        if self.is_calories or not size.any():
            return 0
        return max(0, 2 - int(np.floor(np.log10(size.mean()))))

    def number(self, value: float) -> str:
        return f"{value:z,.{self.decimals}f}".replace("-", "−")

    def amount(self, value: float) -> str:
        """Such as "1,250 mg"."""
        return f"{self.number(value)} {self.unit}".strip() if np.isfinite(value) else "unknown"

    def _size(self, quantile: float) -> float:
        sizes = np.abs(self.values[np.isfinite(self.values) & (self.values != 0)])
        return float(np.quantile(sizes, quantile, method="lower")) if len(sizes) else 1.0


def attributes_of(items: pd.DataFrame) -> dict[str, Attribute]:
    """One for each column of numbers that is not all blank, with calories first."""
    numbers = items.select_dtypes("number").replace([np.inf, -np.inf], np.nan).dropna(axis=1, how="all")
    names = sorted(numbers, key=lambda name: name != CALORIES)
    return {str(name): attribute_of(str(name), numbers[name].to_numpy(np.float64)) for name in names}


def attribute_of(name: str, values: np.ndarray) -> Attribute:
    """The unit is read from the end of the name, as in `sodium_mg` or `Price (EUR)`."""
    if name == CALORIES:
        return Attribute(name, "calories", "kcal", values, "light", "hearty")
    label, unit = name, ""
    if parts := LAST_WORD.fullmatch(name):
        stem, bracketed, word = parts.groups()
        if unit := UNITS.get((bracketed or word).lower(), bracketed or ""):
            label = stem
    label = label.replace("_", " ").strip()
    return Attribute(name, label.lower() if label.istitle() else label, unit, values)


def find_attribute(attributes: dict[str, Attribute], name: object) -> Attribute:
    """The attribute with this column name or, if only one has it, this label, in any case.

    Raises PalateError, naming those that there are.
    """
    if isinstance(name, str) and name in attributes:
        return attributes[name]
    wanted = str(name).casefold()
    alike = [one for one in attributes.values() if wanted in (one.name.casefold(), one.label.casefold())]
    if len(alike) == 1:
        return alike[0]
    remedy = (
        f"Choose from {', '.join(attributes)}" if attributes else "Import recipes with a column of numbers"
    )
    raise PalateError(f"These recipes have no numbers under {name!r}. {remedy}.")


def row_means(rows: csr_array, values: np.ndarray) -> np.ndarray:
    """The mean value of each row's items. Blanks are left out, and a row of blanks is NaN."""
    known = np.isfinite(values)
    with np.errstate(invalid="ignore"):
        return (rows @ np.where(known, values, 0.0)) / (rows @ known.astype(np.float64))


def known_mean(values: np.ndarray, axis: int = 0) -> np.ndarray:
    """Like `np.nanmean`, but with no warning where nothing is known."""
    with np.errstate(invalid="ignore"):
        return np.nansum(values, axis, dtype=np.float64) / np.isfinite(values).sum(axis)
