"""What MF-BPR, FM, VBPR, FM-VBPR and PUP share: a score that is a dot product, trained by BPR."""

from abc import abstractmethod
from typing import TypeVar

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from engine.data.dataset import Dataset
from engine.models.base import DotScorer, Model, Scorer
from engine.models.baselines.config import BprConfig
from engine.models.batches import user_batches
from engine.models.devices import require_memory
from engine.models.losses import bpr
from engine.models.sparse import Rows
from engine.models.trainer import Stage, Trainer

USERS_PER_STEP = 2048
POOL = 2048  # Items per step that its rows draw their negatives from.
AVERAGING = 0.98
BYTES_PER_WEIGHT = 40  # Itself, its gradient, Adam's two moments, its average, snapshots and activations.

BprConfigT = TypeVar("BprConfigT", bound=BprConfig)


class BprModel(Model[BprConfigT]):
    def __init__(self, data: Dataset, config: BprConfigT) -> None:
        super().__init__(data, config)
        self.rows = Rows(data.train)
        # Against uniform negatives, this is the best score that ignores the user.
        self.bias = nn.Parameter(self.popularity.log1p())

    @classmethod
    def check(cls, data: Dataset, config: BprConfigT) -> None:
        nodes = data.n_users + data.n_items + len(data.vocabulary)
        require_memory("This model", BYTES_PER_WEIGHT * nodes * config.width, "Lower its setting `width`.")

    @abstractmethod
    def vectors(self, users: Tensor, items: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """[users, d], [items, d], and [items]: what an item's content adds to its score for every user."""

    @abstractmethod
    def penalty(self) -> Tensor:
        """The L2 term of the weights, against the loss summed over rows."""

    def fit(self, trainer: Trainer) -> None:
        trainer.run(
            Stage(
                "Training",
                list(self.parameters()),
                lambda: user_batches(self.rows, USERS_PER_STEP),
                [self.loss],
                self.config,
                trainer.ranking(self.scorer),
                self.config.averaging,
            )
        )

    def scorer(self) -> Scorer:
        everyone, everything = (torch.arange(n, device=self.device) for n in self.data.train.shape)
        users, items, shared = self.vectors(everyone, everything)
        return DotScorer(F.pad(users, (0, 1), value=1.0), torch.column_stack([items, self.bias + shared]))

    def loss(self, users: Tensor) -> Tensor:
        """Every row of these users against a few items of one pool, which a single product scores."""
        owner, entries = self.rows.of(users)
        log_odds = self.popularity.log1p() * self.config.negative_power
        pool, draws = torch.multinomial(log_odds.exp(), POOL, replacement=True).unique(return_inverse=True)
        items, column = self._columns(pool, self.rows.column[entries])
        of_users, of_items, shared = self.vectors(users, items)
        bias = (self.bias - log_odds).index_select(0, items) + shared

        positive = (of_users.index_select(0, owner) * of_items.index_select(0, column)).sum(1)
        positive = positive + bias.index_select(0, column)
        rivals = torch.addmm(bias[: len(pool)], of_users, of_items[: len(pool)].T)
        seen = column < len(pool)
        rivals[owner[seen], column[seen]] = -torch.inf  # A user's own item is no negative: its loss is 0.
        drawn = draws[torch.randint(POOL, (len(owner), self.config.negatives), device=self.device)]
        negative = rivals.flatten().gather(0, (drawn + owner[:, None] * len(pool)).flatten()).view_as(drawn)

        norms = of_users.square().sum(1) @ self.rows.counts(users).float()
        uses = torch.bincount(column, minlength=len(items)) + torch.bincount(draws, minlength=len(items)) * (
            len(owner) / POOL
        )
        norms = norms + of_items.square().sum(1) @ uses
        ranking = bpr(positive[:, None], negative).mean()
        return ranking + self.config.l2 * norms / len(owner) + self.penalty() / len(self.rows.owner)

    def _columns(self, pool: Tensor, chosen: Tensor) -> tuple[Tensor, Tensor]:
        """The distinct items of a step, with the pool first, and where each of `chosen` is among them."""
        others = torch.zeros_like(self.bias, dtype=torch.bool).index_fill_(0, chosen, True)
        items = torch.cat([pool, others.index_fill_(0, pool, False).nonzero()[:, 0]])
        place = pool.new_empty(self.data.n_items)
        place[items] = torch.arange(len(items), device=self.device)
        return items, place[chosen]


def table(rows: int, width: int, spread: float = 0.01) -> nn.Parameter:
    return nn.Parameter(torch.randn(rows, width) * spread)
