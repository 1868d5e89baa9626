"""What a model with `Abilities.attention` can say about one recipe, as it is or as edited."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from torch import Tensor

from engine.data.dataset import Dataset, row_of
from engine.data.levels import CalorieLevels
from engine.models.base import Scorer

COMPONENTS = ("ingredients", "recipe", "image", "calories")


@dataclass(frozen=True)
class Variant:
    """A catalogue recipe as it is, or as a what-if has changed it. NaN calories are blank."""

    item: int
    ingredients: tuple[int, ...]
    calories: float

    @classmethod
    def of(cls, data: Dataset, item: int) -> "Variant":
        return cls(item, tuple(row_of(data.ingredients, item).tolist()), float(data.calories[item]))


class Reading(NamedTuple):
    """What the model made of one variant for one user.

    parts: as `Scorer.parts`, so they add up to the score.
    components: the attention on each of the COMPONENTS that the recipe has. It sums to 1.
    ingredients: the attention on each ingredient, in the variant's order. It sums to 1.
    """

    parts: dict[str, float]
    components: dict[str, float]
    ingredients: np.ndarray

    @property
    def score(self) -> float:
        return sum(self.parts.values())


class AttentiveScorer(Scorer):
    """levels: the calorie levels that it reads, or None if it reads no calories."""

    levels: CalorieLevels | None

    @abstractmethod
    def read(self, row: int, variants: Sequence[Variant]) -> list[Reading]:
        """Each variant, for the user in this row of the scorer. An edit leaves the user as they are."""

    @abstractmethod
    def component_attention(self, users: Tensor, items: Tensor) -> dict[str, Tensor]:
        """[users], [users, n] -> the attention [users, n] on each of the COMPONENTS that the model has."""

    @abstractmethod
    def predict_masked(self, ingredients: Sequence[int]) -> Tensor:
        """How well each ingredient of the vocabulary would go with these.

        Raises PalateError if the model was trained without self-supervision.
        """
