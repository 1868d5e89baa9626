"""A scorer applied under the protocol's rules: what is never listed, and who gets the popularity list."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor

from engine.data.dataset import Dataset, Split, one_row, row_of
from engine.errors import PalateError
from engine.evaluation.lists import Allowed, Lists
from engine.evaluation.ordering import EXCLUDED, NO_ITEM, standing, top_columns
from engine.models.base import Scorer
from engine.models.devices import block_rows
from engine.models.sparse import Rows
from engine.progress import Progress, Report, silent

BYTES_PER_SCORE = 32  # With its sorted copy and their indices.
NEW_USER = -1  # Stands for someone outside the data set in the tie-break.


class Ranker:
    """Ranks what a user has not yet seen by the time of `split`: these are the lists that are tested.

    histories: what each user's scores build on. omitted: what their list leaves out.
    """

    def __init__(self, scorer: Scorer, data: Dataset, split: Split = Split.TEST) -> None:
        self.scorer, self.data, self.device = scorer, data, scorer.device
        self.histories = data.train
        self.omitted = data.seen if split == Split.TEST else data.train_with_dislikes
        self.items = torch.arange(data.n_items, device=self.device)
        self._popularity = self.tensor(data.popularity).float()

    @classmethod
    def for_use(cls, scorer: Scorer, data: Dataset, new_history: bool) -> "Ranker":
        """Lists of nothing that a user has in any split and, given `new_history`, built on all they liked."""
        ranker = cls(scorer.with_histories(data.liked) if new_history else scorer, data)
        ranker.histories, ranker.omitted = data.liked if new_history else data.train, data.known
        return ranker

    @cached_property
    def _omitted(self) -> Rows:
        return Rows(self.omitted).to(self.device)

    @cached_property
    def _cold(self) -> Tensor:
        return self.tensor(np.diff(self.histories.indptr)) == 0

    def tensor(self, indices: np.ndarray) -> Tensor:
        return torch.tensor(indices, dtype=torch.int64, device=self.device)

    def chunks(
        self, users: np.ndarray, width: int, stage: str, report: Report, breaks: Iterable[int] = ()
    ) -> Iterator[Tensor]:
        """`users` in runs small enough that `width` scores for each fit the device's cache or memory.

        A run also ends at each position in `breaks`.
        """
        step = block_rows(BYTES_PER_SCORE * width, self.device)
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
            position, entries = self._omitted.of(users)
            scores[position, self._omitted.column[entries]] = EXCLUDED
        return scores

    def lists(
        self, users: np.ndarray, k: int, report: Report = silent, allowed: Allowed | None = None
    ) -> Lists:
        k = min(k, self.data.n_items)
        if not len(users):
            return Lists(np.empty((0, k), np.int64), np.empty((0, k), np.float32))
        parts = []
        for chunk in self.chunks(users, self.data.n_items, "Ranking", report):
            scores = self.scores(chunk)
            if allowed:
                scores.masked_fill_(
                    ~torch.tensor(allowed.of(chunk.cpu().numpy()), device=self.device), EXCLUDED
                )
            parts.append(_top(scores, chunk, self.items, k))
        return Lists(*(np.concatenate(column) for column in zip(*parts, strict=True)))

    @torch.no_grad()
    def view(self, user: int | None, history: np.ndarray | None = None) -> "Ranking":
        """The catalogue for a user as they are, a user with an edited `history`, or a new one (None)."""
        own = np.empty(0, np.int64) if user is None else row_of(self.histories, user)
        history = own if history is None else np.unique(history).astype(np.int64)
        scorer, row = self.scorer, user or 0
        if len(history) and not np.array_equal(history, own):
            scorer, row = scorer.with_histories(one_row(history, self.data.n_items)), 0
        scores = scorer.score_all(self.tensor(np.array([row])))[0] if len(history) else self._popularity
        allowed = np.ones(self.data.n_items, bool)
        allowed[history] = False
        if user is not None:
            allowed[np.setdiff1d(row_of(self.omitted, user), own)] = False
        return Ranking(self, user, history, scores.cpu().numpy(), allowed, scorer, row)


@dataclass(frozen=True, eq=False)
class Ranking:
    """One user's `scores` of every item, and which items are `allowed` on their list.

    The scores are those of `row` in `scorer`, unless the history is empty: then they are popularity.
    """

    ranker: Ranker
    user: int | None
    history: np.ndarray
    scores: np.ndarray
    allowed: np.ndarray
    scorer: Scorer
    row: int

    def top(self, k: int) -> np.ndarray:
        """The list: at most k items, best first."""
        items = _top(*self._row(), k).items[0]
        return items[items != NO_ITEM]

    def ranks(self, items: np.ndarray) -> np.ndarray:
        """Where these allowed items stand on it; 1 is first."""
        return standing(*self._row(), torch.tensor(items, dtype=torch.int64)[None]).rank[0].numpy()

    def rank(self, item: int) -> int | None:
        return int(self.ranks(np.array([item]))[0]) if self.allowed[item] else None

    def with_score(self, item: int, score: float) -> "Ranking":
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
