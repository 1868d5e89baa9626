"""Every model by name. Classes are named in text so that torch loads only when a model is needed."""

import logging
import re
from dataclasses import dataclass
from importlib.metadata import entry_points
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, get_args

from engine.errors import PalateError

if TYPE_CHECKING:
    from engine.models.base import Model
    from engine.models.config import Config

ENTRY_POINT_GROUP = "palate.models"
NAME = re.compile(r"[a-z][a-z0-9_]{0,39}")  # It starts the name of each checkpoint's folder.


@dataclass(frozen=True)
class Entry:
    """A model as commands and pages know it.

    model_path, config_path: "module:Class", where a leading dot stands for this package. `register` gives
        the model's class itself. Without a config_path, the config is the one in `Model[...]`.
    seeded: whether another seed gives other weights.
    """

    label: str
    summary: str
    model_path: str | type
    config_path: str | None = None
    seeded: bool = True

    @property
    def model(self) -> "type[Model[Any]]":
        """The subclass of `Model`. Raises PalateError if it cannot be imported, or is none."""
        model: Any = self._load(self.model_path) if isinstance(self.model_path, str) else self.model_path
        if not (isinstance(model, type) and issubclass(model, self._load(".base:Model"))):
            raise PalateError(f"{self.label} is not a subclass of engine.models.base.Model.")
        if missing := ", ".join(sorted(vars(model)["__abstractmethods__"])):
            raise PalateError(f"The model {self.label} must define {missing}.")
        return model

    @property
    def config(self) -> "type[Config]":
        """The subclass of `Config` that holds its settings."""
        if self.config_path:
            return self._load(self.config_path)
        config = self._load(".config:Config")
        bases = (base for kind in self.model.__mro__ for base in vars(kind).get("__orig_bases__", ()))
        named = (argument for base in bases for argument in get_args(base) if isinstance(argument, type))
        return next((argument for argument in named if issubclass(argument, config)), config)

    def _load(self, path: str) -> Any:
        if path.startswith("."):
            return resolve_name(__package__ + path)
        try:
            return resolve_name(path)
        except Exception as error:  # Importing someone's module runs their code.
            raise PalateError(f"The model {self.label} cannot be loaded from {path}: {error!r}.") from error


