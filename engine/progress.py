"""How long work tells a progress bar or a background job where it stands."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial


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
    """`done` of at most `total` units of the named stage are finished.

    part: which of several checkpoints is in hand. Each goes through its own stages.
    note: a line for a command to print at once, such as the size of a download.
    """

    stage: str
    done: int
    total: int
    point: CurvePoint | None = None
    part: str = ""
    note: str = ""


Report = Callable[[Progress], None]


def silent(progress: Progress) -> None:
    """The report of a caller who does not want one."""


def in_turn(report: Report, labels: Sequence[str]) -> Iterator[Report]:
    """A report for each of several parts, which is announced as it is taken."""

    def within(part: str, progress: Progress) -> None:
        report(replace(progress, part=part))

    for number, label in enumerate(labels, 1):
        inner = partial(within, f"{label} ({number} of {len(labels)})" if len(labels) > 1 else "")
        inner(Progress("Starting", 0, 0))
        yield inner
