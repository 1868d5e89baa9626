"""SCHGN's settings."""

from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import BeforeValidator, Field

from engine.data.dataset import Dataset
from engine.data.levels import Binning
from engine.models.config import Abilities, GradientConfig

Part = Literal["calories", "ssl", "images", "graph"]


def _part_names(value: Any) -> Any:
    names = [value] if isinstance(value, str) else value
    return sorted({"ssl" if name == "self-supervision" else name for name in names})


Parts = Annotated[tuple[Part, ...], BeforeValidator(_part_names)]


class SchgnConfig(GradientConfig):
    paper: ClassVar[dict[str, Any]] = {
        "binning": "uniform",
        "alpha_ssl": 0.008,
        "attention_width": 64,
        "prediction_width": 64,
        "title_words": False,
        "user_ids": True,
        "history_power": 1.0,
        "history_scale": 1.0,
        "objective": "pairwise",
        "epochs": 30,
        "learning_rate": 0.0005,
        "patience": 10,
        "validate_every": 3,
    }

    levels: int = Field(10, ge=1, le=1000)
    binning: Binning = "equal-frequency"
    alpha_ssl: float = Field(0.1, ge=0, description="The weight of the self-supervised loss (Eq. 13)")
    without: Parts = ()

    width: int = Field(64, ge=2, multiple_of=2, description="d, the size of every embedding")
    attention_width: int = Field(8, ge=1, description="Hidden units in Eq. 8 and 10")
    prediction_width: int = Field(4, ge=1, description="Hidden units in Eq. 12")
    title_words: bool = Field(True, description="Words of a recipe's name are neighbours of its node")
    user_ids: bool = Field(False, description="An embedding per user; without, a user is their history")
    history_power: float = Field(
        0.5, ge=0, description="A user's messages are divided by |N_u| to this power"
    )
    history_scale: float = Field(0.25, gt=0, description="They are then multiplied by this")

    objective: Literal["listwise", "pairwise"] = "listwise"
    epochs: int = Field(80, ge=1)
    learning_rate: float = Field(0.005, gt=0)
    patience: int = Field(2, ge=1)
    validate_every: int = Field(10, ge=1)
    batch_size: int = Field(512, ge=1, description="Pairwise: rows per step")

    # The rest belong to the listwise objective.
    warm_up: float = Field(0.625, ge=0, lt=1, description="The share of the epochs with even attention")
    negatives: int = Field(640, ge=1, description="Items that a step's users are all scored against")
    held_back: float = Field(0.55, gt=0, lt=1, description="The share of a history that is predicted")
    pair_weight: float = Field(0.5, ge=0, description="The weight of Eq. 16's loss, beside the softmax")
    user_balance: float = Field(
        0.33, ge=0, le=1, description="In the softmax, 0 counts every row alike and 1 every user"
    )
    smoothing: float = Field(0.7, ge=0, description="Rows added to each recipe's popularity, in mean counts")
    agreement: float = Field(0.3, ge=0, description="Draws Eq. 8 to the ingredients that a user favours")

    id_dropout: float = Field(0.22, ge=0, lt=1, description="The chance that a recipe loses its id")
    attribute_dropout: float = Field(0.2, ge=0, lt=1, description="That an attribute sends no message")
    l2: float = Field(20.0, ge=0, description="On id embeddings, against the loss summed over rows")
    attribute_l2: float = Field(32.0, ge=0, description="The same on ingredients and photos")
    level_l2: float = Field(200.0, ge=0, description="The same on calorie levels")
    word_l2: float = Field(12.0, ge=0, description="The same on title words")
    weight_l2: float = Field(20000.0, ge=0, description="On how far Eq. 5 and 12's layers move")
    attention_l2: float = Field(0.5, ge=0, description="On how far Eq. 8 and 10's layers move")

    message_gain: float = Field(3.0, gt=0, description="W of Eq. 5 starts as this times the identity")
    taste_scale: float = Field(5.7, gt=0, description="Eq. 12 starts as this times a dot product")
    key_gain: float = Field(12.0, gt=0, description="Scales the start of the attention's keys")

    @property
    def abilities(self) -> Abilities:
        return Abilities(new_history=not self.user_ids, attention=True)

    def resolved(self, data: Dataset) -> Self:
        """`--without ssl` is spelt α = 0, and settings that cannot matter return to their defaults."""
        update: dict[str, Any] = {"without": tuple(part for part in self.without if part != "ssl")}
        if "ssl" in self.without:
            update["alpha_ssl"] = 0.0
        if "graph" in self.without:
            update["user_ids"] = True  # No history reaches a user then.
        if "calories" in self.without:
            update["levels"] = type(self).model_fields["levels"].default
        return self.model_copy(update=update)