MODELS = {
    "schgn": Entry(
        "SCHGN",
        "A calorie-aware graph network with attention over ingredients",
        ".schgn.model:Schgn",
        ".schgn.config:SchgnConfig",
    ),
    "bcpmlp": Entry(
        "BC-PMLP",
        "A rating model's vectors, converted for ranking and fused with a predicted rating",
        ".bcpmlp.model:BcPmlp",
        ".bcpmlp.config:BcPmlpConfig",
    ),
    "ncf": Entry(
        "NCF",
        "Matrix factorisation beside a small neural network",
        ".bcpmlp.ncf:Ncf",
        ".bcpmlp.config:NcfConfig",
    ),
    "calhafr": Entry(
        "Cal-HAFR",
        "HAFR with calories as one more part of a recipe",
        ".baselines.hafr:CalHafr",
        ".baselines.hafr_config:CalHafrConfig",
    ),
    "hafr": Entry(
        "HAFR",
        "Attention over a recipe's ingredients and photo, without a graph",
        ".baselines.hafr:Hafr",
        ".baselines.hafr_config:HafrConfig",
    ),
    "pup": Entry(
        "PUP",
        "A graph network over diners, recipes, calorie levels and ingredients",
        ".baselines.pup:Pup",
        ".baselines.config:PupConfig",
    ),
    "fmvbpr": Entry(
        "FM-VBPR",
        "Matrix factorisation with ingredients and photos",
        ".baselines.factorisation:FmVbpr",
        ".baselines.config:FmVbprConfig",
    ),
    "vbpr": Entry(
        "VBPR",
        "Matrix factorisation with photos",
        ".baselines.factorisation:Vbpr",
        ".baselines.config:VbprConfig",
    ),
    "fm": Entry(
        "FM",
        "Matrix factorisation with ingredients",
        ".baselines.factorisation:Fm",
        ".baselines.config:FmConfig",
    ),
    "mfbpr": Entry(
        "MF-BPR",
        "Matrix factorisation, trained to rank",
        ".baselines.factorisation:MfBpr",
        ".baselines.config:BprConfig",
    ),
    "lda": Entry(
        "LDA",
        "A topic model of who chose what",
        ".baselines.lda:Lda",
        ".baselines.config:LdaConfig",
    ),
    "ngcf": Entry(
        "NGCF",
        "A graph network over who chose what",
        ".baselines.graphs:Ngcf",
        ".baselines.config:NgcfConfig",
    ),
    "selfcf": Entry(
        "SelfCF",
        "A graph network that learns without negative examples",
        ".baselines.graphs:SelfCf",
        ".baselines.config:SelfCfConfig",
    ),
    "dmf": Entry(
        "DMF",
        "Two neural networks over the rows and columns of the ratings",
        ".baselines.dmf:Dmf",
        ".baselines.config:DmfConfig",
    ),
    "svae": Entry(
        "SVAE",
        "An autoencoder that reads each history in order of date",
        ".baselines.svae:Svae",
        ".baselines.config:SvaeConfig",
    ),
    "recvae": Entry(
        "RecVAE",
        "An autoencoder that fills in the rest of a history",
        ".baselines.recvae:RecVae",
        ".baselines.config:RecVaeConfig",
    ),
    "jova": Entry(
        "JoVA-H",
        "Two autoencoders, one over diners and one over items",
        ".baselines.jova:Jova",
        ".baselines.config:JovaConfig",
    ),
    "ease": Entry(
        "EASE",
        "A linear model of which items are chosen together",
        ".baselines.ease:Ease",
        ".baselines.config:EaseConfig",
        seeded=False,
    ),
    "popularity": Entry(
        "Popularity",
        "The most chosen items, the same for everyone",
        ".baselines.popularity:Popularity",
        ".baselines.config:PopularityConfig",
        seeded=False,
    ),
}
BUILT_IN = frozenset(MODELS)


def register(name: str, model: type, label: str | None = None, seeded: bool = True) -> None:
    """Make your own model known to this process. See docs/own-model.md.

    name: what `model=` takes: lower-case letters, digits and underscores. Registering it again replaces it.
    model: a subclass of `Model[YourConfig]`.
    label: its name in tables and charts; by default the class's.
    seeded: False if every seed gives the same weights, so that no seed spread is asked of it.

    Raises PalateError if the name is malformed or one of Palate's own, or the class is no complete Model.
    """
    _require_free(name)
    added = Entry(label or getattr(model, "__name__", repr(model)), "Your own model", model, seeded=seeded)
    added.model  # noqa: B018 (it checks the class)
    MODELS[name] = added


def entry(name: str) -> Entry:
    """The model of that name. Raises PalateError if there is none."""
    if not isinstance(name, str) or name not in MODELS:
        raise PalateError(f"There is no model called {name!r}. Choose from {', '.join(MODELS)}.")
    return MODELS[name]


def _require_free(name: str) -> None:
    if not isinstance(name, str) or not NAME.fullmatch(name):
        raise PalateError(
            f"A model cannot be called {name!r}. Use a lower-case letter, then at most 39 more, digits or _."
        )
    if name in BUILT_IN:
        raise PalateError(f"Palate has a model called {name!r} already. Choose another name.")


def _add_installed() -> None:
    """Those that packages declare as entry points. None is imported until it is used."""
    for point in entry_points(group=ENTRY_POINT_GROUP):
        try:
            _require_free(point.name)
            MODELS[point.name] = Entry(point.value.rpartition(":")[2], "Your own model", point.value)
        except PalateError as error:
            logging.getLogger(__name__).warning("The entry point %s is ignored. %s", point.value, error)


_add_installed()
