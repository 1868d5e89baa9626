"""A checkpoint on disk: weights in safetensors, and everything else about them in JSON."""

import hashlib
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from engine.data.dataset import Dataset
from engine.errors import PalateError
from engine.models.config import Abilities
from engine.models.registry import MODELS, entry
from engine.progress import CurvePoint
from engine.store.files import as_manifest, read_typed, reading, staged
from engine.store.fingerprints import IDS, TRAINING, Fingerprints, chosen, of_field
from engine.store.spec import Settings, Spec

if TYPE_CHECKING:
    from engine.evaluation.selection import Fit
    from engine.models.base import Model

MANIFEST = "checkpoint.json"
WEIGHTS = "weights.safetensors"
REMEDY = "Train it again with the same settings."


@dataclass(frozen=True, eq=False)
class Checkpoint:
    """A trained model, known without loading its weights. See `Fit` for `decisions` and the valid rows.

    settings: all of them, as its release wrote them. options: those that were not that release's defaults.
    inputs: the fingerprints of all that its fitting read. Format 1 has neither `options` nor `inputs`.
    is_twin: it differs from a plainer checkpoint only in settings that this release no longer has.
    """

    folder: Path
    model: str
    settings: Settings
    weights_digest: str
    device: str
    seconds: float
    curve: list[CurvePoint]
    decisions: dict[str, float]
    valid: dict[str, float]
    notes: list[str]
    valid_by_alpha: dict[str, list[float]] = field(default_factory=dict)
    options: Settings = field(default_factory=dict)
    inputs: Fingerprints = field(default_factory=dict)
    is_twin: bool = False

    @classmethod
    def described(cls, folder: Path) -> "Checkpoint":
        """As its manifest has it. Its model and settings may be unknown here."""
        return read_typed(cls, folder / MANIFEST, REMEDY, folder=folder)

    @classmethod
    def read(cls, folder: Path) -> "Checkpoint":
        checkpoint = cls.described(folder)
        if checkpoint.model not in MODELS:
            raise PalateError(
                f"{folder / MANIFEST} is a checkpoint of {checkpoint.model!r}, a model unknown here. "
                "Install or register it, or upgrade Palate."
            )
        try:
            with reading(folder / MANIFEST, REMEDY):
                _ = checkpoint.label
        except PalateError as error:
            cause = str(error).partition(". ")[0]
            raise PalateError(
                f"{folder / MANIFEST} is damaged, or from another release of Palate ({cause}). "
                "Upgrade, or train it again."
            ) from None
        return checkpoint

    def manifest(self) -> str:
        return as_manifest({k: v for k, v in asdict(self).items() if k not in ("folder", "is_twin")})

    @property
    def key(self) -> str:
        """Its lasting identity, as links hold it: given once, and never worked out again."""
        return self.folder.name

    @cached_property
    def spec(self) -> Spec:
        """Its settings as this release understands them."""
        config = entry(self.model).config.stored(self.model, self.settings)
        return Spec(self.model, config, self.key * self.is_twin)

    @property
    def abilities(self) -> Abilities:
        return self.spec.config.abilities

    @cached_property
    def has_earlier_defaults(self) -> bool:
        """Whether its options would train another model today."""
        try:
            today = entry(self.model).config.build(self.model, self.options)
        except PalateError:
            return True
        return today != self.spec.config

    @cached_property
    def label(self) -> str:
        return self.spec.label_with(self.options) + ", earlier defaults" * self.has_earlier_defaults

    def weights(self) -> bytes:
        with reading(self.folder / WEIGHTS, REMEDY) as path:
            content = path.read_bytes()
        if _digest(content) != self.weights_digest:
            raise PalateError(f"{path} is damaged (its checksum has changed). {REMEDY}")
        return content

    def load(self, data: Dataset) -> "Model[Any]":
        """The model, on the CPU."""
        from safetensors.torch import load

        model = entry(self.model).model(data, self.spec.config)
        with reading(self.folder / WEIGHTS, REMEDY):
            return model.restore(load(self.weights()))


def inputs_of(spec: Spec, fingerprints: Fingerprints) -> Fingerprints:
    return chosen(fingerprints, [IDS, TRAINING, *map(of_field, spec.config.reads)])


def store(folder: Path, spec: Spec, inputs: Fingerprints, fit: "Fit", half: bool) -> Checkpoint:
    from safetensors.torch import save

    state = {name: tensor.cpu().contiguous() for name, tensor in fit.model.state_dict().items()}
    weights = save({name: t.half() if half and t.is_floating_point() else t for name, t in state.items()})
    checkpoint = Checkpoint(
        folder,
        spec.model,
        spec.settings,
        _digest(weights),
        fit.model.device.type,
        fit.seconds,
        fit.curve,
        fit.decisions,
        fit.valid,
        fit.model.notes,
        fit.valid_by_alpha,
        spec.changes,
        inputs,
    )
    with staged(folder) as partial:
        partial.mkdir()
        (partial / WEIGHTS).write_bytes(weights)
        (partial / MANIFEST).write_text(checkpoint.manifest())
    return Checkpoint.read(folder)


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]
