"""How one model served one user: their list, and where their held-out items ranked."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

import numpy as np

from engine.data.dataset import Dataset, row_of
from engine.evaluation import metrics
from engine.evaluation.result import Evaluation

if TYPE_CHECKING:
    from engine.evaluation.ranker import Ranker


@dataclass(frozen=True, eq=False)
class Outcome:
    """`items` is the list, unpadded. `ranks` goes with `held_out`, over everything not yet seen."""

    data: Dataset
    user: int
    items: np.ndarray
    ranks: np.ndarray

    @classmethod
    def stored(cls, evaluation: Evaluation, user: int) -> Self | None:
        """From a full evaluation on the test rows, without torch. None if it did not judge this user."""
        place = int(np.searchsorted(evaluation.users, user))
        if user not in evaluation.users[place : place + 1]:
            return None
        items, (start, end) = evaluation.lists[place], evaluation.held_out.indptr[place : place + 2]
        return cls(evaluation.data, user, items[items >= 0], evaluation.ranks[0, start:end])

    @classmethod
    def scored(cls, ranker: "Ranker", user: int) -> Self:
        view, held_out = ranker.view(user), row_of(ranker.data.test, user)
        return cls(
            ranker.data, user, view.top(metrics.MAX_K), view.ranks(held_out) if len(held_out) else held_out
        )

    @property
    def held_out(self) -> np.ndarray:
        return row_of(self.data.test, self.user)

    @property
    def candidates(self) -> int:
        """How many items were ranked."""
        return self.data.n_items - len(row_of(self.data.seen, self.user))

    def hits(self, k: int) -> int:
        return int((self.ranks <= k).sum())

    def metric(self, name: str) -> float:
        """A rank metric such as "ndcg@10", or "cer". NaN without held-out rows."""
        if name == "cer":
            first = np.append(self.items, -1)[:1]
            return float(metrics.calorie_error(first, self.data.test[[self.user]], self.data.calories)[0])
        metric, k = metrics.parse_metric(name)
        return float(metrics.rank_metric(metric, k, self.ranks, np.zeros(len(self.ranks), int), 1)[0])
