"""EASE (Steck, 2019): a ridge regression of each item on all the others, solved in closed form.

Its weights grow with the square of the catalogue, so only the head, the MAX_ITEMS most chosen, is solved. The
tail is then taken in at scoring time, by one block Gauss-Seidel step, as though its items were never chosen
together. That needs only the head's solution and the train rows.
"""

from collections.abc import Callable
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
from engine.models.sparse import sparse_tensor
from engine.models.trainer import Trainer

L2_OPTIONS = (500.0, 30.0, 100.0, 250.0, 1000.0, 2000.0)
MAX_ITEMS = 12_000
TRIAL_ITEMS = 4_500  # The head on which λ is chosen. The time to solve one grows with its cube.
BYTES_PER_PAIR = 20  # The Gram matrix, its factor, its inverse, the weights and their copy while saving.


class Ease(Model[EaseConfig]):
    weights: Tensor
    inverse_diagonal: Tensor
    l2: Tensor

    def __init__(self, data: Dataset, config: EaseConfig) -> None:
        super().__init__(data, config)
        self._solve_for(min(data.n_items, MAX_ITEMS))
        if tail := np.count_nonzero(data.popularity) - np.count_nonzero(data.popularity[self.head]):
            self.notes.append(
                f"EASE is solved exactly among the {len(self.head):,} most chosen items. "
                f"The weights of the other {tail:,} chosen items are approximated."
            )

    def _solve_for(self, size: int) -> None:
        self.head = np.sort(np.argsort(-self.data.popularity, kind="stable")[:size])
        self.register_buffer("weights", torch.empty(size, size))
        for name, shape in (("inverse_diagonal", (size,)), ("l2", ())):  # Only the tail needs these.
            self.register_buffer(name, torch.zeros(shape), persistent=size < self.data.n_items)

    def restore(self, weights: dict[str, Tensor]) -> Self:
        """The head is as large as the one that was stored."""
        self._solve_for(len(weights["weights"]))
        return super().restore(weights)

    @classmethod
    def check(cls, data: Dataset, config: EaseConfig) -> None:
        remedy = "It keeps a weight for every pair of items: import fewer items, or use another model."
        require_memory("EASE", BYTES_PER_PAIR * min(data.n_items, MAX_ITEMS) ** 2, remedy)

    def fit(self, trainer: Trainer) -> None:
        solve = try_out = self._solver()
        if len(self.head) > TRIAL_ITEMS and trainer.validate and not self.config.l2:
            trial = Ease(self.data, self.config)
            trial._solve_for(TRIAL_ITEMS)
            try_out = trial.to(self.device)._solver()
        solve(trainer.choose("λ", [self.config.l2] if self.config.l2 else L2_OPTIONS, try_out, extend=2))

    def _solver(self) -> Callable[[float], Scorer]:
        """A function that sets the weights to the solution for a λ."""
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
            self.inverse_diagonal.copy_(inverse.diagonal())
            self.l2.fill_(l2)
            return self.scorer()

        return solve

    def scorer(self) -> Scorer:
        return EaseScorer(Weights(self), self.data.train)


class Weights:
    """The item-by-item matrix B. X is the train rows, H the head, T the tail, and P = (X_Hᵀ X_H + λ)⁻¹."""

    def __init__(self, model: Ease) -> None:
        self.model, self.data, self.device = model, model.data, model.device
        self.has_tail = len(model.head) < self.data.n_items
        if self.has_tail:
            train, in_tail = self.data.train, ~np.isin(np.arange(self.data.n_items), model.head)
            tail = csr_array(train.T * in_tail[:, None])
            tail.eliminate_zeros()
            self.choosers = csr_array(tail / (self.data.popularity[:, None] + float(model.l2)))
            self.head_rows = sparse_tensor(train[:, model.head]).to(self.device)
            self.tail_columns = sparse_tensor(tail).to(self.device)

    def applied(self, rows: csr_array) -> Tensor:
        """`rows` @ B."""
        if not self.has_tail:
            return self._solved(rows)
        head = self.model.head
        from_tail = rows @ self.choosers @ self.data.train  # Each tail item as a regression on it alone.
        rest = rows[:, head] - from_tail[:, head]  # What that leaves for the head to explain.
        solved = self._solved(rest)
        times_inverse = (self._tensor(rest.toarray()).float() - solved) * self.model.inverse_diagonal
        scores = (self.tail_columns @ (self.head_rows @ times_inverse.T)).T.contiguous()  # rest P X_Hᵀ X_T
        scores[:, self._tensor(head)] = solved
        cells = from_tail.tocoo()
        scores[self._tensor(cells.row), self._tensor(cells.col)] += self._tensor(cells.data).float()
        return scores

    def _solved(self, rows: csr_array) -> Tensor:
        """`rows` @ B within the head."""
        items, starts = self._tensor(rows.indices).long(), self._tensor(rows.indptr[:-1]).long()
        amounts = self._tensor(rows.data).float()
        return F.embedding_bag(items, self.model.weights, starts, mode="sum", per_sample_weights=amounts)

    def _tensor(self, array: np.ndarray) -> Tensor:
        return torch.tensor(array, device=self.device)

    @cached_property
    def average(self) -> Tensor:
        """[every item]: what one dish of a history adds, on average over all train rows."""
        return self.applied(csr_array(self.data.popularity[None] / self.data.train.nnz))[0]


class EaseScorer(Scorer):
    def __init__(self, weights: Weights, histories: csr_array) -> None:
        self.weights, self.histories, self.device = weights, histories, weights.device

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
