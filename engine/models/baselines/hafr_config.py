"""The settings of HAFR and Cal-HAFR."""

from typing import Any, ClassVar, Literal, Self

from pydantic import Field, field_validator

from engine.data.dataset import Dataset
from engine.models.schgn.config import Parts, SchgnConfig


class CalHafrConfig(SchgnConfig):
    """What makes the model comes first. The rest is tuned apart from SCHGN, where each is described."""

    paper: ClassVar[Any] = None
    retired_schedule: ClassVar[dict[str, float]] = {
        "epochs": 48,
        "learning_rate": 0.01,
        "patience": 2,
        "validate_every": 4,
    }

    objective: Literal["pairwise", "retired"] = "pairwise"
    without: Parts = ("graph",)
    alpha_ssl: float = 0.0
    user_ids: bool = True
    title_words: bool = False

    width: int = Field(32, ge=2, multiple_of=2)
    attention_width: int = Field(4, ge=1)
    prediction_width: int = Field(2, ge=1)
    learning_rate: float = Field(0.005, gt=0)
    patience: int = Field(3, ge=1)
    validate_every: int = Field(2, ge=1)
    batch_size: int = Field(2048, ge=1)
    embedding_decay: float = Field(0.05, ge=0)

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

    def ablations(self, data: Dataset) -> dict[str, dict[str, Any]]:
        return {}

    def grid(self, data: Dataset) -> dict[str, tuple[Any, ...]]:
        return {}


class HafrConfig(CalHafrConfig):
    without: Parts = ("calories", "graph")
