"""What MF-BPR, FM, VBPR, FM-VBPR, PUP and NGCF share: a score that is a dot product, trained by BPR."""

import math
from abc import abstractmethod
from typing import ClassVar, TypeVar

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from engine.data.dataset import Dataset
from engine.models.base import DotScorer, Model, Scorer
from engine.models.baselines.config import BprConfig
from engine.models.baselines.needs import Needs
from engine.models.batches import MIN_STEPS, user_batches
from engine.models.losses import bpr
from engine.models.sparse import Rows
from engine.models.trainer import Stage, Trainer

USERS_PER_STEP = 2048
POOL = 2048  # Draws per step, which its rows share as their negatives.
CELLS_PER_ROW = 50  # A matrix product fills about this many cells in the time that one row is gathered.
NEGATIVE_POWER = 0.75  # An item is drawn in proportion to this power of its train rows.

BprConfigT = TypeVar("BprConfigT", bound=BprConfig)


class BprModel(Model[BprConfigT]):
    needs: ClassVar[Needs]
    steps: ClassVar[int] = MIN_STEPS  # The fewest in an epoch.
    averaging: ClassVar[float] = 0.98
    row_counts: Tensor

    def __init__(self, data: Dataset, config: BprConfigT) -> None:
        super().__init__(data, config)
        self.rows = Rows(data.train)
        counts = torch.tensor(data.train_with_dislikes.sum(0))  # So a disliked item is drawn as a negative.
        self.register_buffer("row_counts", counts, persistent=False)
        self.bias = nn.Parameter(self.popularity.log1p())  # The best score that ignores the user.
        # Chance patterns in the rows are about this strong, so one setting suits dense and sparse data.
        active = (np.count_nonzero(counts) for counts in (data.activity, data.popularity))
        self.l2 = config.l2 * sum(math.sqrt(count / data.train.nnz) for count in active)

    @classmethod
    def check(cls, data: Dataset, config: BprConfigT) -> None:
        cls.needs.check(data, config.width)

    @abstractmethod
    def vectors(self, users: Tensor, items: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """[users, d], [items, d], and [items]: what an item's content adds to its score for every user."""

    def penalty(self) -> Tensor | float:
        """The L2 term of the content's weights, against the loss summed over rows."""
        return 0.0

    def fit(self, trainer: Trainer) -> None:
        trainer.run(
            Stage(
                "Training",
                list(self.parameters()),
                lambda: user_batches(self.rows, USERS_PER_STEP, self.steps),
                [self.loss],
                self.config,
                trainer.ranking(self.scorer),
                self.averaging,
            )
        )

    def scorer(self) -> Scorer:
        return DotScorer(*self.tables())

    def tables(self) -> tuple[Tensor, Tensor]:
        """Every user's and item's vector, with a last column in which a 1 meets the item's bias."""
        everyone, everything = (torch.arange(n, device=self.device) for n in self.data.train.shape)
        users, items, shared = self.vectors(everyone, everything)
        return F.pad(users, (0, 1), value=1.0), torch.column_stack([items, self.bias + shared])

    def loss(self, users: Tensor) -> Tensor:
        """Every row of these users against a few items of one pool, which a single product scores.

        Uniform negatives say little about the top of a list, so popular items are drawn more often.
        Taking those odds off the scores here keeps the model from learning to shun popular items.
        """
        row, entries = self.rows.of(users)
        log_odds = self.row_counts.log1p() * NEGATIVE_POWER
        # An item without rows is never drawn: it would learn to avoid the users whom its content suits.
        odds = log_odds.exp() * (self.row_counts > 0)
        pool, draws = torch.multinomial(odds, POOL, replacement=True).unique(return_inverse=True)
        items, column = self._columns(pool, self.rows.column[entries])
        of_users, of_items, shared = self.vectors(users, items)
        bias = (self.bias - log_odds).index_select(0, items) + shared

        positive = _dots(of_users, of_items, row, column) + bias.index_select(0, column)
        negatives = torch.addmm(bias[: len(pool)], of_users, of_items[: len(pool)].T)
        seen = column < len(pool)
        negatives[row[seen], column[seen]] = -torch.inf  # A user's own item is no negative: its loss is 0.
        drawn = draws[torch.randint(POOL, (self.config.negatives, len(row)), device=self.device)]
        negative = negatives.take(row * len(pool) + drawn)

        user_norms, item_norms = of_users.square().sum(1), of_items.square().sum(1)
        used = ((user_norms, row), (item_norms, column), (item_norms, draws))
        decay = self.l2 * sum(norms.gather(0, index).mean() for norms, index in used)
        return bpr(positive, negative).mean() + decay + self.penalty() / len(self.rows.row)

    def _columns(self, pool: Tensor, chosen: Tensor) -> tuple[Tensor, Tensor]:
        """The distinct items of a step, with the pool first, and where each of `chosen` is among them."""
        others = torch.zeros_like(self.bias, dtype=torch.bool).index_fill_(0, chosen, True)
        items = torch.cat([pool, others.index_fill_(0, pool, False).nonzero()[:, 0]])
        place = pool.new_empty(self.data.n_items)
        place[items] = torch.arange(len(items), device=self.device)
        return items, place[chosen]


def _dots(users: Tensor, items: Tensor, row: Tensor, column: Tensor) -> Tensor:
    """`users[row[n]] · items[column[n]]` for each n, by whichever way is quicker."""
    if len(users) * len(items) < CELLS_PER_ROW * len(row):
        return (users @ items.T).flatten().index_select(0, row * len(items) + column)
    return (users.index_select(0, row) * items.index_select(0, column)).sum(1)
