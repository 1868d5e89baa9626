"""Deep matrix factorisation (Xue et al., 2017)."""

from functools import partial

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Tensor, nn
from torch.nn import functional as F

from engine.data.dataset import Dataset, Split
from engine.models.base import Model, Scorer
from engine.models.baselines.config import DmfConfig
from engine.models.baselines.needs import Needs
from engine.models.batches import Columns, user_batches
from engine.models.bcpmlp.ratings import Ratings
from engine.models.collaborative import TasteScorer
from engine.models.sparse import SparseProduct, table
from engine.models.trainer import Stage, Trainer

USERS_PER_STEP, STEPS = 1024, 6  # Every step encodes the whole matrix, so steps are few and large.
FLOOR = 1e-6  # μ, the least cosine that the loss takes a logarithm of.


class Encoder(nn.Module):
    """A row of the rating matrix -> W₁ -> W₂ with ReLU -> unit length."""

    def __init__(self, matrix: csr_array, config: DmfConfig) -> None:
        super().__init__()
        self.matrix, self.first = SparseProduct(matrix), table(matrix.shape[1], config.hidden)
        self.second = nn.Linear(config.hidden, config.width)

    def forward(self, rows: Tensor | slice = slice(None)) -> Tensor:
        return F.normalize(self.second(self.matrix(self.first)[rows]).relu())


class Dmf(Model[DmfConfig]):
    """A score is the cosine between the towers of the user's row and the item's column."""

    targets: Tensor

    def __init__(self, data: Dataset, config: DmfConfig) -> None:
        super().__init__(data, config)
        self.ratings = ratings = Ratings(data)
        # Y / max(R). An unseen cell is 0, so a scale that reaches 0 or less is first moved above it.
        zero = 0 if ratings.low > 0 else ratings.low - ratings.spread
        values = ((ratings.values.nan_to_num(ratings.mean) - zero) / (ratings.high - zero)).numpy()
        cells = data.train_with_dislikes
        matrix = csr_array((values, cells.indices, cells.indptr), shape=cells.shape)
        self.users, self.items = Encoder(matrix, config), Encoder(csr_array(matrix.T), config)
        targets = np.where(data.is_liked(data.rows_in(Split.TRAIN)["rating"]), values, 0)
        self.register_buffer("targets", torch.tensor(targets), persistent=False)

    @classmethod
    def check(cls, data: Dataset, config: DmfConfig) -> None:
        Needs("DMF", {}).check(data, config.hidden, "hidden")

    def loss(self, users: Tensor) -> Tensor:
        """Cross entropy against Y / max(R). An unseen cell weighs as much as it is expected to be drawn."""
        rows = self.ratings.rows
        position, entries = rows.of(users)
        columns, counts = Columns.around(rows.column[entries], self.data.n_items), rows.counts(users)
        cosines = (self.users(users) @ self.items(columns.items).T).clamp(FLOOR, 1 - FLOOR)
        draws = self.config.negatives * counts / (self.data.n_items - counts).clamp(min=1)
        weights = (draws[:, None] * columns.stands_for).index_put_(
            (position, columns.own), 1 - self.targets[entries]
        )
        rated = cosines[position, columns.own].log() @ self.targets[entries]
        return -(rated + (weights * (-cosines).log1p()).sum()) / len(entries)

    def fit(self, trainer: Trainer) -> None:
        batches = partial(user_batches, self.ratings.rows, USERS_PER_STEP, STEPS)
        measure = trainer.ranking(self.scorer)
        trainer.run(
            Stage("Training", list(self.parameters()), batches, [self.loss], self.config, measure, 0.9)
        )

    def scorer(self) -> Scorer:
        return TasteScorer(self, self.users(), self.items())
