"""A forecast of the mean value of a user's later choices, from their history."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.polynomial import Polynomial
from scipy.sparse import csr_array

from engine.data.attributes import Attribute, row_means
from engine.data.dataset import Dataset
from engine.data.splits import with_stand_in_valid
from engine.errors import PalateError

SHRINKAGES = (0, 1, 2, 5, 10, 20, 40, 80)
USERS_PER_DEGREE = 15
CLEAR_DRIFT = 2  # Standard errors.
TRUSTED = (0.005, 0.995)  # The quantiles of the fitted histories beyond which the curve is held level.


@dataclass(frozen=True, eq=False)
class Forecast:
    """A curve in the history's mean compressed value. A mean of n items is first shrunk toward everyone's,
    `centre`, by n / (n + `shrinkage`).
    """

    values: np.ndarray
    centre: float
    shrinkage: float
    curve: Polynomial
    reach: tuple[float, float]

    def of(self, histories: csr_array) -> np.ndarray:
        """One forecast for each row of a users-by-items matrix. An empty history gets the average user's."""
        return self.curve(_shrunk(histories, self.values, self.centre, self.shrinkage).clip(*self.reach))


@lru_cache(maxsize=4)
def fit_forecast(data: Dataset, attribute: Attribute) -> Forecast:
    """Least squares from liked train rows to liked valid rows, or their stand-in. No test row is read.

    Raises PalateError where no such valid row has a value.
    """
    fitting = data if data.valid.nnz else with_stand_in_valid(data)
    known = np.isfinite(attribute.plausible)
    weights = fitting.valid @ known.astype(np.float64)
    users = np.flatnonzero(weights)
    values = np.where(known, attribute.compressed, np.nan)
    chosen = values[fitting.train.indices]
    if not len(users) or np.isnan(chosen).all():
        raise PalateError(
            f"Too few choices have known {attribute.label} to forecast from. Import more rows or values."
        )
    histories, weights, centre = fitting.train[users], weights[users], float(np.nanmean(chosen))
    later = row_means(fitting.valid[users], attribute.plausible)
    level = later.mean() - _chance_drift(histories, later, weights, attribute.plausible)

    def fit(shrinkage: float) -> tuple[float, Forecast]:
        x = _shrunk(histories, values, centre, shrinkage)
        low, high = np.quantile(x, TRUSTED).tolist()
        x = x.clip(low, high)
        degree = min(2, len(users) // USERS_PER_DEGREE, len(np.unique(x.round(6))) - 1)
        curve = Polynomial.fit(x, later, degree, domain=[low - 1e-6, high + 1e-6], w=np.sqrt(weights))
        # The level is set with each user counted once, as in an audit's gaps.
        levelled = curve + level - curve(x).mean()
        return weights @ (curve(x) - later) ** 2, Forecast(values, centre, shrinkage, levelled, (low, high))

    return min(map(fit, SHRINKAGES), key=lambda fitted: fitted[0])[1]


def _chance_drift(histories: csr_array, later: np.ndarray, counts: np.ndarray, values: np.ndarray) -> float:
    """How much of the move in everyone's mean, from train rows to valid rows, is put down to chance.

    Valid rows are few, so their level is trusted over the histories' only as far as it clearly differs.
    """
    drifts = later - row_means(histories, values)
    both = np.isfinite(drifts)
    if not both.any():
        return 0.0
    drift = float(drifts[both].mean())
    variance = np.nanvar(values[histories.indices]) * (1 / counts[both]).mean() / both.sum()
    return drift * min(1.0, float(CLEAR_DRIFT**2 * variance) / drift**2) if drift else 0.0


def _shrunk(histories: csr_array, values: np.ndarray, centre: float, shrinkage: float) -> np.ndarray:
    """Measured from `centre`."""
    counts = histories @ np.isfinite(values).astype(np.float64)
    return (histories @ np.nan_to_num(values - centre)) / (counts + shrinkage).clip(min=1)
