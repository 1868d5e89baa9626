"""The settings of HAFR and Cal-HAFR."""

from typing import Any, ClassVar, Self

from pydantic import Field, field_validator

from engine.data.dataset import Dataset
from engine.models.schgn.config import Parts, SchgnConfig


class CalHafrConfig(SchgnConfig):
    """What makes the model comes first. The rest is tuned apart from SCHGN, where each is described."""

    paper: ClassVar[Any] = None

    without: Parts = ("graph",)
    alpha_ssl: float = 0.0
    user_ids: bool = True
    title_words: bool = False

    attention_width: int = Field(4, ge=1)
    prediction_width: int = Field(2, ge=1)
    epochs: int = Field(48, ge=1)
    learning_rate: float = Field(0.01, gt=0)
    validate_every: int = Field(4, ge=1)
    warm_up: float = Field(0.75, ge=0, lt=1)
    held_back: float = Field(0.9, gt=0, lt=1)
    pair_weight: float = Field(0.0, ge=0)
    user_balance: float = Field(0.0, ge=0, le=1)
    smoothing: float = Field(0.0, ge=0)
    agreement: float = Field(0.0, ge=0)
    id_dropout: float = Field(0.0, ge=0, lt=1)
    l2: float = Field(25.0, ge=0)
    attribute_l2: float = Field(150.0, ge=0)
    level_l2: float = Field(5000.0, ge=0)
    attention_l2: float = Field(10.0, ge=0)
    taste_scale: float = Field(12.0, gt=0)
    key_gain: float = Field(1.0, gt=0)

    @field_validator("alpha_ssl", "user_ids", "title_words")
    @classmethod
    def _fixed(cls, value: Any, info: Any) -> Any:
        if value != cls.model_fields[info.field_name].default:
            raise ValueError("only the model schgn lets this be set")
        return value

    def resolved(self, data: Dataset) -> Self:
        """Leaving out another part does not bring back those that this model never has."""
        without = {*self.without, *type(self).model_fields["without"].default}
        return SchgnConfig.resolved(self.model_copy(update={"without": tuple(sorted(without))}), data)


class HafrConfig(CalHafrConfig):
    without: Parts = ("calories", "graph")
