"""How each judged user is served. None of it depends on the groups, so a change of rule reuses it all."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from engine.analysis.audit import calibration
from engine.analysis.audit.reranking import Reranker
from engine.analysis.groups.calorie_rules import known_calories
from engine.data.levels import NO_LEVEL, CalorieLevels
from engine.evaluation.fusion import Arrays
from engine.evaluation.metrics import calorie_error, list_metric, mean_calories
from engine.evaluation.result import Evaluation

K = 10
BINS = 5
ACCURACY, RECALL = f"ndcg@{K}", f"recall@{K}"
ACCURACY_METRICS = (ACCURACY, RECALL, "auc")
STRENGTHS = tuple(step / 20 for step in range(21))
SWEPT = (ACCURACY, "kcal_gap", "miscalibration_history", "miscalibration_held_out")
IMPLAUSIBLE = 25  # Times the median kcal: a slip or a whole batch, and enough to decide any mean.

Keep = Callable[[str, Callable[[], Arrays]], Arrays]


@dataclass(frozen=True, eq=False)
class Measures:
    """Arrays and tables run over `evaluation.users`.

    estimated: whether estimated calories count. attend: the mean component attention over some lists.
    keep: returns the arrays stored under a name, computing them if need be.
    """

    evaluation: Evaluation
    estimated: bool = True
    attend: Callable[[np.ndarray, np.ndarray], pd.DataFrame | None] | None = None
    keep: Keep = lambda name, compute: compute()

    @cached_property
    def calories(self) -> np.ndarray:
        calories = known_calories(self.evaluation.data, self.estimated)
        return np.where(self.implausible, np.nan, calories)

    @cached_property
    def implausible(self) -> np.ndarray:
        calories = self.evaluation.data.calories
        return calories > IMPLAUSIBLE * pd.Series(calories[calories > 0]).median()

    @cached_property
    def has_calories(self) -> bool:
        return bool(np.isfinite(self.calories).any())

    @cached_property
    def bins(self) -> CalorieLevels:
        """Fixed by the catalogue alone, since the same lists diverge far more on finer bins."""
        return CalorieLevels.fit(self.evaluation.data.calories, BINS)

    @property
    def bin_labels(self) -> list[str]:
        edges = [f"{edge:,.0f}" for edge in self.bins.edges]
        if not edges:
            return ["all"]
        return [f"under {edges[0]}", *(f"{low}–{high}" for low, high in pairwise(edges)), f"{edges[-1]}+"]

    @property
    def lists(self) -> np.ndarray:
        return self.evaluation.lists[:, :K]

    @cached_property
    def counts(self) -> dict[str, np.ndarray]:
        """[users, bins] for the history, the list and the held-out items."""
        return {
            "history": self._count_rows(self._history),
            "list": self._count_lists(self.lists),
            "held_out": self._count_rows(self.evaluation.held_out),
        }

    @cached_property
    def shares(self) -> dict[str, np.ndarray]:
        return {part: calibration.shares(counts) for part, counts in self.counts.items()}

    @cached_property
    def table(self) -> pd.DataFrame:
        """NaN marks a measure that a user's rows do not define."""
        held_out = self.evaluation.held_out
        columns = {"train_rows": np.diff(self._history.indptr), "held_out_rows": np.diff(held_out.indptr)}
        columns |= {name: self.evaluation.per_user(name) for name in ACCURACY_METRICS}
        if self.has_calories:
            history, listed, held = self.counts.values()
            columns["kcal_history"] = mean_calories(self._history, self.calories)
            columns["kcal_held_out"] = self._kcal_held_out
            columns |= self._judge(self.lists)
            columns["cer"] = calorie_error(self.lists[:, 0], held_out, self.calories)
            columns["chance_history"] = calibration.chance_against_history(history, listed)
            columns["chance_held_out"] = calibration.chance_against_held_out(held, listed)
            # Rounded, so that an exact zero is not left as a residue with an interval of its own.
            excess = columns["miscalibration_held_out"] - columns["chance_held_out"]
            columns["miscalibration_excess"] = excess.round(9)
        return pd.DataFrame(columns)

    @cached_property
    def attention(self) -> pd.DataFrame:
        """One column per component, or none for a model without attention."""

        def compute() -> Arrays:
            found = self.attend(self.evaluation.users, self.lists) if self.attend else None
            return {} if found is None else {str(name): column.to_numpy() for name, column in found.items()}

        arrays = self.keep("attention", compute) if self.attend else {}
        return pd.DataFrame(arrays, index=self.table.index, dtype=np.float64)

    @cached_property
    def reranker(self) -> Reranker:
        candidates = self.evaluation.lists
        return Reranker(candidates, self._item_bins[candidates], self.counts["history"], K)

    @cached_property
    def sweep(self) -> Arrays:
        """Each measure in SWEPT as [users, STRENGTHS], after re-ranking."""

        def compute() -> Arrays:
            judged = [self._judge(self.reranker.lists(strength)) for strength in STRENGTHS]
            return {name: np.stack([one[name] for one in judged], 1, dtype=np.float32) for name in SWEPT}

        return self.keep("reranked" if self.estimated else "reranked-without-estimated", compute)

    def mean_kcal(self, lists: np.ndarray) -> np.ndarray:
        return known_mean(np.append(self.calories, np.nan)[lists], axis=1)

    def _judge(self, lists: np.ndarray) -> Arrays:
        listed, offered = self._count_lists(lists), self.mean_kcal(lists)
        return {
            ACCURACY: list_metric(ACCURACY, lists, self.evaluation.held_out),
            "kcal_list": offered,
            "kcal_gap": (offered - self._kcal_held_out).round(6),
            "miscalibration_history": calibration.miscalibration(self.counts["history"], listed),
            "miscalibration_held_out": calibration.miscalibration(self.counts["held_out"], listed),
        }

    @cached_property
    def _history(self) -> csr_array:
        return self.evaluation.data.train[self.evaluation.users]

    @cached_property
    def _kcal_held_out(self) -> np.ndarray:
        return mean_calories(self.evaluation.held_out, self.calories)

    @cached_property
    def _item_bins(self) -> np.ndarray:
        """With one more entry at the end, for the −1 that pads a list."""
        return np.append(self.bins.of(self.calories), NO_LEVEL).astype(np.int8)

    def _count_rows(self, rows: csr_array) -> np.ndarray:
        return (rows @ (self._item_bins[:-1, None] == np.arange(self.bins.count))).astype(np.int64)

    def _count_lists(self, lists: np.ndarray) -> np.ndarray:
        bins = self._item_bins[lists]
        return np.stack([(bins == index).sum(1) for index in range(self.bins.count)], 1)


def known_mean(values: np.ndarray, axis: int = 0) -> np.ndarray:
    """Like `np.nanmean`, but with no warning where nothing is known."""
    with np.errstate(invalid="ignore"):
        return np.nansum(values, axis, dtype=np.float64) / np.isfinite(values).sum(axis)
