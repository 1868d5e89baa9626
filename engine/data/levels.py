"""Calorie levels: the bins that turn kcal into a node of the graph."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

Binning = Literal["equal-frequency", "uniform"]
PAPER_RANGE = (50.0, 4700.0)
NO_LEVEL = -1


@dataclass(frozen=True, eq=False)
class CalorieLevels:
    """`edges` holds the lowest kcal of every level but the first, so both ends are open."""

    edges: np.ndarray
    asked: int

    @classmethod
    def fit(cls, calories: np.ndarray, count: int, binning: Binning = "equal-frequency") -> "CalorieLevels":
        known = np.sort(calories[np.isfinite(calories)])
        if count == 1 or not len(known) or known[0] == known[-1]:
            return cls(np.empty(0), count)
        if binning == "uniform":
            # The paper's own range, not the data's, which one outlier would stretch over every recipe.
            return cls(np.linspace(*PAPER_RANGE, count + 1)[1:-1], count)
        distinct = np.unique(known)
        if len(distinct) <= count:
            return cls(distinct[1:], count)
        edges = np.unique(known[np.arange(1, count) * len(known) // count])
        return cls(edges[edges > known[0]] if edges[-1] > known[0] else distinct[1:2], count)

    @property
    def count(self) -> int:
        return len(self.edges) + 1

    @property
    def note(self) -> str | None:
        if self.count == self.asked:
            return None
        return f"Too few distinct calorie values for {self.asked} levels: using {self.count}."

    def of(self, calories: np.ndarray) -> np.ndarray:
        """The level of each value, or NO_LEVEL where it is blank."""
        return np.where(np.isfinite(calories), np.searchsorted(self.edges, calories, "right"), NO_LEVEL)
