"""A scorer applied under the protocol's rules: what is never listed, and who gets the popularity list."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from engine.data.dataset import Dataset, Split, one_row, row_of
from engine.errors import PalateError
from engine.evaluation.ordering import EXCLUDED, NO_ITEM, standing, top_columns
from engine.models.base import Scorer
from engine.models.sparse import Rows
from engine.progress import Progress, Report, silent

CELLS_PER_CHUNK = {"cpu": 2**21, "cuda": 2**28}
NEW_USER = -1  # Stands for someone outside the data set in the tie-break.


class Lists(NamedTuple):
    """Each [users, k]. A list that ran out is padded with NO_ITEM and NaN."""

    items: np.ndarray
    scores: np.ndarray


class Ranker:
    """Ranks what a user has not yet seen by the time of `split`."""

    def __init__(self, scorer: Scorer, data: Dataset, split: Split = Split.TEST) -> None:
        self.scorer, self.data, self.device = scorer, data, scorer.device
        self._seen = data.seen if split == Split.TEST else data.train_with_dislikes
        self.items = torch.arange(data.n_items, device=self.device)
        self._popularity = self.tensor(data.popularity).float()
        self._cold = self.tensor(data.activity) == 0

    @cached_property
    def seen(self) -> Rows:
        return Rows(self._seen).to(self.device)

    def tensor(self, indices: np.ndarray) -> Tensor:
        return torch.tensor(indices, dtype=torch.int64, device=self.device)

    def chunks(
        self, users: np.ndarray, width: int, stage: str, report: Report, breaks: Iterable[int] = ()
    ) -> Iterator[Tensor]:
        """`users` in runs small enough that `width` scores for each fit the device's cache or memory.

        A run also ends at each position in `breaks`.
        """
        step = max(1, CELLS_PER_CHUNK[self.device.type] // width)
        for start, stop in pairwise(sorted({*range(0, len(users), step), *breaks, len(users)})):
            yield self.tensor(users[start:stop])
            report(Progress(stage, int(stop), len(users)))

    @torch.no_grad()
    def scores(self, users: Tensor, items: Tensor | None = None) -> Tensor:
        """Scores of these items per user or, without them, of the catalogue with seen items EXCLUDED."""
        scores = self.scorer.score_all(users) if items is None else self.scorer.score_items(users, items)
        cold = self._cold[users].nonzero()[:, 0]
        scores[cold] = self._popularity if items is None else self._popularity[items[cold]]
        if not scores.sum().isfinite():
            raise PalateError("The model's scores are not finite (NaN). Train it with a lower learning rate.")
        if items is None:
            position, entries = self.seen.of(users)
            scores[position, self.seen.column[entries]] = EXCLUDED
        return scores

    def lists(self, users: np.ndarray, k: int, report: Report = silent) -> Lists:
        k = min(k, self.data.n_items)
        if not len(users):
            return Lists(np.empty((0, k), np.int64), np.empty((0, k), np.float32))
        chunks = self.chunks(users, self.data.n_items, "Ranking", report)
        parts = [_top(self.scores(chunk), chunk, self.items, k) for chunk in chunks]
        return Lists(*(np.concatenate(column) for column in zip(*parts, strict=True)))

    @torch.no_grad()
    def view(self, user: int | None, history: np.ndarray | None = None) -> "View":
        """The catalogue for a user as they are, a user with an edited `history`, or a new one (None)."""
        own = np.empty(0, np.int64) if user is None else row_of(self.data.train, user)
        history = own if history is None else np.unique(history).astype(np.int64)
        if not len(history):
            scores = self._popularity
        elif np.array_equal(history, own):
            scores = self.scorer.score_all(self.tensor(np.array([user])))[0]
        else:
            scores = self.scorer.with_histories(one_row(history, self.data.n_items)).score_all(
                self.items[:1]
            )[0]
        allowed = np.ones(self.data.n_items, bool)
        allowed[history] = False
        if user is not None:
            allowed[np.setdiff1d(row_of(self._seen, user), own)] = False
        return View(self, user, history, scores.cpu().numpy(), allowed)


@dataclass(frozen=True, eq=False)
class View:
    """One user's `scores` of every item, and which items are `allowed` on their list."""

    ranker: Ranker
    user: int | None
    history: np.ndarray
    scores: np.ndarray
    allowed: np.ndarray

    def top(self, k: int) -> np.ndarray:
        """The list: at most k items, best first."""
        items = _top(*self._row(), k).items[0]
        return items[items != NO_ITEM]

    def ranks(self, items: np.ndarray) -> np.ndarray:
        """Where these allowed items stand on it; 1 is first."""
        return standing(*self._row(), torch.tensor(items, dtype=torch.int64)[None]).rank[0].numpy()

    def rank(self, item: int) -> int | None:
        return int(self.ranks(np.array([item]))[0]) if self.allowed[item] else None

    def with_score(self, item: int, score: float) -> "View":
        scores = self.scores.copy()
        scores[item] = score
        return replace(self, scores=scores)

    def _row(self) -> tuple[Tensor, Tensor, Tensor]:
        scores = torch.from_numpy(np.where(self.allowed, self.scores, np.float32(EXCLUDED)))
        return (
            scores[None],
            torch.tensor([NEW_USER if self.user is None else self.user]),
            torch.arange(len(scores)),
        )


def _top(scores: Tensor, users: Tensor, items: Tensor, k: int) -> Lists:
    top = top_columns(scores, users, items, k)
    values = scores.gather(1, top.clamp(min=0)).masked_fill(top == NO_ITEM, torch.nan)
    return Lists(top.cpu().numpy(), values.cpu().numpy())
