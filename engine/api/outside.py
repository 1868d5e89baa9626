"""Lists from another system, as a recommender."""

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from engine.analysis.outside.lists import OutsideLists
from engine.api.recommender import Recommender
from engine.data.dataset import Dataset
from engine.errors import PalateError
from engine.evaluation.lists import Allowed, Lists
from engine.progress import Report
from engine.store.datasets import StoredDataset
from engine.store.results import Results
from engine.store.saved import Saved

if TYPE_CHECKING:
    from engine.analysis.reasons import Explanation


class Outside(Recommender):
    """`saved.notes` is the report of their import."""

    kind = "lists"

    def __init__(self, stored: StoredDataset, data: Dataset, results: Results, saved: Saved) -> None:
        super().__init__(stored, data, results)
        self.saved, self.version = saved, saved.version
        self.key = self.label = self.name = saved.label

    @property
    def notes(self) -> list[str]:
        return self.saved.notes

    @cached_property
    def _imported(self) -> OutsideLists:
        return OutsideLists(**self.saved.arrays())

    def _lists(
        self, users: np.ndarray, k: int, as_tested: bool, allowed: Allowed | None, report: Report
    ) -> Lists:
        return self._imported.of(self.data, users, k, as_tested, allowed)

    def _list_notes(self, users: np.ndarray, as_tested: bool) -> list[str]:
        missing = int((np.diff(self._imported.starts)[users] == 0).sum())
        whom = "this user" if len(users) == 1 else f"{missing:,} of these users"
        return [f"{self.label} has no list for {whom}."] * bool(missing)

    def _explain(self, user: int, item: int, as_tested: bool) -> "Explanation":
        raise PalateError(
            f"{self.label} is lists from another system, which gave no reasons. Choose a trained model."
        )
