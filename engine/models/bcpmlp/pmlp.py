"""The prediction-based multi-layer perceptron (PMLP)."""

from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from engine.data.dataset import Dataset
from engine.models.batches import ROWS_PER_STEP, Histories, user_batches
from engine.models.bcpmlp.config import BcPmlpConfig
from engine.models.bcpmlp.layers import Factors, Tower
from engine.models.bcpmlp.ratings import Ratings
from engine.models.bcpmlp.sampling import with_unseen
from engine.models.config import GradientConfig
from engine.models.sparse import Rows
from engine.models.trainer import Stage, Trainer

UNSEEN_PER_ROW = 3
LEARNING_RATE = 0.01
# A source model's rating of `items[n]` by `histories.users[position[n]]`, on the data's scale.
Predict = Callable[[Histories, Tensor, Tensor], Tensor]


class Pmlp(nn.Module):
    """A tower over embeddings of its own, which learns true ratings and, elsewhere, the source model's."""

    def __init__(self, data: Dataset, config: BcPmlpConfig, rows: Rows, ratings: Ratings) -> None:
        super().__init__()
        self.data, self.config, self.rows, self.ratings = data, config, rows, ratings
        history = config.objective == "listwise"
        self.factors = Factors(data, config.factors, own=not history, history=history)
        self.tower = Tower(config.factors)

    def fit(self, trainer: Trainer, source: Predict) -> None:
        users_per_step = max(1, ROWS_PER_STEP * self.data.n_users // len(self.ratings.values))
        trainer.run(
            Stage(
                "PMLP",
                list(self.parameters()),
                lambda: user_batches(self.ratings.rows, users_per_step),
                [lambda users: self.loss(*self.examples(users, source))],
                GradientConfig(epochs=self.config.pmlp_epochs, learning_rate=LEARNING_RATE),
                None,
            )
        )

    @torch.no_grad()
    def examples(self, users: Tensor, source: Predict) -> tuple[Histories, Tensor, Tensor, Tensor]:
        """The cells of Eq. 16's matrix for these users' rows and some unseen items: position, item, value."""
        histories = Histories.of(self.rows, users)
        position, rated, truth = self.ratings.of(users)
        row, unseen = with_unseen(self.ratings.rows, users[position], UNSEEN_PER_ROW)
        position, items = torch.cat([position, position[row]]), torch.cat([rated, unseen])
        truth = F.pad(truth, (0, len(unseen)), value=torch.nan)
        return histories, position, items, truth.where(truth.isfinite(), source(histories, position, items))

    def loss(self, histories: Histories, position: Tensor, items: Tensor, targets: Tensor) -> Tensor:
        predicted = self.tower(
            F.embedding(position, self.factors.users(histories)), self.factors.items(items)
        )
        return F.mse_loss(predicted, self.ratings.standardised(targets))
