"""An attribute: any number on a recipe. Calories are the default one."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

CALORIES = "calories"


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


def attributes_of(items: pd.DataFrame) -> dict[str, Attribute]:
    """One for each column of numbers that is not all blank, with calories first."""
    numbers = items.select_dtypes("number").dropna(axis="columns", how="all")
    return {str(name): _attribute(str(name), column.to_numpy(np.float64)) for name, column in numbers.items()}


def _attribute(name: str, values: np.ndarray) -> Attribute:
    if name == CALORIES:
        return Attribute(name, "calories", "kcal", values, "light", "hearty")
    return Attribute(name, name.replace("_", " "), "", values)
