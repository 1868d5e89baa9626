"""A calibration's settings, and its effect on any lists: tested, for use, or from another system."""

from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from engine.analysis.attributes import counted
from engine.analysis.calibration.forecast import fit_forecast
from engine.analysis.calibration.tilt import tilted_order
from engine.data.attributes import CALORIES, known_mean
from engine.data.dataset import Dataset
from engine.errors import PalateError

K = 10  # The list whose mean is aimed.
CANDIDATES = 100  # Later items keep their places.
# These two, and the tilt's DECAY, were chosen on the valid rows of the demo and of two real data sets.
GIVE = 1 / 12  # See `tilted_order`.
SLACK = 0.15  # How far off its aim a list may stay, in standard deviations, if the history has no lean.
CLEAR_LEAN = 2  # In standard errors. From here on there is no slack.
MOST_NUDGE = 100


@dataclass(frozen=True)
class Calibration:
    """attribute: a column of numbers on the recipes.
    strength: from 0, no change, to 1, all the way to the aim.
    nudge: the aim, in percent above the forecast. −10 is a tenth less than each user would choose.
    estimated: whether estimated calories count.

    Raises PalateError for a strength or nudge that is no number, or out of range.
    """

    attribute: str = CALORIES
    strength: float = 1.0
    nudge: float = 0.0
    estimated: bool = True

    def __post_init__(self) -> None:
        for name, low, high in (("strength", 0, 1), ("nudge", -MOST_NUDGE, MOST_NUDGE)):
            value = getattr(self, name)
            if isinstance(value, bool) or not isinstance(value, Real) or not low <= float(value) <= high:
                raise PalateError(f"The {name} cannot be {value!r}. Choose a number from {low} to {high}.")
            object.__setattr__(self, name, float(value))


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
    """A calibration fitted to a data set's train and valid rows.

    Raises PalateError where the attribute is unknown, or too few choices have a value to forecast from.
    """

    def __init__(self, data: Dataset, calibration: Calibration) -> None:
        self.data, self.calibration = data, calibration
        self.attribute = counted(data, calibration.attribute, calibration.estimated)
        self.forecast = fit_forecast(data, self.attribute)

    def aims(self, histories: csr_array) -> np.ndarray:
        """The mean value that each user's list is aimed at."""
        forecast = self.forecast.of(histories)
        return forecast + np.abs(forecast) * self.calibration.nudge / 100

    def tested(self, users: np.ndarray, candidates: np.ndarray) -> np.ndarray:
        """Tested lists: `candidates` in their new order, aimed from the users' liked train rows."""
        return np.take_along_axis(candidates, self._order(self.data.train[users], candidates), 1)

    def apply(
        self, histories: csr_array, candidates: np.ndarray, scores: np.ndarray | None = None
    ) -> Reranked:
        """Re-rank any lists. A user's result does not depend on who else is passed.

        histories: [users, items]. `data.train[users]` for tested lists, `data.liked[users]` for use.
        candidates: [users, n], best first and padded with −1, after any diet. Pass at least CANDIDATES
            where there are that many, whatever length is wanted, and cut the result.
        """
        order = self._order(histories, candidates)
        scores = np.full(candidates.shape, np.nan, np.float32) if scores is None else scores
        items, before = (np.take_along_axis(array, order, 1) for array in (candidates, scores))
        return Reranked(items, scores, scores - before, order + 1)

    def _order(self, histories: csr_array, candidates: np.ndarray) -> np.ndarray:
        values = self._standardised[candidates[:, :CANDIDATES]]
        shift = self.aims(histories) / self._spread - known_mean(values[:, :K], axis=1)
        # A nudge is asked for in so many words, so it is met whatever it costs.
        give, slack = (0.0, 0.0) if self.calibration.nudge else (GIVE, self._slack(histories))
        shift -= shift.clip(-slack, slack)
        order = tilted_order(values, self.calibration.strength * shift, K, give)
        rest = np.arange(order.shape[1], candidates.shape[1], dtype=order.dtype)
        return np.hstack([order, np.tile(rest, (len(order), 1))]) if len(rest) else order

    def _slack(self, histories: csr_array) -> np.ndarray:
        """Without a lean, lists mostly miss their aims on both sides, and moving them costs accuracy."""
        return SLACK * (1 - (self.forecast.leans(histories) / CLEAR_LEAN) ** 2).clip(min=0)

    @cached_property
    def _spread(self) -> float:
        """A standard deviation that a long tail does not inflate, from the mean absolute deviation."""
        values = self.attribute.plausible
        return float(np.nanmean(np.abs(values - np.nanmedian(values))) * np.sqrt(np.pi / 2)) or 1.0

    @cached_property
    def _standardised(self) -> np.ndarray:
        """With one more entry at the end, for the −1 that pads a list."""
        return np.append(self.attribute.plausible / self._spread, np.nan).astype(np.float32)


def too_short(candidates: np.ndarray) -> int:
    """How many of these lists have no item past the first K, and so cannot be re-ranked."""
    return len(candidates) - int((candidates[:, K:CANDIDATES] >= 0).any(1).sum())
