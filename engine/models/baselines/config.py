"""The baselines' settings."""

from typing import Any, ClassVar, Literal, Self

from pydantic import Field

from engine.data.dataset import Dataset
from engine.models.config import Config, GradientConfig
from engine.models.schgn.config import SchgnConfig


class EaseConfig(Config):
    l2: float | None = Field(None, gt=0, description="λ; chosen on valid rows when left out")


class LdaConfig(Config):
    topics: int = Field(20, ge=1)
    user_prior: float = Field(0.5, gt=0, le=1, description="The Dirichlet prior of a user's topics")
    item_prior: float = Field(0.5, gt=0, le=1, description="The Dirichlet prior of a topic's items")
    epochs: int = Field(10, ge=1)
    decay: float = 0.5
    inner: int = 30
    offset: float = 1
    parts: int = 8


class BprConfig(GradientConfig):
    """MF-BPR's, and what the other models with its objective start from."""

    width: int = Field(64, ge=1, description="The size of every embedding")
    negatives: int = Field(4, ge=1, description="Unseen items per row")
    l2: float = Field(0.02, ge=0, description="On the vectors of each row")
    table_l2: float = Field(0.0, ge=0, description="On id embeddings, against the loss summed over rows")
    epochs: int = Field(60, ge=1)
    learning_rate: float = Field(0.01, gt=0)
    patience: int = Field(5, ge=1)
    validate_every: int = Field(4, ge=1)
    averaging: float = 0.98
    negative_power: float = 0.75


class ContentConfig(BprConfig):
    ingredient_l2: float = Field(10.0, ge=0, description="The same on ingredients")
    image_l2: float = Field(10.0, ge=0, description="The same on the image projection")
    power: float = 0.5


class PupConfig(ContentConfig):
    levels: int = Field(10, ge=1, le=1000)
    branch_width: int = Field(8, ge=1, description="The size of the embeddings in the ingredient branch")
    branch_weight: float = Field(1.0, ge=0, description="The weight of that branch in the score")
    l2: float = 0.01
    dropout: float = Field(0.1, ge=0, lt=1)


class CalHafrConfig(SchgnConfig):
    paper: ClassVar[dict[str, Any] | None] = None  # type: ignore[assignment]

    without: Any = ("graph",)
    alpha_ssl: float = Field(0.0, ge=0, le=0)
    user_ids: Literal[True] = True
    title_words: Literal[False] = False
    id_dropout: float = 0.0
    negatives: int = 128
    taste_scale: float = 6.0
    weight_l2: float = 10000.0

    def resolved(self, data: Dataset) -> Self:
        """Leaving out another part does not bring back those that this model never has."""
        without = {*self.without, *type(self).model_fields["without"].default}
        return SchgnConfig.resolved(self.model_copy(update={"without": tuple(sorted(without))}), data)


class HafrConfig(CalHafrConfig):
    without: Any = ("calories", "graph")
