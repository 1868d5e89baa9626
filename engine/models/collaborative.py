"""Scorers of the models that know only who chose what."""

import math
from copy import copy
from functools import cached_property
from typing import Any, Self

import torch
from scipy.sparse import csr_array
from torch import Tensor

from engine.models.base import Model, Scorer
from engine.models.sparse import Rows

AVERAGED_USERS = 256


class CollaborativeScorer(Scorer):
    """Its parts are what the average user scores, and how this user differs."""

    def __init__(self, model: Model[Any]) -> None:
        self.data, self.device = model.data, model.device
        self.as_trained: Self | None = None  # In a copy with other histories, its original.

    @cached_property
    def average(self) -> Tensor:
        """[every item]: the mean score over evenly spaced users who have train rows."""
        if self.as_trained:
            return self.as_trained.average
        users = torch.tensor(self.data.activity.nonzero()[0], device=self.device)
        return self.score_all(users[:: math.ceil(len(users) / AVERAGED_USERS)]).mean(0)

    def parts(self, user: int) -> dict[str, Tensor]:
        scores = self.score_all(torch.tensor([user], device=self.device))[0]
        return {"popularity": self.average, "similar diners": scores - self.average}


class TasteScorer(CollaborativeScorer):
    """A dot product of vectors that were learned from who chose what."""

    def __init__(self, model: Model[Any], users: Tensor, items: Tensor) -> None:
        super().__init__(model)
        self.users, self.items = users, items

    def score_all(self, users: Tensor) -> Tensor:
        return self.users[users] @ self.items.T


class HistoryScorer(CollaborativeScorer):
    """A user is nothing but their row of `histories`."""

    def __init__(self, model: Model[Any], histories: Rows) -> None:
        super().__init__(model)
        self.histories = histories

    def with_histories(self, histories: csr_array) -> Self:
        other = copy(self)
        other.histories, other.as_trained = Rows(histories).to(self.device), self
        return other
