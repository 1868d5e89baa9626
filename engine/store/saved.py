"""Recommenders that are saved under a label and not trained. Each is one safetensors file."""

import json
import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import safe_open
from safetensors.numpy import load, save

from engine.errors import PalateError
from engine.evaluation.result import Arrays
from engine.store.datasets import RESULTS, SAVED, StoredDataset
from engine.store.files import as_manifest, each_readable, lock_for, reading, remove, staged, typed, writing
from engine.store.fingerprints import Fingerprints, chosen, digest

REMEDY = "Import or calibrate it again, with --replace."


@dataclass(frozen=True, eq=False)
class Saved:
    """`kind` says how to read `settings` and the arrays. `version` changes with either of them."""

    path: Path
    label: str
    kind: str
    settings: dict[str, Any]
    notes: list[str]
    inputs: Fingerprints
    version: str
    written: float = 0.0

    @classmethod
    def read(cls, path: Path) -> "Saved":
        with reading(path, REMEDY), safe_open(path, "numpy") as file:
            return typed(cls, file.metadata()["manifest"], path, path=path)

    def arrays(self) -> Arrays:
        with reading(self.path, REMEDY):
            arrays = load(self.path.read_bytes())
        if _version(self.settings, arrays) != self.version:
            raise PalateError(f"{self.path} is damaged, or was replaced just now. {REMEDY}")
        return arrays


@dataclass(frozen=True)
class SavedStore:
    """Those of one data set, in `folder`."""

    stored: StoredDataset
    folder: Path

    def all(self, problems: list[str] | None = None) -> list[Saved]:
        """Those that fit the data set as it is now, by label. Unreadable ones are named in `problems`."""
        current = {saved.label: saved for saved in self._fitting(problems)}
        return [current[label] for label in sorted(current)]

    def add(
        self,
        label: str,
        kind: str,
        settings: dict[str, Any],
        arrays: Arrays,
        notes: list[str],
        reads: Sequence[str],
        replace: bool,
    ) -> Saved:
        """reads: the names of the fingerprints that it depends on."""
        inputs = chosen(self.stored.fingerprints, reads)
        path = self.folder / SAVED / digest(*inputs.values()) / f"{digest(label)}.safetensors"
        arrays = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
        saved = Saved(path, label, kind, settings, notes, inputs, _version(settings, arrays), time.time())
        manifest = {name: value for name, value in asdict(saved).items() if name != "path"}
        with writing(path), lock_for(self.folder / SAVED):
            if not replace and any(other.label == label for other in self.all()):
                raise PalateError(
                    f"{self.stored.name} already has a recommender called {label!r}. "
                    "Choose another name, or replace it with --replace."
                )
            with staged(path) as partial:
                partial.write_bytes(save(arrays, {"manifest": as_manifest(manifest)}))
            self.keep_only([path])
        return saved

    def keep_only(self, paths: Sequence[Path]) -> None:
        """Remove the others that fit and have the label of one of these files."""
        names = {path.name for path in paths}
        for other in self._fitting():
            if other.path.name in names and other.path not in paths:
                remove(other.path)

    def remove(self, label: str) -> None:
        """With its results."""
        for path in [saved.path for saved in self._fitting() if saved.label == label]:
            with writing(path):
                for results in self.folder.glob(f"{RESULTS}/*/{path.stem}-*"):
                    remove(results)
                remove(path)

    def _fitting(self, problems: list[str] | None = None) -> list[Saved]:
        """The latest last. Two share a label if one was stranded when the other was saved, and fits again."""
        found = each_readable(Saved.read, self.folder.glob(f"{SAVED}/*/[!.]*.safetensors"), problems)
        return sorted((saved for saved in found if self.stored.has(saved.inputs)), key=lambda s: s.written)


def _version(settings: dict[str, Any], arrays: Arrays) -> str:
    return digest(json.dumps(settings, sort_keys=True), *(arrays[name].tobytes() for name in sorted(arrays)))
