"""NCF (He et al., 2017): a model in its own right, and BC-PMLP's source for data without ratings."""

from collections.abc import Iterator

import torch
from torch import Tensor
from torch.nn import functional as F

from engine.data.dataset import Dataset
from engine.models.base import Model, Scorer
from engine.models.batches import shuffled
from engine.models.bcpmlp.config import NcfConfig
from engine.models.bcpmlp.layers import Factors, Tower, dots
from engine.models.bcpmlp.sampling import with_unseen
from engine.models.collaborative import CollaborativeScorer
from engine.models.sparse import Rows
from engine.models.stepping import Batch
from engine.models.trainer import Stage, Trainer

HISTORY_SCALE = 0.1  # NCF's vectors are lightly regularised, and at full size would drown the new dimensions.


class Ncf(Model[NcfConfig]):
    """NeuMF: the logit is a dot product plus a tower, each over embeddings of its own.

    The paper's output weights on the product only rescale the embeddings, so they are left to those.
    """

    def __init__(self, data: Dataset, config: NcfConfig) -> None:
        super().__init__(data, config)
        self.rows = Rows(data.train)
        self.product, self.deep = Factors(data, config.width), Factors(data, config.width)
        self.tower = Tower(config.width)

    def forward(self, users: Tensor, items: Tensor) -> tuple[Tensor, Tensor]:
        """For each pair, the logit and the squared norm of its embeddings."""
        tables = (*self.product.parameters(), *self.deep.parameters())
        p, q, deep_p, deep_q = vectors = list(map(F.embedding, (users, items, users, items), tables))
        return (p * q).sum(1) + self.tower(deep_p, deep_q), torch.cat(vectors, dim=1).square().sum(1)

    def fit(self, trainer: Trainer) -> None:
        measure = trainer.ranking(self.scorer)
        trainer.run(
            Stage(
                "NCF", list(self.parameters()), self._batches, [self._loss], self.config, measure, 0.9, True
            )
        )

    def scorer(self) -> Scorer:
        return NcfScorer(self)

    def transferred(self, history: bool) -> tuple[Tensor, Tensor]:
        """The starting user and item vectors. NCF has no y, so a history starts from its items' own q."""
        p, q = self.product.parameters()
        return (q * HISTORY_SCALE, q * HISTORY_SCALE) if history else (p, q)

    def _batches(self) -> Iterator[Batch]:
        row, column = self.rows.row, self.rows.column
        position, unseen = with_unseen(self.rows, row, self.config.negatives)
        seen = torch.cat([torch.ones_like(column), torch.zeros_like(unseen)]).float()
        return shuffled(torch.cat([row, row[position]]), torch.cat([column, unseen]), seen)

    def _loss(self, users: Tensor, items: Tensor, seen: Tensor) -> Tensor:
        logits, norms = self(users, items)
        return F.binary_cross_entropy_with_logits(logits, seen) + self.config.l2 * norms.mean()


class NcfScorer(CollaborativeScorer):
    """Scores are logits, which keep the order that a saturated sigmoid would lose."""

    def __init__(self, model: Ncf) -> None:
        super().__init__(model)
        self.tower = model.tower
        self.p, self.q = model.product.parameters()
        self.deep_p, deep_q = model.deep.parameters()
        self.item_halves = model.tower.item_half(deep_q)

    def score_all(self, users: Tensor) -> Tensor:
        return self.score_items(users, None)

    def score_items(self, users: Tensor, items: Tensor | None) -> Tensor:
        return dots(self.p[users], self.q, items) + self.tower.grid(
            self.deep_p[users], self.item_halves, items
        )
