"""A checkpoint on disk: weights in safetensors, and everything else about them in JSON."""

import hashlib
import json
from dataclasses import asdict, dataclass, field
from itertools import starmap
from pathlib import Path
from typing import TYPE_CHECKING, Any

from engine.data.dataset import Dataset
from engine.errors import PalateError
from engine.models.config import Abilities, Config
from engine.models.registry import entry
from engine.progress import CurvePoint
from engine.store.files import read_manifest, reading, staged, write_manifest

if TYPE_CHECKING:
    from engine.evaluation.selection import Fit
    from engine.models.base import Model

MANIFEST = "checkpoint.json"
WEIGHTS = "weights.safetensors"
REMEDY = "Train it again with the same settings."
SOURCES = {"ncf": "NCF", "svdpp": "SVD++"}


@dataclass(frozen=True)
class Spec:
    """A model with its full settings: what to train, or which checkpoint to look for."""

    model: str
    config: Config

    @classmethod
    def of(cls, data: Dataset, model: str, **settings: Any) -> "Spec":
        return cls(model, entry(model).config.build(model, settings).resolved(data))

    def varied(self, data: Dataset, **changes: Any) -> "Spec":
        return Spec.of(data, self.model, **{**self.config.model_dump(), **changes})

    @property
    def key(self) -> str:
        settings = json.dumps(self.config.model_dump(mode="json"), sort_keys=True)
        return f"{self.model}-{hashlib.sha256(settings.encode()).hexdigest()[:12]}"

    @property
    def changes(self) -> dict[str, Any]:
        """The settings that differ from the preset's, and the preset unless it is the default."""
        preset = type(self.config).build(self.model, {"preset": self.config.preset}).model_dump()
        preset["preset"] = "tuned"
        return {name: value for name, value in self.config.model_dump().items() if value != preset[name]}

    @property
    def label(self) -> str:
        """Such as "SCHGN tuned", "BC-PMLP tuned from NCF" or "SCHGN paper, levels 5, α 0.1"."""
        changes = {name: value for name, value in self.changes.items() if name != "preset"}
        preset = f" {self.config.preset}" if self.config.paper is not None else ""
        # Part of the name, since data without ratings leave no choice of it.
        source = f" from {SOURCES[changes.pop('source')]}" if "source" in changes else ""
        return ", ".join([entry(self.model).label + preset + source, *starmap(_phrase, changes.items())])


@dataclass(frozen=True, eq=False)
class Checkpoint:
    """A trained model, known without loading its weights. See `Fit` for `decisions` and the valid rows."""

    folder: Path
    spec: Spec
    weights_digest: str
    device: str
    seconds: float
    curve: list[CurvePoint]
    decisions: dict[str, float]
    valid: dict[str, float]
    notes: list[str]
    valid_by_alpha: dict[str, list[float]] = field(default_factory=dict)

    @property
    def key(self) -> str:
        """Its lasting identity, as links hold it: given once, and never worked out again."""
        return self.folder.name

    @property
    def abilities(self) -> Abilities:
        return self.spec.config.abilities

    @classmethod
    def read(cls, folder: Path) -> "Checkpoint":
        with reading(folder / MANIFEST, REMEDY) as path:
            manifest = read_manifest(path)
            model, settings = manifest.pop("model"), manifest.pop("settings")
            try:
                # A setting added since then takes its preset's value.
                spec = Spec(model, entry(model).config.stored(model, settings))
            except PalateError as error:
                cause = str(error).partition(". ")[0]
                raise PalateError(
                    f"{path} is damaged, or from another release of Palate ({cause}). "
                    "Upgrade, or train it again."
                ) from None
            curve = [CurvePoint(**point) for point in manifest.pop("curve")]
            return cls(folder, spec, curve=curve, **manifest)

    def weights(self) -> bytes:
        with reading(self.folder / WEIGHTS, REMEDY) as path:
            content = path.read_bytes()
        if _digest(content) != self.weights_digest:
            raise PalateError(f"{path} is damaged (its checksum has changed). {REMEDY}")
        return content

    def load(self, data: Dataset) -> "Model[Any]":
        """The model, on the CPU."""
        from safetensors.torch import load

        model = entry(self.spec.model).model(data, self.spec.config)
        with reading(self.folder / WEIGHTS, REMEDY):
            return model.restore(load(self.weights()))


def store(folder: Path, spec: Spec, fit: "Fit", half: bool) -> Checkpoint:
    from safetensors.torch import save

    state = {name: tensor.cpu().contiguous() for name, tensor in fit.model.state_dict().items()}
    weights = save({name: t.half() if half and t.is_floating_point() else t for name, t in state.items()})
    manifest = {
        "model": spec.model,
        "settings": spec.config.model_dump(mode="json"),
        "weights_digest": _digest(weights),
        "device": fit.model.device.type,
        "seconds": fit.seconds,
        "curve": [asdict(point) for point in fit.curve],
        "decisions": fit.decisions,
        "valid": fit.valid,
        "valid_by_alpha": fit.valid_by_alpha,
        "notes": fit.model.notes,
    }
    with staged(folder) as partial:
        partial.mkdir()
        (partial / WEIGHTS).write_bytes(weights)
        write_manifest(partial / MANIFEST, manifest)
    return Checkpoint.read(folder)


def _phrase(setting: str, value: object) -> str:
    written = " and ".join(value) if isinstance(value, tuple) else str(value).removesuffix(".0")
    return f"{'α' if setting == 'alpha_ssl' else setting.replace('_', ' ')} {written}"


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]
