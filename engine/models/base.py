"""The interface that every recommender shares: a Config, a Model that learns, a Scorer that answers."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Generic, Self, TypeVar

import torch
from torch import Tensor, nn

from engine.data.dataset import Dataset
from engine.errors import PalateError
from engine.models.config import Config

if TYPE_CHECKING:
    from engine.models.trainer import Trainer

ConfigT = TypeVar("ConfigT", bound=Config)


class Scorer(ABC):
    """A model's weights, frozen and arranged for scoring. Higher is better; indices are on its device."""

    device: torch.device

    @abstractmethod
    def catalogue(self, users: Tensor) -> Tensor:
        """[users] -> a new float32 [users, every item]."""

    def candidates(self, users: Tensor, items: Tensor) -> Tensor:
        """[users], [users, n] -> [users, n]. Override where this is cheaper than the whole catalogue."""
        step = max(1, 2**24 // self.catalogue(users[:1]).numel())
        chunks = zip(users.split(step), items.split(step), strict=True)
        return torch.cat([self.catalogue(some).gather(1, theirs) for some, theirs in chunks])

    def for_history(self, items: Tensor) -> Tensor:
        """[history] -> [every item], for someone who chose just these items."""
        raise PalateError(
            "This checkpoint learned one vector per diner, so it cannot score a new or edited history "
            "without retraining. Choose the tuned SCHGN or EASE."
        )

    def terms(self, user: int | None, item: int, history: Tensor) -> dict[str, float]:
        """Named quantities behind one score, for a model that is explained by them.

        `history` may differ from the user's own, and is all that a new user (None) has.
        """
        return {}

    def fused_at(self, alpha: float) -> "Scorer":
        """The same weights with another fusion α."""
        raise PalateError("Only bcpmlp has a fusion α. For SCHGN's self-supervised weight, use --alpha-ssl.")


class DotScorer(Scorer):
    """The scorer of any model whose score is a dot product."""

    def __init__(self, users: Tensor, items: Tensor) -> None:
        self.users, self.items, self.device = users, items, users.device

    def catalogue(self, users: Tensor) -> Tensor:
        return self.users[users] @ self.items.T


class Model(nn.Module, ABC, Generic[ConfigT]):
    """A recommender bound to a data set, from whose train rows and item table alone it may learn.

    Its state dict is the checkpoint, so anything that follows from the data is a non-persistent buffer.
    """

    popularity: Tensor

    def __init__(self, data: Dataset, config: ConfigT) -> None:
        super().__init__()
        self.data = data
        self.config = config
        self.notes: list[str] = []
        self.register_buffer("popularity", torch.tensor(data.popularity).float(), persistent=False)

    @classmethod
    def check(cls, data: Dataset, config: ConfigT) -> None:
        """Raise PalateError, before anything is allocated, if the model does not fit the data or memory."""

    @property
    def device(self) -> torch.device:
        return self.popularity.device

    @abstractmethod
    def fit(self, trainer: "Trainer") -> None:
        """Learn, by handing stages and choices to the trainer."""

    @abstractmethod
    def scorer(self) -> Scorer:
        """A scorer of the current weights. Call it without gradients."""

    def restore(self, weights: dict[str, Tensor]) -> Self:
        self.load_state_dict(weights)
        return self.requires_grad_(False).eval()
