"""The checkpoints of one data set: finding those that fit it as it is now, and adding one."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from engine.errors import PalateError
from engine.store.checkpoints import MANIFEST, Checkpoint, inputs_of, store
from engine.store.datasets import CHECKPOINTS, StoredDataset
from engine.store.files import NewerFormatError, each_readable, lock_for, writing
from engine.store.fingerprints import digest
from engine.store.migration import open_dataset, upgraded
from engine.store.spec import Settings, Spec

if TYPE_CHECKING:
    from engine.evaluation.selection import Fit


@dataclass(frozen=True)
class CheckpointStore:
    """Each of `folders` is looked in, and the first is written to."""

    stored: StoredDataset
    folders: Sequence[Path]

    def checkpoints(self, problems: list[str] | None = None, model: str = "*") -> list[Checkpoint]:
        """One for each set of settings, the plainest first. Unreadable ones are named in `problems`."""
        found = each_readable(self._read, self._paths(model), problems)
        distinct: dict[Spec, Checkpoint] = {}
        copies = Counter(checkpoint.spec for checkpoint in found)

        def is_superseded(checkpoint: Checkpoint) -> bool:
            """Where a damaged checkpoint was trained again, the newer one counts."""
            return copies[checkpoint.spec] > 1 and checkpoint.folder != self._folder(checkpoint.spec)

        for checkpoint in sorted(found, key=lambda c: (is_superseded(c), len(c.options))):
            if self.stored.has(checkpoint.inputs):
                first = distinct.setdefault(checkpoint.spec, checkpoint)
                if first.options != checkpoint.options:
                    twin = replace(checkpoint, is_twin=True)
                    distinct[twin.spec] = twin
        return sorted(distinct.values(), key=lambda c: (len(c.options), c.has_earlier_defaults, c.label))

    def foreign(self, problems: list[str] | None = None) -> list[Checkpoint]:
        """Those that fit, of a model or with settings unknown here. Damaged ones are named in `problems`."""
        known = {checkpoint.folder for checkpoint in each_readable(self._read, self._paths())}
        found = each_readable(Checkpoint.described, [p for p in self._paths() if p not in known], problems)
        return [checkpoint for checkpoint in found if self.stored.has(checkpoint.inputs)]

    def find(self, spec: Spec) -> Checkpoint | None:
        """The one with exactly these settings."""
        if not spec.twin and self._folder(spec).exists():
            return self._read(self._folder(spec))
        return next((found for found in self.checkpoints(model=spec.model) if found.spec == spec), None)

    def find_by_options(self, model: str, options: Settings) -> Checkpoint | None:
        """One that was trained with these options and no others, whatever the defaults then were."""
        for found in self.checkpoints(model=model):
            named = all(_same(found.settings.get(name), value) for name, value in options.items())
            if named and found.options.keys() <= options.keys():
                return found
        return None

    def add(self, spec: Spec, fit: "Callable[[], Fit]", half: bool) -> Checkpoint:
        """Store what `fit` returns, unless a sound checkpoint with these settings exists."""
        if found := self._find_sound(spec):
            return found
        folder, inputs = self._folder(spec), inputs_of(spec, self.stored.fingerprints)
        # Held throughout, so that a second process asking for the same model waits and then finds it.
        with writing(folder), lock_for(folder):
            if found := self._find_sound(spec):
                return found
            fitted = fit()
            if not any(now.has(inputs) for now in each_readable(open_dataset, [self.stored.folder])):
                raise PalateError(
                    f"{self.stored.name} was deleted or imported again while this model trained. "
                    "Train it on the new data."
                )
            return store(folder, spec, inputs, fitted, half)

    def _find_sound(self, spec: Spec) -> Checkpoint | None:
        try:
            checkpoint = self.find(spec)
            return checkpoint if checkpoint and checkpoint.weights() else None
        except NewerFormatError:
            raise
        except PalateError:
            return None

    def _paths(self, model: str = "*") -> list[Path]:
        paths = (path for root in self.folders for path in root.glob(f"{CHECKPOINTS}/*/{model}-*/"))
        return sorted(path for path in paths if path.name[0] != ".")

    def _folder(self, spec: Spec) -> Path:
        inputs = inputs_of(spec, self.stored.fingerprints)
        return self.folders[0] / CHECKPOINTS / digest(*inputs.values()) / spec.key

    def _read(self, folder: Path) -> Checkpoint:
        with suppress(OSError):
            return _read_unchanged(folder, (folder / MANIFEST).stat().st_mtime_ns, self.stored)
        return Checkpoint.read(folder)


def _same(stored: object, given: object) -> bool:
    """A setting from the command line is text, unless today's model knows its type."""
    with suppress(TypeError, ValueError):
        return float(stored) == float(given)  # type: ignore[arg-type]
    return str(stored).lower() == str(given).lower()


@lru_cache(maxsize=512)
def _read_unchanged(folder: Path, modified: int, stored: StoredDataset) -> Checkpoint:
    return upgraded(Checkpoint.read(folder), stored)
