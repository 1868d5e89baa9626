"""EASE (Steck, 2019): a ridge regression of each item on all the others, solved in closed form."""

from functools import cached_property

import torch
from torch import Tensor
from torch.nn import functional as F

from engine.data.dataset import Dataset
from engine.errors import PalateError
from engine.models.base import Model, Scorer
from engine.models.baselines.config import EaseConfig
from engine.models.collaborative import HistoryScorer
from engine.models.devices import require_memory
from engine.models.sparse import Rows
from engine.models.trainer import Trainer

L2_OPTIONS = (500.0, 30.0, 100.0, 250.0, 1000.0, 2000.0)
BYTES_PER_PAIR = 20  # The Gram matrix, its factor, its inverse, the weights and their copy while saving.


class EaseScorer(HistoryScorer):
    def __init__(self, model: "Ease") -> None:
        super().__init__(model, model.history)
        self.weights, self.shares = model.weights, model.popularity / model.popularity.sum()

    def score_all(self, users: Tensor) -> Tensor:
        _, entries = self.histories.of(users)
        counts = self.histories.counts(users)
        return F.embedding_bag(
            self.histories.column[entries], self.weights, counts.cumsum(0) - counts, mode="sum"
        )

    @cached_property
    def average(self) -> Tensor:
        """What one dish of a history adds, on average over all train rows."""
        return self.as_trained.average if self.as_trained else self.shares @ self.weights

    def parts(self, user: int) -> dict[str, Tensor]:
        """A score grows with the history, so popularity is what an average history of its length scores."""
        users = torch.tensor([user], device=self.device)
        popularity = self.histories.counts(users) * self.average
        return {"popularity": popularity, "similar diners": self.score_all(users)[0] - popularity}

    def influences(self, user: int, item: int) -> Tensor:
        history = self.histories.column[self.histories.of(torch.tensor([user], device=self.device))[1]]
        terms = self.weights[history, item] - self.average[item]
        return torch.zeros_like(self.average).index_put_((history,), terms)


class Ease(Model[EaseConfig]):
    weights: Tensor

    def __init__(self, data: Dataset, config: EaseConfig) -> None:
        super().__init__(data, config)
        self.history = Rows(data.train)
        self.register_buffer("weights", torch.empty(data.n_items, data.n_items))

    @classmethod
    def check(cls, data: Dataset, config: EaseConfig) -> None:
        remedy = "It keeps a weight for every pair of items: import fewer items, or use another model."
        require_memory("EASE", BYTES_PER_PAIR * data.n_items**2, remedy)

    def fit(self, trainer: Trainer) -> None:
        gram = torch.from_numpy((self.data.train.T @ self.data.train).toarray()).to(self.device)
        counts = gram.diagonal().clone()

        def solve(l2: float) -> Scorer:
            gram.diagonal().copy_(counts + l2)
            try:
                inverse = torch.cholesky_inverse(torch.linalg.cholesky(gram))
            except torch.linalg.LinAlgError:
                raise PalateError(f"EASE cannot be solved with an l2 as small as {l2:g}. Raise it.") from None
            torch.div(inverse, -inverse.diagonal(), out=self.weights).fill_diagonal_(0)
            return self.scorer()

        solve(trainer.choose("λ", [self.config.l2] if self.config.l2 else L2_OPTIONS, solve))

    def scorer(self) -> Scorer:
        return EaseScorer(self)
