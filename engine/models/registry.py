"""Every model by name. Classes are named in text so that torch loads only when a model is needed."""

from dataclasses import dataclass
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from engine.errors import PalateError

if TYPE_CHECKING:
    from engine.models.base import Model
    from engine.models.config import Config


@dataclass(frozen=True)
class Entry:
    label: str
    summary: str
    model_path: str
    config_path: str
    seeded: bool = True  # Whether another seed gives other weights.

    @property
    def model(self) -> "type[Model[Any]]":
        return resolve_name(f"engine.models.{self.model_path}")

    @property
    def config(self) -> "type[Config]":
        return resolve_name(f"engine.models.{self.config_path}")


MODELS = {
    "schgn": Entry(
        "SCHGN",
        "A calorie-aware graph network with attention over ingredients",
        "schgn.model:Schgn",
        "schgn.config:SchgnConfig",
    ),
    "bcpmlp": Entry(
        "BC-PMLP",
        "A rating model's vectors, converted for ranking and fused with a predicted rating",
        "bcpmlp.model:BcPmlp",
        "bcpmlp.config:BcPmlpConfig",
    ),
    "ncf": Entry(
        "NCF",
        "Matrix factorisation beside a small neural network",
        "bcpmlp.ncf:Ncf",
        "bcpmlp.config:NcfConfig",
    ),
    "calhafr": Entry(
        "Cal-HAFR",
        "HAFR with calories as one more part of a recipe",
        "baselines.hafr:CalHafr",
        "baselines.hafr_config:CalHafrConfig",
    ),
    "hafr": Entry(
        "HAFR",
        "Attention over a recipe's ingredients and photo, without a graph",
        "baselines.hafr:Hafr",
        "baselines.hafr_config:HafrConfig",
    ),
    "pup": Entry(
        "PUP",
        "A graph network over diners, recipes, calorie levels and ingredients",
        "baselines.pup:Pup",
        "baselines.config:PupConfig",
    ),
    "fmvbpr": Entry(
        "FM-VBPR",
        "Matrix factorisation with ingredients and photos",
        "baselines.factorisation:FmVbpr",
        "baselines.config:FmVbprConfig",
    ),
    "vbpr": Entry(
        "VBPR",
        "Matrix factorisation with photos",
        "baselines.factorisation:Vbpr",
        "baselines.config:VbprConfig",
    ),
    "fm": Entry(
        "FM",
        "Matrix factorisation with ingredients",
        "baselines.factorisation:Fm",
        "baselines.config:FmConfig",
    ),
    "mfbpr": Entry(
        "MF-BPR",
        "Matrix factorisation, trained to rank",
        "baselines.factorisation:MfBpr",
        "baselines.config:BprConfig",
    ),
    "lda": Entry(
        "LDA",
        "A topic model of who chose what",
        "baselines.lda:Lda",
        "baselines.config:LdaConfig",
    ),
    "ease": Entry(
        "EASE",
        "A linear model of which items are chosen together",
        "baselines.ease:Ease",
        "baselines.config:EaseConfig",
        seeded=False,
    ),
    "popularity": Entry(
        "Popularity",
        "The most chosen items, the same for everyone",
        "baselines.popularity:Popularity",
        "baselines.config:PopularityConfig",
        seeded=False,
    ),
}


def entry(name: str) -> Entry:
    if name not in MODELS:
        raise PalateError(f"There is no model called {name!r}. Choose from {', '.join(MODELS)}.")
    return MODELS[name]
