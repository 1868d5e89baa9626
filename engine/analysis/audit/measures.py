"""How each judged user is served. None of it depends on the groups, so a change of rule reuses it all."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from engine.analysis.attributes import counted, default_attribute
from engine.analysis.audit import miscalibration
from engine.analysis.calibration.calibrator import K
from engine.data.attributes import CALORIES, Attribute, attribute_of, known_mean, row_means
from engine.data.levels import NO_LEVEL, CalorieLevels
from engine.evaluation.metrics import calorie_error, list_metric
from engine.evaluation.result import Evaluation

BINS = 5
ACCURACY, RECALL = f"ndcg@{K}", f"recall@{K}"
ACCURACY_METRICS = (ACCURACY, RECALL, "auc")
MISMATCH, EXCESS = "miscalibration_held_out", "miscalibration_excess"


class Names(NamedTuple):
    """The measures that are in an attribute's own unit, such as `kcal_gap` or `sodium_mg_gap`."""

    history: str
    offered: str
    chosen: str
    gap: str

    @classmethod
    def of(cls, attribute: Attribute) -> "Names":
        stem = "kcal" if attribute.is_calories else attribute.name
        return cls(*(f"{stem}_{part}" for part in ("history", "list", "held_out", "gap")))


@dataclass(frozen=True, eq=False)
class Measures:
    """Arrays and tables run over `evaluation.users`.

    column: the attribute's, by default the data set's first. estimated: whether estimated calories count.
    attend: gives each user's mean attention on each component, over their list.
    """

    evaluation: Evaluation
    column: str | None = None
    estimated: bool = True
    attend: Callable[[], Mapping[str, np.ndarray]] = dict

    @cached_property
    def attribute(self) -> Attribute:
        """All blank on data that have none."""
        data = self.evaluation.data
        column = self.column or default_attribute(data)
        return counted(data, column, self.estimated) if column else attribute_of(CALORIES, data.calories)

    @cached_property
    def names(self) -> Names:
        return Names.of(self.attribute)

    @cached_property
    def has_values(self) -> bool:
        return bool(np.isfinite(self.attribute.plausible).any())

    @cached_property
    def bins(self) -> CalorieLevels:
        """Fixed by the catalogue alone, since the same lists diverge far more on finer bins."""
        whole = self.evaluation.data.attributes.get(self.attribute.name, self.attribute)
        return CalorieLevels.fit(whole.values, BINS)

    @property
    def bin_labels(self) -> list[str]:
        edges = [self.attribute.number(edge) for edge in self.bins.edges]
        if len(set(edges)) < len(edges):
            edges = [f"{edge:.8g}" for edge in self.bins.edges]
        if not edges:
            return ["all"]
        return [f"under {edges[0]}", *(f"{low} to {high}" for low, high in pairwise(edges)), f"{edges[-1]}+"]

    @property
    def lists(self) -> np.ndarray:
        return self.evaluation.lists[:, :K]

    @cached_property
    def chosen(self) -> np.ndarray:
        """The mean value of each user's held-out items."""
        return row_means(self.evaluation.held_out, self.attribute.plausible)

    @cached_property
    def gap(self) -> np.ndarray:
        """The mean value of each user's list less `chosen`; NaN where either has no value."""
        return self._less_chosen(self.mean_value(self.lists))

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
        return {part: miscalibration.shares(counts) for part, counts in self.counts.items()}

    @cached_property
    def table(self) -> pd.DataFrame:
        """NaN marks a measure that a user's rows do not define. Lists without scores have no `auc`."""
        held_out = self.evaluation.held_out
        columns = {"train_rows": np.diff(self._history.indptr), "held_out_rows": np.diff(held_out.indptr)}
        columns |= {name: self.evaluation.per_user(name) for name in ACCURACY_METRICS}
        if np.isnan(columns["auc"]).all():
            del columns["auc"]
        if self.has_values:
            history, listed, held = self.counts.values()
            columns[self.names.history] = row_means(self._history, self.attribute.plausible)
            columns[self.names.chosen] = self.chosen
            columns |= self.judge(self.lists)
            if self.attribute.is_calories:
                columns["cer"] = calorie_error(self.lists[:, 0], held_out, self.attribute.plausible)
            columns["chance_history"] = miscalibration.chance_against_history(history, listed)
            columns["chance_held_out"] = miscalibration.chance_against_held_out(held, listed)
            # Rounded, so that an exact zero is not left as a residue with an interval of its own.
            columns[EXCESS] = (columns[MISMATCH] - columns["chance_held_out"]).round(9)
        return pd.DataFrame(columns)

    @cached_property
    def attention(self) -> pd.DataFrame:
        """One column per component, or none for a recommender without attention."""
        return pd.DataFrame(dict(self.attend()), index=self.table.index, dtype=np.float64)

    def values_in(self, lists: np.ndarray) -> np.ndarray:
        return np.append(self.attribute.plausible, np.nan)[lists]

    def mean_value(self, lists: np.ndarray) -> np.ndarray:
        return known_mean(self.values_in(lists), axis=1)

    def judge(self, lists: np.ndarray) -> dict[str, np.ndarray]:
        """The main measures of any other lists for the same users."""
        lists = lists[:, :K]
        judged = {ACCURACY: list_metric(ACCURACY, lists, self.evaluation.held_out)}
        if not self.has_values:
            return judged
        listed, offered = self._count_lists(lists), self.mean_value(lists)
        return judged | {
            self.names.offered: offered,
            self.names.gap: self._less_chosen(offered),
            "miscalibration_history": miscalibration.miscalibration(self.counts["history"], listed),
            MISMATCH: miscalibration.miscalibration(self.counts["held_out"], listed),
        }

    def _less_chosen(self, offered: np.ndarray) -> np.ndarray:
        return (offered - self.chosen).round(self.attribute.decimals + 6)

    @cached_property
    def _history(self) -> csr_array:
        return self.evaluation.data.train[self.evaluation.users]

    @cached_property
    def _item_bins(self) -> np.ndarray:
        """With one more entry at the end, for the −1 that pads a list."""
        return np.append(self.bins.of(self.attribute.plausible), NO_LEVEL).astype(np.int8)

    def _count_rows(self, rows: csr_array) -> np.ndarray:
        return (rows @ (self._item_bins[:-1, None] == np.arange(self.bins.count))).astype(np.int64)

    def _count_lists(self, lists: np.ndarray) -> np.ndarray:
        bins = self._item_bins[lists]
        return np.stack([(bins == index).sum(1) for index in range(self.bins.count)], 1)
