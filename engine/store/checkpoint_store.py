"""The checkpoints and results of one data set, as it is now."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from engine.data.dataset import Dataset
from engine.errors import PalateError
from engine.models.registry import entry
from engine.progress import Report
from engine.store.checkpoints import MANIFEST, Checkpoint, Spec, store
from engine.store.datasets import CHECKPOINTS, RESULTS, StoredDataset
from engine.store.files import NewerFormatError, each_readable, lock_for, writing
from engine.store.results import Results

if TYPE_CHECKING:
    import torch

    from engine.evaluation.selection import Fit


@dataclass(frozen=True)
class CheckpointStore:
    """Each of `folders` is looked in, and the first is written to."""

    stored: StoredDataset
    folders: Sequence[Path]

    def checkpoints(self, problems: list[str] | None = None) -> list[Checkpoint]:
        """One for each set of settings, the plainest first."""
        folders = [path for root in self._roots(CHECKPOINTS) for path in sorted(root.glob("[!.]*/"))]
        distinct: dict[str, Checkpoint] = {}
        found = each_readable(_read, folders, problems)
        for checkpoint in sorted(found, key=lambda each: each.folder.name != each.spec.key):
            distinct.setdefault(checkpoint.spec.key, checkpoint)
        return sorted(distinct.values(), key=lambda each: (len(each.spec.changes), each.spec.label))

    def find(self, spec: Spec) -> Checkpoint | None:
        """A folder bears the key of the release that wrote it, so failing that the settings are compared."""
        for root in self._roots(CHECKPOINTS):
            if (root / spec.key).exists():
                return _read(root / spec.key)
        folders = [path for root in self._roots(CHECKPOINTS) for path in sorted(root.glob(f"{spec.model}-*"))]
        for checkpoint in each_readable(_read, folders):
            config = checkpoint.spec.config.resolved(self.stored.load())
            if replace(checkpoint.spec, config=config).key == spec.key:
                return checkpoint
        return None

    def results(self, checkpoint: Checkpoint) -> Results:
        name = f"{checkpoint.folder.name}-{checkpoint.weights_digest}"
        return Results([root / name for root in self._roots(RESULTS)])

    def train(self, data: Dataset, spec: Spec, device: str, report: Report, half: bool) -> Checkpoint:
        """Train and store a checkpoint, unless a sound one with these settings exists."""
        from engine.models.devices import pick_device

        chosen, folder = pick_device(device), self.folders[0] / CHECKPOINTS / data.digest / spec.key
        # Held throughout, so that a second process asking for the same model waits and then finds it.
        with writing(folder), lock_for(folder):
            return self._find_sound(spec) or store(folder, spec, _fit(data, spec, chosen, report, half), half)

    def _find_sound(self, spec: Spec) -> Checkpoint | None:
        try:
            checkpoint = self.find(spec)
            return checkpoint if checkpoint and checkpoint.weights() else None
        except NewerFormatError:
            raise
        except PalateError:
            return None

    def _roots(self, kind: str) -> list[Path]:
        return [folder / kind / self.stored.digest for folder in self.folders]


def _fit(data: Dataset, spec: Spec, device: "torch.device", report: Report, half: bool) -> "Fit":
    from engine.evaluation.selection import fit

    try:
        return fit(entry(spec.model).model, spec.config, data, device, report, half)
    except RuntimeError as error:  # torch has no error of its own for the CPU's memory.
        if not re.search("allocate memory|out of memory|not enough memory", str(error)):
            raise
        raise PalateError(
            f"{spec.label} does not fit in the memory of the {device.type} device. "
            "Choose smaller settings, less data or another --device."
        ) from error


def _read(folder: Path) -> Checkpoint:
    with suppress(OSError):
        return _read_unchanged(folder, (folder / MANIFEST).stat().st_mtime_ns)
    return Checkpoint.read(folder)


@lru_cache(maxsize=512)
def _read_unchanged(folder: Path, modified: int) -> Checkpoint:
    return Checkpoint.read(folder)
