"""How long work tells a progress bar or a background job where it stands."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class CurvePoint:
    """One epoch of a learning curve. `valid` is None in epochs that were not validated."""

    stage: str
    epoch: int
    seconds: float
    loss: float
    measure: str
    valid: float | None


@dataclass(frozen=True)
class Progress:
    """`done` of at most `total` units of the named stage are finished."""

    stage: str
    done: int
    total: int
    point: CurvePoint | None = None


Report = Callable[[Progress], None]


def silent(progress: Progress) -> None:
    """The report of a caller who does not want one."""
