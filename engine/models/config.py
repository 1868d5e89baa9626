"""What every model's typed settings have in common. Free of torch, so that listing checkpoints is quick."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, Self, get_args

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from engine.data.dataset import Dataset
from engine.errors import PalateError

Preset = Literal["tuned", "paper"]
RecipeField = Literal["name", "calories", "ingredients", "image_features"]
RecipeFields = tuple[RecipeField, ...]


def part_names(value: Any) -> Any:
    """One part's name or several, in one spelling. Anything else is left for pydantic to refuse."""
    names = [value] if isinstance(value, str) else value
    return sorted(set(map(str, names))) if isinstance(names, Iterable) else value


@dataclass(frozen=True)
class Abilities:
    """What a model can do beyond scoring. Commands and pages ask this, and never look at its name.

    new_history: its scorer has `with_histories`.
    attention: it weighs a recipe's parts for each user, and can score an edited recipe.
    knob: the name of a number from 0 to 1 that needs no retraining; its scorer has `with_knob`.
    knob_meaning: what that number does, in a plain sentence.
    """

    new_history: bool = False
    attention: bool = False
    knob: str | None = None
    knob_meaning: str = ""


class Config(BaseModel):
    """Field defaults are the `tuned` preset; `paper` lists where the paper differs from them."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)
    paper: ClassVar[dict[str, Any] | None] = None
    recipe_fields: ClassVar[RecipeFields] = get_args(RecipeField)  # See `reads`.
    symbols: ClassVar[dict[str, str]] = {}  # What a label calls a setting, if not by its name.

    preset: Preset = "tuned"
    seed: int = Field(0, ge=0, lt=2**32)

    @classmethod
    def build(cls, model: str, settings: dict[str, Any]) -> Self:
        """The preset named in `settings`, with the other settings laid over it.

        Raises PalateError for an unknown setting, a wrong value, or a change that would have no effect.
        """
        config = cls._parsed(model, settings)
        effective = config.reset(*config.unused)
        for name, cause in config.unused.items():
            if getattr(config, name) != getattr(effective, name):
                raise PalateError(f"{name} has no effect on {model} {cause}. Leave it out.")
        return config

    @classmethod
    def stored(cls, model: str, settings: dict[str, Any]) -> Self:
        """The settings in a checkpoint's manifest, where those without effect return to the preset's.

        Override it to read retired or renamed ones.
        """
        config = cls._parsed(model, settings)
        return config.reset(*config.unused)

    @classmethod
    def _parsed(cls, model: str, settings: dict[str, Any]) -> Self:
        preset = cls.paper if settings.get("preset") == "paper" else {}
        if preset is None:
            raise PalateError(f"{model} has no paper preset. Leave the preset out.")
        try:
            return cls(**{**preset, **settings})
        except ValidationError as error:
            problem = error.errors()[0]
            name = problem["loc"][0] if problem["loc"] else "settings"
            if problem["type"] == "extra_forbidden":
                known = ", ".join(cls.model_fields)
                raise PalateError(f"{model} has no setting {name!r}. Its settings are {known}.") from None
            raise PalateError(
                f"{name} cannot be {problem['input']!r} for {model}. {problem['msg']}."
            ) from None

    def reset(self, *names: str) -> Self:
        """A copy in which the named settings have their preset's values."""
        preset = (self.paper or {}) if self.preset == "paper" else {}
        fields = type(self).model_fields
        return self.model_copy(update={name: preset.get(name, fields[name].default) for name in names})

    @property
    def unused(self) -> dict[str, str]:
        """Each setting that has no effect beside the others, with a cause like "with objective=sampled"."""
        return {}

    @property
    def abilities(self) -> Abilities:
        return Abilities()

    @property
    def reads(self) -> frozenset[RecipeField]:
        """The recipe fields that fitting and scoring read. A checkpoint outlasts a change to any other."""
        return frozenset(self.recipe_fields)

    def described(self, name: str, options: dict[str, Any]) -> str:
        """A label for the model of that name with these options, such as "EASE, l2 50"."""
        phrases = [name]
        for setting, value in options.items():
            text = " and ".join(map(str, value)) if isinstance(value, list) else str(value).removesuffix(".0")
            phrases.append(f"{self.symbols.get(setting, setting.replace('_', ' '))} {text}")
        return ", ".join(phrases)

    def resolved(self, data: Dataset) -> Self:
        """These settings as they apply to `data`, in one spelling, so equal models share a checkpoint."""
        return self

    def ablations(self, data: Dataset) -> dict[str, dict[str, Any]]:
        """Each part that is worth leaving out in turn, with the changes of settings that leave it out."""
        return {}

    def grid(self, data: Dataset) -> dict[str, tuple[Any, ...]]:
        """The settings that a sweep retrains in every combination, each with its values."""
        return {}


class GradientConfig(Config):
    """The schedule of a model that learns by gradient descent."""

    epochs: int = Field(60, ge=1)
    learning_rate: float = Field(0.01, gt=0)
    patience: int = Field(4, ge=1, description="Validations without a new best before training stops")
    validate_every: int = Field(1, ge=1, description="Epochs")
