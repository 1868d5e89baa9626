"""The same list for everyone: items by their number of liked train rows."""

from scipy.sparse import csr_array
from torch import Tensor

from engine.models.base import Model, Scorer
from engine.models.config import Config
from engine.models.trainer import Trainer


class PopularityScorer(Scorer):
    def __init__(self, counts: Tensor) -> None:
        self.counts, self.device = counts, counts.device

    def score_all(self, users: Tensor) -> Tensor:
        return self.counts.repeat(len(users), 1)

    def score_items(self, users: Tensor, items: Tensor) -> Tensor:
        return self.counts[items]

    def with_histories(self, histories: csr_array) -> Scorer:
        return self

    def parts(self, user: int) -> dict[str, Tensor]:
        return {"popularity": self.counts}


class Popularity(Model[Config]):
    def fit(self, trainer: Trainer) -> None:
        """The counts come with the data, so there is nothing to learn."""

    def scorer(self) -> Scorer:
        return PopularityScorer(self.popularity)
