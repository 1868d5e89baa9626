"""A scorer applied under the protocol's rules: what is never listed, and who gets the popularity list."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from engine.data.dataset import Dataset, Split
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
        self.seen = Rows(data.seen if split == Split.TEST else data.train).to(self.device)
        self.items = torch.arange(data.n_items, device=self.device)
        self._popularity = self.tensor(data.popularity).float()
        self._cold = self.tensor(data.activity) == 0

    def tensor(self, indices: np.ndarray) -> Tensor:
        return torch.tensor(indices, dtype=torch.int64, device=self.device)

    def chunks(self, users: np.ndarray, width: int, stage: str, report: Report) -> Iterator[Tensor]:
        """`users` in runs small enough that `width` scores for each fit the device's cache or memory."""
        step = max(1, CELLS_PER_CHUNK[self.device.type] // width)
        for start in range(0, len(users), step):
            yield self.tensor(users[start : start + step])
            report(Progress(stage, min(start + step, len(users)), len(users)))

    @torch.no_grad()
    def scores(self, users: Tensor, items: Tensor | None = None) -> Tensor:
        """Scores of these items per user or, without them, of the catalogue with seen items EXCLUDED."""
        scores = self.scorer.catalogue(users) if items is None else self.scorer.candidates(users, items)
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
        chunks = self.chunks(users, self.data.n_items, "Ranking", report)
        parts = [self.top(self.scores(chunk), chunk, k) for chunk in chunks]
        return Lists(*(np.concatenate(column) for column in zip(*parts, strict=True)))

    def top(self, scores: Tensor, users: Tensor, k: int) -> Lists:
        """The lists that catalogue scores give, such as those of `scores` after a what-if edit."""
        items = top_columns(scores, users, self.items, k)
        values = scores.gather(1, items.clamp(min=0)).masked_fill(items == NO_ITEM, torch.nan)
        return Lists(items.cpu().numpy(), values.cpu().numpy())

    def ranks(self, scores: Tensor, users: Tensor, items: np.ndarray) -> np.ndarray:
        """Where `items`, [users, m], stand in those same lists; 1 is first."""
        return standing(scores, users, self.items, self.tensor(items)).rank.cpu().numpy()
