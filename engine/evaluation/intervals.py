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
    blocks = min(len(values), MAX_BLOCKS)
    block, columns = _blocks(len(values), blocks), np.ascontiguousarray(values.T)
    counted = np.isfinite(columns)
    sums, counts = (
        np.column_stack([np.bincount(block, column, blocks) for column in amounts])
        for amounts in (np.where(counted, columns, 0), counted)
    )
    weights = _resampling_weights(blocks, resamples)
    counts = blocks * counts[0] if (counts == counts[0]).all() else weights @ counts
    with np.errstate(invalid="ignore"):
        return (weights @ sums) / counts


def estimates(values: np.ndarray, telling: np.ndarray | None = None) -> list[Estimate]:
    """The mean of each column of [users, columns], with its interval; NaN where no user counts.

    telling: how many users each column's spread rests on, if not all who count.
    """
    values = np.asfortranarray(values)  # Every step runs down the columns.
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
def _blocks(users: int, blocks: int) -> np.ndarray:
    """Each user's block. Blocks are as equal in size as they can be."""
    block, sizes = np.empty(users, np.intp), np.diff(np.arange(blocks + 1) * users // blocks)
    block[np.random.default_rng(0).permutation(users)] = np.repeat(np.arange(blocks), sizes)
    return block


@lru_cache(maxsize=8)
def _resampling_weights(blocks: int, resamples: int) -> np.ndarray:
    """How often each block is drawn in each resample."""
    draws = np.random.default_rng(1).integers(blocks, size=(resamples, blocks), dtype=np.int32)
    return np.array([np.bincount(drawn, minlength=blocks) for drawn in draws], np.float64)
