"""SCHGN's settings."""

from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import BeforeValidator, Field

from engine.data.dataset import Dataset
from engine.data.levels import Binning
from engine.models.config import Abilities, GradientConfig, RecipeField, part_names

Part = Literal["calories", "ssl", "images", "graph"]

LEVELS = (2, 5, 10, 20, 50, 100)
SSL_WEIGHTS = (0.0, 0.008, 0.1, 0.3, 1.0)
LISTWISE = (
    *("sharpness", "negatives", "held_back", "user_balance", "id_dropout"),
    *("l2", "attribute_l2", "level_l2", "word_l2"),
)
PAIRWISE = ("batch_size", "embedding_decay")
LAYER_SIZES = ("attention_width", "prediction_width")
OF_HISTORIES = ("history_power", "history_scale", "sharpness", "held_back")
OF_LEVELS = ("levels", "binning", "level_l2")


def _part_names(value: Any) -> Any:
    if isinstance(names := part_names(value), list):
        return part_names("ssl" if name == "self-supervision" else name for name in names)
    return value


Parts = Annotated[tuple[Part, ...], BeforeValidator(_part_names)]


class SchgnConfig(GradientConfig):
    """The objective decides the layers: `listwise` trains the additive network, and `pairwise` the paper's.

    `retired` marks a checkpoint from Palate 0.1, whose listwise training of the paper's layers is gone.
    """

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
        "learning_rate": 0.0005,
        "patience": 10,
        "validate_every": 3,
    }
    symbols: ClassVar[dict[str, str]] = {"alpha_ssl": "α"}
    retired_schedule: ClassVar[dict[str, float]] = {
        "epochs": 80,
        "learning_rate": 0.005,
        "patience": 2,
        "validate_every": 10,
    }

    levels: int = Field(
        10,
        ge=1,
        le=1000,
        title="Calorie levels",
        description="Into how many bands of kcal the model sorts the recipes",
    )
    binning: Binning = "equal-frequency"
    alpha_ssl: float = Field(
        0.1,
        ge=0,
        title="Self-supervised α",
        description="How much weight training gives to guessing a recipe's hidden ingredients (Eq. 13)",
    )
    without: Parts = ()

    width: int = Field(64, ge=2, multiple_of=2, description="d, the size of every embedding")
    title_words: bool = Field(True, description="Words of a recipe's name are neighbours of its node")
    user_ids: bool = Field(False, description="An embedding per user; without, a user is their history")
    history_power: float = Field(
        0.5, ge=0, description="A user's messages are divided by |N_u| to this power"
    )
    history_scale: float = Field(0.25, gt=0, description="They are then multiplied by this")

    objective: Literal["listwise", "pairwise", "retired"] = "listwise"
    epochs: int | None = Field(None, ge=1, description="Unset, it follows the data's size")  # type: ignore[assignment]
    learning_rate: float = Field(0.01, gt=0)
    patience: int = Field(3, ge=1)
    validate_every: int = Field(3, ge=1)

    # The listwise objective's own.
    sharpness: float = Field(1.0, gt=0, description="Ingredient attention is softmax(this × evidence)")
    negatives: int = Field(1024, ge=1, description="Recipes drawn each step to stand for the catalogue")
    held_back: float = Field(0.5, gt=0, lt=1, description="The share of a history that is predicted")
    user_balance: float = Field(0.33, ge=0, le=1, description="0 counts every row alike, and 1 every user")
    id_dropout: float = Field(0.2, ge=0, lt=1, description="The chance that a recipe loses its id in a step")
    l2: float = Field(16.0, ge=0, description="On id embeddings, against the loss summed over rows")
    attribute_l2: float = Field(32.0, ge=0, description="The same on ingredients and photos")
    level_l2: float = Field(200.0, ge=0, description="The same on calorie levels")
    word_l2: float = Field(12.0, ge=0, description="The same on title words")

    # The pairwise objective's own.
    attention_width: int = Field(8, ge=1, description="Hidden units in Eq. 8 and 10")
    prediction_width: int = Field(4, ge=1, description="Hidden units in Eq. 12")
    batch_size: int = Field(512, ge=1, description="Rows per step")
    embedding_decay: float = Field(0.01, ge=0, description="Against the loss summed over a batch")

    @classmethod
    def stored(cls, model: str, settings: dict[str, Any]) -> Self:
        if "agreement" in settings:  # Only Palate 0.1 wrote it.
            retired = settings["objective"] == "listwise"
            settings = {
                name: value
                for name, value in settings.items()
                if name in cls.model_fields and not (retired and cls.retired_schedule.get(name) == value)
            }
            settings["objective"] = "retired" if retired else "pairwise"
        return super().stored(model, settings)

    @property
    def unused(self) -> dict[str, str]:
        others = {"listwise": PAIRWISE + LAYER_SIZES, "pairwise": LISTWISE, "retired": LISTWISE + PAIRWISE}
        unused = dict.fromkeys(others[self.objective], f"with objective={self.objective}")
        without = (*self.without, *type(self).model_fields["without"].default)
        if "graph" in without:  # No history reaches a user then.
            unused |= dict.fromkeys(OF_HISTORIES, "without the graph")
        if "calories" in without:
            unused |= dict.fromkeys(OF_LEVELS, "without calories")
        if "ssl" in self.without and self.alpha_ssl:
            unused["alpha_ssl"] = "without self-supervision"
        return unused | ({} if self.title_words else {"word_l2": "without title words"})

    @property
    def abilities(self) -> Abilities:
        return Abilities(new_history=not self.user_ids, attention=True)

    @property
    def reads(self) -> frozenset[RecipeField]:
        fields: dict[RecipeField, bool] = {
            "ingredients": True,
            "name": self.title_words,
            "calories": "calories" not in self.without,
            "image_features": "images" not in self.without,
        }
        return frozenset(field for field, read in fields.items() if read)

    def resolved(self, data: Dataset) -> Self:
        """`--without ssl` is spelt α = 0, and without the graph a user needs an id."""
        config = self.model_copy(update={"without": tuple(part for part in self.without if part != "ssl")})
        if "ssl" in self.without:
            config = config.model_copy(update={"alpha_ssl": 0.0})
        if "graph" in self.without:
            config = config.model_copy(update={"user_ids": True})
        return config

    def ablations(self, data: Dataset) -> dict[str, dict[str, Any]]:
        has = {"calories": data.has_calories and "calories" not in self.without, "ssl": self.alpha_ssl > 0}
        changes: dict[str, dict[str, Any]] = {
            "calories": {"without": [*self.without, "calories"]},
            "ssl": {"alpha_ssl": 0.0},
        }
        return {part: changes[part] for part, present in has.items() if present}

    def grid(self, data: Dataset) -> dict[str, tuple[Any, ...]]:
        uses_calories = data.has_calories and "calories" not in self.without
        return {"levels": LEVELS if uses_calories else (self.levels,), "alpha_ssl": SSL_WEIGHTS}
