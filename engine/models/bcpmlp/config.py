"""The settings of BC-PMLP, and of NCF on its own."""

from typing import Annotated, Any, ClassVar, Literal, Self, get_args

from pydantic import BeforeValidator, Field

from engine.data.dataset import Dataset
from engine.models.config import Abilities, GradientConfig, part_names

Part = Literal["transfer", "quadruple", "pmlp"]
PAPER_ALPHA = 0.9
PAPER_L2 = 0.0001
LISTWISE_SETTINGS = (
    "width",
    "tied",
    "held_back",
    "user_length",
    "activity_power",
    "user_weight",
    "negatives",
)
SOURCES = {"ncf": "NCF", "svdpp": "SVD++"}
SAMPLED_SETTINGS = ("test_share", "max_negatives")
SETTINGS_OF_PARTS = {
    ("pmlp",): ("alpha", "pmlp_epochs"),
    ("quadruple",): ("user_weight",),
    ("transfer", "pmlp"): ("source", "source_epochs", "source_l2"),  # Nothing else reads the source model.
}


class NcfConfig(GradientConfig):
    recipe_fields = ()

    width: int = Field(32, ge=1, description="The size of every embedding")
    negatives: int = Field(4, ge=1, description="Unseen items per row")
    l2: float = Field(0.001, ge=0, description="On the embeddings of each pair")
    epochs: int = Field(40, ge=1)
    learning_rate: float = Field(0.005, gt=0)
    patience: int = Field(3, ge=1)
    validate_every: int = Field(2, ge=1)


class BcPmlpConfig(GradientConfig):
    """The schedule without a prefix is the Bayesian Converter's."""

    recipe_fields = ()

    paper: ClassVar[dict[str, Any]] = {
        "alpha": PAPER_ALPHA,
        "objective": "sampled",
        "source_epochs": 100,
        "epochs": 200,
        "learning_rate": 0.001,
        "l2": PAPER_L2,
        "patience": 3,
        "validate_every": 4,
    }

    source: Literal["svdpp", "ncf"] = "svdpp"
    without: Annotated[tuple[Part, ...], BeforeValidator(part_names)] = ()
    alpha: float | None = Field(None, ge=0, le=1, description="Fusion α; chosen on valid rows when left out")

    factors: int = Field(32, ge=1, description="The size of the source model's vectors")
    source_epochs: int = Field(20, ge=1)
    source_l2: float = Field(15.0, ge=0, description="SVD++: against the squared error summed over ratings")

    objective: Literal["listwise", "sampled"] = Field(
        "listwise",
        description="listwise: a user is their history, and meets all negatives at once. "
        "sampled: a user has a vector, and quadruples are drawn one by one",
    )
    epochs: int = Field(30, ge=1)
    learning_rate: float = Field(0.008, gt=0)
    patience: int = Field(2, ge=1)
    validate_every: int = Field(5, ge=1)
    l2: float | None = Field(
        None,
        ge=0,
        description="Listwise: against the loss summed over rows, and chosen on valid rows when left out. "
        "Sampled: per quadruple",
    )
    width: int = Field(256, ge=1, description="Listwise: the size of BC's vectors, if above `factors`")
    tied: bool = Field(True, description="Listwise: an item has the same vector in a history as when scored")
    held_back: float = Field(0.25, gt=0, lt=1, description="Listwise: the share of a history to predict")
    user_length: float = Field(5.0, gt=0, description="Listwise: the limit on the length of a user's vector")
    activity_power: float = Field(0.4, ge=0, description="Listwise: a row weighs 1 / |N_u| to this power")
    user_weight: float = Field(0.5, ge=0, description="Listwise: the weight of the negative-user term")
    negatives: int = Field(4096, ge=1, description="Listwise: items drawn per step from a larger catalogue")
    test_share: float = Field(0.2, gt=0, lt=1, description="Sampled: `per` in Eq. 21")
    max_negatives: int = Field(2, ge=1, description="Sampled: the cap on Eq. 21")

    pmlp_epochs: int = Field(3, ge=1)

    @classmethod
    def stored(cls, model: str, settings: dict[str, Any]) -> Self:
        """Palate 0.1 had no setting `tied`, and two vectors for each item."""
        return super().stored(model, {"tied": False} | settings)

    @property
    def abilities(self) -> Abilities:
        knob = None if "pmlp" in self.without else "fusion α"
        meaning = "At 1 the score is the match with a diner's taste, and at 0 their expected rating."
        return Abilities(new_history=self.objective == "listwise", knob=knob, knob_meaning=meaning)

    @property
    def unused(self) -> dict[str, str]:
        others = SAMPLED_SETTINGS if self.objective == "listwise" else LISTWISE_SETTINGS
        unused = dict.fromkeys(others, f"with objective={self.objective}")
        if self.source == "ncf":
            unused["source_l2"] = "with the source ncf"
        for parts, names in SETTINGS_OF_PARTS.items():
            if set(parts) <= set(self.without):
                unused |= dict.fromkeys(names, f"without {' and '.join(parts)}")
        return unused

    def ablations(self, data: Dataset) -> dict[str, dict[str, Any]]:
        return {
            part: {"without": [*self.without, part]} for part in get_args(Part) if part not in self.without
        }

    def described(self, name: str, options: dict[str, Any]) -> str:
        """The source is part of the name, since data without ratings leave no choice of it."""
        others = {setting: value for setting, value in options.items() if setting != "source"}
        return super().described(name + f" from {SOURCES[self.source]}" * ("source" in options), others)

    def resolved(self, data: Dataset) -> Self:
        """SVD++ needs ratings."""
        if data.has_ratings or "source" in self.unused:
            return self
        return self.build("bcpmlp", self.model_dump() | {"source": "ncf"})
