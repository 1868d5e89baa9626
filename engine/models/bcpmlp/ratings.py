"""The train ratings and their scale."""

import numpy as np
import torch
from torch import Tensor, nn

from engine.data.dataset import Dataset, Split
from engine.models.sparse import Rows


class Ratings(nn.Module):
    """Every train row, dislikes included, in `rows`, and its rating in `values`, NaN where blank.

    Where the data have no ratings at all, a row is a 1 on a scale from 0.
    The networks work in standard units, so that one set of settings suits stars, halves and percentages.
    """

    values: Tensor

    def __init__(self, data: Dataset) -> None:
        super().__init__()
        self.rows = Rows(data.train_with_dislikes)
        values = data.rows_in(Split.TRAIN)["rating"].to_numpy(np.float64)
        self.explicit = data.has_ratings
        known = values[np.isfinite(values)] if self.explicit else np.array([0.0, 1.0])
        self.low, self.high = float(known.min()), float(known.max())
        self.mean, self.spread = float(known.mean()), float(known.std()) or 1.0
        values = values if self.explicit else np.ones(len(values))
        self.register_buffer("values", torch.tensor(values, dtype=torch.float32), persistent=False)

    @property
    def ceiling(self) -> float:
        """max(R) in Eq. 18. A scale with no positive rating would flip or break the division."""
        return self.high if self.high > 0 else max(1.0, -self.low)

    def of(self, users: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Each row of these users: its position in `users`, its item and its rating."""
        position, entries = self.rows.of(users)
        return position, self.rows.column[entries], self.values[entries]

    def standardised(self, ratings: Tensor) -> Tensor:
        return (ratings - self.mean) / self.spread

    def on_scale(self, standardised: Tensor) -> Tensor:
        return (standardised * self.spread + self.mean).clamp_(self.low, self.high)
