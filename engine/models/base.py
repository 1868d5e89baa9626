"""The interface that every recommender shares: a Config, a Model that learns, a Scorer that answers."""

from abc import ABC, abstractmethod
from typing import Generic, Self, TypeVar

import torch
from scipy.sparse import csr_array
from torch import Tensor, nn

from engine.data.dataset import Dataset
from engine.errors import PalateError
from engine.models.config import Config
from engine.models.devices import block_rows
from engine.models.trainer import Trainer

ConfigT = TypeVar("ConfigT", bound=Config)
PARTS = ("popularity", "similar diners", "ingredients", "calories", "picture", "name", "rating", "model")


class Scorer(ABC):
    """A model's weights, frozen and arranged for scoring. Higher is better; indices are on its device."""

    device: torch.device

    @abstractmethod
    def score_all(self, users: Tensor) -> Tensor:
        """[users] -> a new float32 [users, every item]."""

    def score_items(self, users: Tensor, items: Tensor) -> Tensor:
        """[users], [users, n] -> [users, n]. Override where this is cheaper than the whole catalogue."""
        step = block_rows(self.score_all(users[:1]).nbytes, self.device)
        chunks = zip(users.split(step), items.split(step), strict=True)
        return torch.cat([self.score_all(some).gather(1, theirs) for some, theirs in chunks])

    def with_histories(self, histories: csr_array) -> "Scorer":
        """The same weights, where user u has chosen just the items in row u. See `Abilities.new_history`."""
        raise PalateError(
            "This checkpoint learned one vector per diner, so it cannot score a new or edited history "
            "without retraining."
        )

    def parts(self, user: int) -> dict[str, Tensor]:
        """Named parts of one user's scores, each [every item], which add up to `score_all`.

        Names come from PARTS, so that every model explains itself in the same words. "popularity" is what
        an item scores whoever asks, and "similar diners" what this user's own choices add to that.
        """
        return {"model": self.score_all(torch.tensor([user], device=self.device))[0]}

    def influences(self, user: int, item: int) -> Tensor | None:
        """[every item]: what each dish of the user's history adds to this item's part "similar diners".

        It is zero outside the history, and None where the model cannot say.
        """
        return None

    def with_knob(self, value: float) -> "Scorer":
        """The same weights, scoring as `blend` of their scores at 1 and at 0. See `Abilities.knob`."""
        raise PalateError("This model has no knob that works without retraining, such as a fusion α.")


def blend(at_one: Tensor, at_zero: Tensor, value: float) -> Tensor:
    return value * at_one + (1 - value) * at_zero


class DotScorer(Scorer):
    """The scorer of any model whose score is a dot product."""

    def __init__(self, users: Tensor, items: Tensor) -> None:
        self.users, self.items, self.device = users, items, users.device

    def score_all(self, users: Tensor) -> Tensor:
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
    def fit(self, trainer: Trainer) -> None:
        """Learn, by handing stages and choices to the trainer."""

    @abstractmethod
    def scorer(self) -> Scorer:
        """A scorer of the current weights. Call it without gradients."""

    def set_knob(self, chosen: float | None) -> float:
        """Keep the knob's value that valid rows chose, unless the settings fix one. Returns the one kept."""
        raise NotImplementedError

    def restore(self, weights: dict[str, Tensor]) -> Self:
        self.load_state_dict(weights)
        return self.requires_grad_(False).eval()
