"""Computed arrays, kept so that each is worked out once. Any of them may be deleted."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from engine.errors import PalateError
from engine.evaluation.result import Arrays
from engine.store.files import reading, staged

VERSION = 2  # Of the arrays' meaning. Raising it has every result computed again.


@dataclass(frozen=True)
class Results:
    """The results of one recommender, looked for in each of `folders` and written to the first.

    source: the tables that were measured. Once they are deleted or replaced, nothing more is written.
    """

    folders: Sequence[Path]
    source: Path | None = None
    _failures: list[PalateError] = field(default_factory=list, compare=False)

    def has(self, name: str) -> bool:
        return any(path.exists() for path in self._paths(name))

    def get(self, name: str, compute: Callable[[], Arrays], only: Sequence[str] | None = None) -> Arrays:
        """only: the arrays to read of a stored result. One that had to be computed comes back whole."""
        for path in self._paths(name):
            # A damaged result is computed again, like a missing one.
            with suppress(PalateError), reading(path, ""), np.load(path) as stored:
                return {key: stored[key] for key in only or stored}
        arrays = compute()
        if self.source is None or self.source.exists():
            try:
                with staged(self._paths(name)[0]) as partial, partial.open("wb") as file:
                    np.savez_compressed(file, allow_pickle=False, **arrays)
            except PalateError as error:  # A full or read-only disk need not cost this caller the answer.
                self._failures.append(error)
        return arrays

    def require_stored(self) -> None:
        """Raise if a result could not be written. For callers whose whole purpose was to store it."""
        if self._failures:
            raise self._failures[0]

    def _paths(self, name: str) -> list[Path]:
        return [folder / f"{name}.{VERSION}.npz" for folder in self.folders]
