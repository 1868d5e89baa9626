"""95% bootstrap intervals over users."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

RESAMPLES = 1000
CONFIDENCE = 0.95
MAX_BLOCKS = 2000
FEWEST_DIFFERING = 6  # Five users all lean one way or the other by chance more than 1 time in 20.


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


def estimates(values: np.ndarray, telling: np.ndarray | None = None) -> list[Estimate]:
    """The mean of each column of [users, columns], with its interval; NaN where no user counts.

    telling: how many users each column's spread rests on, if not all who count.
    """
    results = [Estimate(np.nan, np.nan, np.nan)] * values.shape[1]
    users = np.isfinite(values).sum(0)
    known = np.flatnonzero(users)
    if len(known):
        means = np.atleast_1d(np.nanmean(values[:, known], axis=0, dtype=np.float64))
        tails = _tails((users if telling is None else telling)[known])
        resampled = resampled_means(values[:, known]).T
        for column, mean, tail, found in zip(known, means, tails, resampled, strict=True):
            low, high = np.nanquantile(found, [tail, 1 - tail])
            results[column] = Estimate(float(mean), float(min(low, mean)), float(max(high, mean)))
    return results


def estimate(values: np.ndarray) -> Estimate:
    """The mean of one value per user."""
    return estimates(values[:, None])[0]


def paired(differences: np.ndarray) -> Estimate:
    """The mean of one difference per user. Where too few users differ to rule out chance, it reaches zero."""
    differing = np.count_nonzero(np.nan_to_num(differences))
    (found,) = estimates(differences[:, None], np.array([differing]))
    if differing >= FEWEST_DIFFERING:
        return found
    return Estimate(found.mean, float(np.minimum(found.low, 0)), float(np.maximum(found.high, 0)))


def _tails(users: np.ndarray) -> np.ndarray:
    """The share of resamples to cut at each end. Plain percentiles are too narrow for few users, and these
    widen them as Student's t would (Hesterberg's expanded percentile interval)."""
    from scipy.special import ndtr, stdtrit  # Slow to import, and `list` and `recommend` do without it.

    freedom = (users - 1).clip(min=1)
    return ndtr(stdtrit(freedom, (1 - CONFIDENCE) / 2) * np.sqrt(1 + 1 / freedom))


@lru_cache(maxsize=8)
def _resampling_weights(blocks: int, resamples: int) -> np.ndarray:
    """How often each block is drawn in each resample."""
    draws = np.random.default_rng(1).integers(blocks, size=(resamples, blocks))
    draws += np.arange(resamples)[:, None] * blocks
    return np.bincount(draws.ravel(), minlength=draws.size).reshape(draws.shape).astype(np.float64)
