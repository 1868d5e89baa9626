"""SVD++ (Koren, 2008), the source model for data with ratings."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from engine.data.dataset import Dataset, Split
from engine.models.batches import Histories, user_batches
from engine.models.bcpmlp.config import BcPmlpConfig
from engine.models.bcpmlp.layers import Factors
from engine.models.bcpmlp.ratings import Ratings
from engine.models.config import GradientConfig
from engine.models.sparse import Rows
from engine.models.trainer import Measure, Stage, Trainer

USERS_PER_STEP = 1024
LEARNING_RATE = 0.01


class SvdPlusPlus(nn.Module):
    """r̂ = μ + b_u + b_i + q_i·(p_u + |N_u|^-½ Σ y_j). A step takes whole users, so each sum is made once.

    It learns every rating. N_u holds the liked rows only, as a history does in BC, to which y transfers.
    """

    def __init__(self, data: Dataset, config: BcPmlpConfig, rows: Rows, ratings: Ratings) -> None:
        super().__init__()
        self.data, self.config, self.rows, self.ratings = data, config, rows, ratings
        self.factors = Factors(data, config.factors, history=True)
        self.user_bias = nn.Parameter(torch.zeros(data.n_users))
        self.item_bias = nn.Parameter(torch.zeros(data.n_items))

    def forward(self, histories: Histories, position: Tensor, items: Tensor) -> Tensor:
        """In standard units, where μ is 0: the rating of `items[n]` by `histories.users[position[n]]`."""
        vectors = F.embedding(position, self.factors.users(histories))
        biases = self.user_bias.gather(0, histories.users[position]) + self.item_bias.gather(0, items)
        return biases + (vectors * self.factors.items(items)).sum(1)

    def predict(self, histories: Histories, position: Tensor, items: Tensor) -> Tensor:
        return self.ratings.on_scale(self(histories, position, items))

    def fit(self, trainer: Trainer) -> None:
        schedule = GradientConfig(epochs=self.config.source_epochs, learning_rate=LEARNING_RATE, patience=3)
        rated = self.data.rows_in(Split.VALID)["rating"].notna().any()
        measure = Measure("RMSE", lambda: self.error(Split.VALID), higher_is_better=False) if rated else None
        trainer.run(
            Stage(
                "SVD++",
                list(self.parameters()),
                lambda: user_batches(self.ratings.rows, USERS_PER_STEP),
                [self._loss],
                schedule,
                measure,
                averaging=0.9,
            )
        )

    @torch.no_grad()
    def error(self, split: Split) -> float:
        """The root mean squared error on the rated rows of a split."""
        rows, device = self.data.rows_in(split).dropna(subset="rating"), self.user_bias.device
        users, items = (
            torch.tensor(rows[name].to_numpy(), device=device).long() for name in ("user", "item")
        )
        everyone = Histories(torch.arange(self.data.n_users, device=device), self.rows.row, self.rows.column)
        truth = torch.tensor(rows["rating"].to_numpy(), device=device)
        return float((self.predict(everyone, users, items) - truth).square().mean().sqrt())

    def transferred(self, history: bool) -> tuple[Tensor, Tensor]:
        """The starting user and item vectors; for users who are their history, y and q as they are."""
        p, y, q = self.factors.parameters()
        return (y, q) if history else (p, halved(torch.cat([q, y], dim=1)))

    def _loss(self, users: Tensor) -> Tensor:
        position, items, truth = self.ratings.of(users)
        errors = self(Histories.of(self.rows, users), position, items) - self.ratings.standardised(truth)
        penalty = self.factors.norm() + (self.user_bias.square().sum() + self.item_bias.square().sum()) / 4
        total = errors.where(truth.isfinite(), 0).square().sum() * self.data.n_users / len(users)
        return (total + self.config.source_l2 * penalty) / len(self.ratings.values)


def halved(vectors: Tensor) -> Tensor:
    """c -> [c₀ + c₁, c₂ + c₃, …]"""
    return vectors[:, 0::2] + vectors[:, 1::2]
