"""EASE (Steck, 2019): a ridge regression of each item on all the others, solved in closed form.

Its weights grow with the square of the catalogue, so only the head, the MAX_ITEMS most chosen, is solved.
Where item j or item i is in the tail, j's weight for i is that of a regression on j alone: the users who
chose both, over λ plus those who chose j. Those weights follow from the train rows, and are never stored.
"""

from functools import cached_property
from typing import Self

import numpy as np
import torch
from scipy.sparse import csr_array, eye_array
from torch import Tensor
from torch.nn import functional as F

from engine.data.dataset import Dataset, row_of
from engine.errors import PalateError
from engine.models.base import Model, Scorer
from engine.models.baselines.config import EaseConfig
from engine.models.devices import block_rows, require_memory
from engine.models.trainer import Trainer

L2_OPTIONS = (500.0, 30.0, 100.0, 250.0, 1000.0, 2000.0)
MAX_ITEMS = 12_000
BYTES_PER_PAIR = 20  # The Gram matrix, its factor, its inverse, the weights and their copy while saving.


class Ease(Model[EaseConfig]):
    weights: Tensor
    l2: Tensor

    def __init__(self, data: Dataset, config: EaseConfig) -> None:
        super().__init__(data, config)
        self._solve_for(min(data.n_items, MAX_ITEMS))
        if tail := np.count_nonzero(data.popularity) - np.count_nonzero(data.popularity[self.head]):
            self.notes.append(
                f"EASE is solved exactly among the {len(self.head):,} most chosen items. "
                f"The weights of the other {tail:,} chosen items are approximated from co-choices."
            )

    def _solve_for(self, size: int) -> None:
        self.head = np.sort(np.argsort(-self.data.popularity, kind="stable")[:size])
        self.register_buffer("weights", torch.empty(size, size))
        self.register_buffer("l2", torch.zeros(()), persistent=size < self.data.n_items)

    def restore(self, weights: dict[str, Tensor]) -> Self:
        """The head is as large as the one that was stored."""
        self._solve_for(len(weights["weights"]))
        return super().restore(weights)

    @classmethod
    def check(cls, data: Dataset, config: EaseConfig) -> None:
        remedy = "It keeps a weight for every pair of items: import fewer items, or use another model."
        require_memory("EASE", BYTES_PER_PAIR * min(data.n_items, MAX_ITEMS) ** 2, remedy)

    def fit(self, trainer: Trainer) -> None:
        rows = self.data.train[:, self.head]
        gram = torch.from_numpy((rows.T @ rows).toarray()).to(self.device)
        counts = gram.diagonal().clone()

        def solve(l2: float) -> Scorer:
            gram.diagonal().copy_(counts + l2)
            try:
                inverse = torch.cholesky_inverse(torch.linalg.cholesky(gram))
            except torch.linalg.LinAlgError:
                raise PalateError(f"EASE cannot be solved with an l2 as small as {l2:g}. Raise it.") from None
            torch.div(inverse, -inverse.diagonal(), out=self.weights).fill_diagonal_(0)
            self.l2.fill_(l2)
            return self.scorer()

        solve(trainer.choose("λ", [self.config.l2] if self.config.l2 else L2_OPTIONS, solve, extend=2))

    def scorer(self) -> Scorer:
        return EaseScorer(Weights(self), self.data.train)


class Weights:
    """The item-by-item matrix B, head and tail together."""

    def __init__(self, model: Ease) -> None:
        self.data, self.head, self.solved = model.data, model.head, model.weights
        self.has_tail = len(self.head) < self.data.n_items
        if self.has_tail:
            train, in_head = self.data.train, np.isin(np.arange(self.data.n_items), self.head)
            scale = 1 / (self.data.popularity + float(model.l2))
            # B's other blocks as products, items -> users -> items: tail to all, and head to tail.
            self.paths = [
                (_scaled(train, scale * ~in_head).T.tocsr(), train),
                (_scaled(train, scale * in_head).T.tocsr(), _scaled(train, ~in_head)),
            ]
            self.diagonal = self.data.popularity * scale * ~in_head

    def applied(self, rows: csr_array) -> Tensor:
        """`rows` @ B."""
        device = self.solved.device
        head = rows[:, self.head] if self.has_tail else rows
        items, starts = (
            torch.tensor(array, device=device).long() for array in (head.indices, head.indptr[:-1])
        )
        amounts = torch.tensor(head.data, device=device).float()
        solved = F.embedding_bag(items, self.solved, starts, mode="sum", per_sample_weights=amounts)
        if not self.has_tail:
            return solved
        scores = solved.new_zeros(rows.shape).index_copy_(1, torch.tensor(self.head, device=device), solved)
        for block in (*(rows @ first @ second for first, second in self.paths), -rows * self.diagonal):
            cells = block.tocoo()
            where = tuple(torch.tensor(axis, device=device).long() for axis in cells.coords)
            scores[where] += torch.tensor(cells.data, device=device).float()
        return scores

    @cached_property
    def average(self) -> Tensor:
        """[every item]: what one dish of a history adds, on average over all train rows."""
        return self.applied(csr_array(self.data.popularity[None] / self.data.train.nnz))[0]


def _scaled(matrix: csr_array, by_column: np.ndarray) -> csr_array:
    scaled = csr_array(matrix * by_column.astype(np.float32))
    scaled.eliminate_zeros()
    return scaled


class EaseScorer(Scorer):
    def __init__(self, weights: Weights, histories: csr_array) -> None:
        self.weights, self.histories, self.device = weights, histories, weights.solved.device

    def score_all(self, users: Tensor) -> Tensor:
        return self.weights.applied(self.histories[users.cpu().numpy()])

    def with_histories(self, histories: csr_array) -> Scorer:
        return EaseScorer(self.weights, histories)

    def parts(self, user: int) -> dict[str, Tensor]:
        """A score grows with the history, so popularity is what an average history of its length scores."""
        history = self.histories[[user]]
        popularity = history.nnz * self.weights.average
        return {"popularity": popularity, "similar diners": self.weights.applied(history)[0] - popularity}

    def influences(self, user: int, item: int) -> Tensor:
        average = self.weights.average
        each_alone, influences = eye_array(len(average), format="csr"), torch.zeros_like(average)
        history = torch.tensor(row_of(self.histories, user))
        for some in history.split(block_rows(average.nbytes, self.device)):
            influences[some] = self.weights.applied(each_alone[some.numpy()])[:, item] - average[item]
        return influences
