"""The baselines' settings."""

from typing import ClassVar

from pydantic import Field

from engine.models.config import Abilities, Config, GradientConfig, RecipeFields


class PopularityConfig(Config):
    recipe_fields: ClassVar[RecipeFields] = ()

    @property
    def abilities(self) -> Abilities:
        return Abilities(new_history=True)


class EaseConfig(Config):
    recipe_fields: ClassVar[RecipeFields] = ()

    l2: float | None = Field(None, gt=0, description="λ; chosen on valid rows when left out")

    @property
    def abilities(self) -> Abilities:
        return Abilities(new_history=True)


class LdaConfig(Config):
    recipe_fields: ClassVar[RecipeFields] = ()

    topics: int = Field(15, ge=1)
    user_prior: float = Field(0.5, gt=0, le=1, description="The Dirichlet prior of a user's topics")
    item_prior: float = Field(0.5, gt=0, le=1, description="The Dirichlet prior of a topic's items")
    epochs: int = Field(10, ge=1)


class BprConfig(GradientConfig):
    """MF-BPR's, and what the other models with its objective start from."""

    recipe_fields: ClassVar[RecipeFields] = ()

    width: int = Field(64, ge=1, description="The size of every embedding")
    negatives: int = Field(4, ge=1, description="Unseen items per row")
    l2: float = Field(0.055, ge=0, description="On each row's vectors; scaled by how sparse the rows are")
    epochs: int = Field(48, ge=1)
    learning_rate: float = Field(0.01, gt=0)
    patience: int = Field(4, ge=1)
    validate_every: int = Field(4, ge=1)


class FmConfig(BprConfig):
    recipe_fields: ClassVar[RecipeFields] = ("ingredients",)

    ingredient_l2: float = Field(100.0, ge=0, description="Against the loss summed over rows")


class VbprConfig(BprConfig):
    recipe_fields: ClassVar[RecipeFields] = ("image_features",)

    image_l2: float = Field(100.0, ge=0, description="On the projection, against the loss summed over rows")


class FmVbprConfig(FmConfig, VbprConfig):
    recipe_fields: ClassVar[RecipeFields] = ("ingredients", "image_features")


class PupConfig(VbprConfig):
    recipe_fields: ClassVar[RecipeFields] = ("calories", "ingredients", "image_features")

    levels: int = Field(10, ge=1, le=1000)
    width: int = Field(64, ge=1, description="The size of the embeddings in the global branch")
    branch_width: int = Field(8, ge=1, description="Their size in the ingredient branch")
    branch_weight: float = Field(1.0, ge=0, description="The weight of that branch in the score")
    dropout: float = Field(0.3, ge=0, lt=1, description="On the nodes, after the convolution")
    l2: float = Field(0.04, ge=0, description="On each row's vectors; scaled by how sparse the rows are")
    patience: int = Field(3, ge=1)


class NgcfConfig(BprConfig):
    layers: int = Field(3, ge=1, le=16)
    dropout: float = Field(0.1, ge=0, lt=1, description="On each layer's messages")
    epochs: int = Field(30, ge=1)
    patience: int = Field(3, ge=1)
    validate_every: int = Field(3, ge=1)


class SelfCfConfig(GradientConfig):
    recipe_fields: ClassVar[RecipeFields] = ()

    width: int = Field(64, ge=1, description="The size of every embedding")
    layers: int = Field(2, ge=0, le=16)
    dropout: float = Field(0.1, ge=0, lt=1, description="On the embeddings that are predicted")
    epochs: int = Field(200, ge=1, description="Each is one step, over all rows")
    learning_rate: float = Field(0.1, gt=0)
    validate_every: int = Field(20, ge=1)


class DmfConfig(GradientConfig):
    recipe_fields: ClassVar[RecipeFields] = ()

    hidden: int = Field(128, ge=1, description="The size of each tower's first layer")
    width: int = Field(64, ge=1, description="The size of its second")
    negatives: int = Field(7, ge=1, description="Unseen items per row")
    epochs: int = Field(60, ge=1)
    learning_rate: float = Field(0.001, gt=0)
    validate_every: int = Field(5, ge=1)


class RecVaeConfig(GradientConfig):
    recipe_fields: ClassVar[RecipeFields] = ()

    hidden: int = Field(256, ge=1)
    latent: int = Field(128, ge=1)
    gamma: float = Field(0.003, ge=0, description="The weight of a user's KL term, for each of their rows")
    dropout: float = Field(0.5, ge=0, lt=1, description="On a history, while the encoder learns")
    epochs: int = Field(30, ge=1, description="Each is three passes for the encoder and one for the decoder")
    learning_rate: float = Field(0.002, gt=0)
    patience: int = Field(3, ge=1)
    validate_every: int = Field(3, ge=1)

    @property
    def abilities(self) -> Abilities:
        return Abilities(new_history=True)


class JovaConfig(GradientConfig):
    recipe_fields: ClassVar[RecipeFields] = ()

    hidden: int = Field(160, ge=1)
    latent: int = Field(80, ge=1)
    kl_weight: float = Field(0.01, ge=0, description="α")
    hinge_weight: float = Field(0.01, ge=0, description="β")
    margin: float = Field(0.15, ge=0, description="λ, of the hinge loss")
    dropout: float = Field(0.5, ge=0, lt=1, description="On each VAE's input")
    epochs: int = Field(80, ge=1)
    learning_rate: float = Field(0.005, gt=0)
    patience: int = Field(3, ge=1)
    validate_every: int = Field(5, ge=1)

    @property
    def unused(self) -> dict[str, str]:
        return {} if self.hinge_weight else {"margin": "with hinge_weight=0"}


class SvaeConfig(GradientConfig):
    recipe_fields: ClassVar[RecipeFields] = ()

    width: int = Field(64, ge=1, description="The size of an item's embedding")
    hidden: int = Field(128, ge=1, description="The size of the GRU's state, and of each hidden layer")
    latent: int = Field(64, ge=1)
    next_rows: int = Field(4, ge=1, le=100, description="How many rows each position predicts")
    window: int = Field(40, ge=1, le=1000, description="The most rows of a history that the GRU reads")
    kl_weight: float = Field(0.01, ge=0)
    epochs: int = Field(12, ge=1)
    learning_rate: float = Field(0.01, gt=0)
    patience: int = Field(3, ge=1)
