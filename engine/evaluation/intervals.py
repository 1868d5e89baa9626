"""95% bootstrap intervals over users."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

RESAMPLES = 1000
CONFIDENCE = 0.95
MAX_BLOCKS = 2000


@dataclass(frozen=True)
class Estimate:
    mean: float
    low: float
    high: float

    @property
    def excludes_zero(self) -> bool:
        return self.low > 0 or self.high < 0


def resampled_means(values: np.ndarray, resamples: int = RESAMPLES) -> np.ndarray:
    """[users, columns] -> [resamples, columns]. NaN marks a user who does not count in that column.

    Past MAX_BLOCKS users, random blocks of users are resampled in their place. A mean's variance is the
    same either way, and the cost stops growing with the data.
    """
    rng = np.random.default_rng(0)
    counted = np.isfinite(values)
    blocks = min(len(values), MAX_BLOCKS)
    order, starts = rng.permutation(len(values)), np.arange(blocks) * len(values) // blocks
    sums = np.add.reduceat(np.where(counted, values, 0.0)[order], starts, dtype=np.float64)
    counts = np.add.reduceat(counted[order], starts, dtype=np.float64)
    weights = _resampling_weights(blocks, resamples)
    with np.errstate(invalid="ignore"):
        return (weights @ sums) / (weights @ counts)


def estimates(values: np.ndarray) -> list[Estimate]:
    """The mean of each column of [users, columns], with its interval; NaN where no user counts."""
    results = [Estimate(np.nan, np.nan, np.nan)] * values.shape[1]
    known = np.flatnonzero(np.isfinite(values).any(0))
    if len(known):
        means, tail = np.nanmean(values[:, known], axis=0, dtype=np.float64), (1 - CONFIDENCE) / 2
        lows, highs = np.nanquantile(resampled_means(values[:, known]), [tail, 1 - tail], axis=0)
        for column, mean, low, high in zip(known, means, lows, highs, strict=True):
            results[column] = Estimate(float(mean), float(min(low, mean)), float(max(high, mean)))
    return results


def estimate(values: np.ndarray) -> Estimate:
    """The mean of one value per user. Pass per-user differences for a paired interval."""
    return estimates(values[:, None])[0]


@lru_cache(maxsize=8)
def _resampling_weights(blocks: int, resamples: int) -> np.ndarray:
    """How often each block is drawn in each resample."""
    draws = np.random.default_rng(1).integers(blocks, size=(resamples, blocks))
    draws += np.arange(resamples)[:, None] * blocks
    return np.bincount(draws.ravel(), minlength=draws.size).reshape(draws.shape).astype(np.float64)
