"""Computed arrays, kept so that each is worked out once. Any of them may be deleted."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from engine.errors import PalateError
from engine.evaluation.fusion import Arrays
from engine.store.files import FORMAT, reading, staged


@dataclass(frozen=True)
class Results:
    """The results of one set of weights, looked for in each of `folders` and written to the first."""

    folders: Sequence[Path]

    def has(self, name: str) -> bool:
        return any(path.exists() for path in self._paths(name))

    def get(self, name: str, compute: Callable[[], Arrays], only: Sequence[str] | None = None) -> Arrays:
        """only: the arrays to read of a stored result. One that had to be computed comes back whole."""
        for path in self._paths(name):
            # A damaged result is computed again, like a missing one.
            with suppress(PalateError), reading(path, ""), np.load(path) as stored:
                return {key: stored[key] for key in only or stored}
        arrays = compute()
        # A full or read-only disk costs the next caller time, and need not cost this one the answer.
        with suppress(PalateError), staged(self._paths(name)[0]) as partial, partial.open("wb") as file:
            np.savez_compressed(file, allow_pickle=False, **arrays)
        return arrays

    def _paths(self, name: str) -> list[Path]:
        return [folder / f"{name}.{FORMAT}.npz" for folder in self.folders]
