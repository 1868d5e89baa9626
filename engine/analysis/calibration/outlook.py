"""What a calibration knows of every user: their forecast, and the groups that they are in."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from engine.analysis.calibration.forecast import fit_forecast
from engine.analysis.calibration.tilt import Candidates
from engine.analysis.groups.lean import NONE, find_leans, leans_in
from engine.analysis.groups.rules import by_activity, by_column
from engine.data.attributes import Attribute
from engine.data.dataset import Dataset
from engine.evaluation.metrics import KEPT_ITEMS

LEANS = range(-2, 3)  # ±2 is a clear lean, ±1 a slight one, and 0 no history to tell from.


@dataclass(frozen=True, eq=False)
class Outlook:
    """forecasts: [users].
    groups: [users, rules], numbered through all rules up to `n_groups`: the lean, then an audit's bands of
        history length and columns of users.csv.
    values: [items + 1], with a last NaN for the −1 that pads a list. spread: their standard deviation.
    """

    forecasts: np.ndarray
    groups: np.ndarray
    n_groups: int
    values: np.ndarray
    spread: float

    def candidates(self, users: np.ndarray, lists: np.ndarray) -> Candidates:
        values = self.values[lists[:, :KEPT_ITEMS]] - self.forecasts[users, None]
        return Candidates((values / self.spread).astype(np.float32))


@lru_cache(maxsize=8)
def outlook(data: Dataset, attribute: Attribute, columns: tuple[str, ...], as_tested: bool) -> Outlook:
    """From liked train rows for tested lists, and else from all liked rows. Raises as `fit_forecast` does."""
    histories = data.train if as_tested else data.liked
    forecasts = fit_forecast(data, attribute).of(histories)
    found = leans_in(data, attribute) if as_tested else find_leans(histories, attribute)
    leans = np.sign(found.shift).astype(np.int64) * np.where(found.codes == NONE, 1, 2)
    others = [by_activity(data), *(by_column(data, column) for column in columns)]
    starts = np.cumsum([0, len(LEANS), *(len(grouping.groups) for grouping in others)])
    groups = np.column_stack([leans - LEANS[0], *(grouping.codes for grouping in others)]) + starts[:-1]
    values = attribute.plausible
    # From the mean absolute deviation, which a long tail does not inflate.
    spread = float(np.nanmean(np.abs(values - np.nanmedian(values))) * np.sqrt(np.pi / 2)) or 1.0
    return Outlook(forecasts, groups, int(starts[-1]), np.append(values, np.nan), spread)
