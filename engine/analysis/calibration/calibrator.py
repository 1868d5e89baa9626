"""A calibration's settings, and its effect on any lists: tested, for use, or from another system."""

import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property, partial
from numbers import Real
from typing import NamedTuple

import numpy as np

from engine.analysis.attributes import counted
from engine.analysis.calibration.outlook import outlook
from engine.analysis.calibration.sharing import Sample, shared_pushes
from engine.analysis.calibration.tilt import LEVEL, steps_for, steps_to
from engine.analysis.groups.rules import grouping_columns
from engine.data.attributes import CALORIES
from engine.data.dataset import Dataset
from engine.errors import PalateError
from engine.evaluation.lists import Lists
from engine.evaluation.metrics import KEPT_ITEMS, USUAL_K

K = USUAL_K  # The list whose mean is aimed.
CANDIDATES = KEPT_ITEMS  # Later items keep their places.
CHUNK = 2048  # Users whose candidates fit the processor's cache.
MOST_NUDGE = 100


@dataclass(frozen=True)
class Calibration:
    """attribute: a column of numbers on the recipes.
    strength: from 0, no change, to 1, the whole fix.
    nudge: the aim, in percent above the forecast. −10 is a tenth less than each user would choose.
    estimated: whether estimated calories count.
    columns: those of users.csv whose groups' gaps are closed; by default every one that is a grouping.

    Raises PalateError for a strength or nudge that is no number, or out of range.
    """

    attribute: str = CALORIES
    strength: float = 1.0
    nudge: float = 0.0
    estimated: bool = True
    columns: tuple[str, ...] | None = None

    def __post_init__(self) -> None:
        for name, low, high in (("strength", 0, 1), ("nudge", -MOST_NUDGE, MOST_NUDGE)):
            value = getattr(self, name)
            if isinstance(value, bool) or not isinstance(value, Real) or not low <= float(value) <= high:
                raise PalateError(f"The {name} cannot be {value!r}. Choose a number from {low} to {high}.")
            object.__setattr__(self, name, float(value))
        if self.columns is not None:
            object.__setattr__(self, "columns", tuple(self.columns))

    def columns_in(self, data: Dataset) -> tuple[str, ...]:
        """Those of `columns` that are groupings of this data set."""
        return tuple(name for name in grouping_columns(data) if self.columns is None or name in self.columns)

    def notes(self, data: Dataset) -> list[str]:
        """A sentence on the columns of users.csv that its lists depend on, if there are any."""
        names = ", ".join(self.columns_in(data))
        return [f"To close each group's gap, the lists also depend on users.csv: {names}."] * bool(names)


class Reranked(NamedTuple):
    """Each [users, n], in the new order.

    scores: each place keeps the score that it had, so scores still fall down the list. NaN without scores.
    adjustments: an item's new score less its old one, which is the calibration's contribution.
    ranks_before: where each item stood before; 1 is first.
    """

    items: np.ndarray
    scores: np.ndarray
    adjustments: np.ndarray
    ranks_before: np.ndarray


class Calibrator:
    """A calibration fitted to a data set's train and valid rows, and to a sample of the lists to re-rank.

    Each list is pushed by its own distance from its aim, and by an amount for each group that its user is
    in, fitted so that the group's lists meet their aims on average. Taking every list all the way to its own
    aim would close the same gaps, at a higher cost in accuracy.

    Raises PalateError where the attribute is unknown, or too few choices have a value to forecast from.
    """

    def __init__(self, data: Dataset, calibration: Calibration, sample: Sample) -> None:
        self.data, self.calibration, self.sample = data, calibration, sample
        self.attribute = counted(data, calibration.attribute, calibration.estimated)
        self._outlook_for = partial(outlook, data, self.attribute, calibration.columns_in(data))
        self._outlook = self._outlook_for(True)

    def aims(self, users: np.ndarray, as_tested: bool = True) -> np.ndarray:
        """The mean value that each user's list is aimed at."""
        forecasts = self._outlook_for(as_tested).forecasts[users]
        return forecasts + self._nudges(forecasts)

    def tested(self, users: np.ndarray, candidates: np.ndarray) -> np.ndarray:
        """Tested lists: `candidates` in their new order."""
        return np.take_along_axis(candidates, self._order(users, candidates, True), 1)

    def apply(
        self, users: np.ndarray, lists: Lists, as_tested: bool, unlimited: np.ndarray | None = None
    ) -> Reranked:
        """Re-rank any lists. A user's result does not depend on who else is passed.

        lists: the candidates, after any diet. Pass at least CANDIDATES where there are that many, whatever
            length is wanted, and cut the result.
        as_tested: aim from liked train rows alone, and not from the whole liked history.
        unlimited: where a diet or other limit applies, the candidates without it. The groups' pushes suit
            those alone, so each list is then taken to the mean that it would have had without the limit.
        """
        order = self._order(users, lists.items, as_tested, unlimited)
        items, before = (np.take_along_axis(array, order, 1) for array in lists)
        return Reranked(items, lists.scores, lists.scores - before, order + 1)

    def _order(
        self, users: np.ndarray, candidates: np.ndarray, as_tested: bool, unlimited: np.ndarray | None = None
    ) -> np.ndarray:
        order = np.tile(np.arange(candidates.shape[1], dtype=np.int32), (len(users), 1))
        strength, ahead = self.calibration.strength, self._outlook_for(as_tested)
        if not strength or candidates.shape[1] <= K:
            return order
        shared = self._shared

        def rerank(start: int) -> None:
            rows = slice(start, start + CHUNK)
            offered = ahead.candidates(users[rows], candidates[rows])
            usual = offered if unlimited is None else ahead.candidates(users[rows], unlimited[rows])
            gaps, nudges = usual.means(LEVEL), self._nudges(ahead.forecasts[users[rows]]) / ahead.spread
            push = strength * (nudges - gaps) + shared[ahead.groups[users[rows]]].sum(1)
            steps = steps_for(push, usual.means, nudges)
            if unlimited is not None:
                target = usual.means(steps) + (1 - strength) * (offered.means(LEVEL) - gaps)
                steps = steps_to(target, offered.means, steps)
            order[rows, :CANDIDATES] = offered.order(steps)

        with ThreadPoolExecutor(os.cpu_count()) as pool:  # numpy's sorts let other threads run.
            list(pool.map(rerank, range(0, len(users), CHUNK)))
        return order

    def _nudges(self, forecasts: np.ndarray) -> np.ndarray:
        return np.abs(forecasts) * self.calibration.nudge / 100

    @cached_property
    def _shared(self) -> np.ndarray:
        nudges = self._nudges(self._outlook.forecasts) / self._outlook.spread
        return shared_pushes(self._outlook, self.sample, self.calibration.strength, nudges)


def too_short(candidates: np.ndarray) -> int:
    """How many of these lists have no item past the first K, and so cannot be re-ranked."""
    return len(candidates) - int((candidates[:, K:CANDIDATES] >= 0).any(1).sum())
