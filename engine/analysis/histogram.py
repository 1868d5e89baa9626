"""Calorie histograms whose bins one absurd recipe cannot stretch."""

import numpy as np

STEPS = (1, 2, 5, 10, 20, 25, 50, 100, 200, 250, 500, 1000)
MAX_BINS = 14


def calorie_bins(calories: np.ndarray) -> np.ndarray:
    """Round, equal edges from 0 to past the 98th percentile. The last bin also takes all that is above it."""
    top = np.nanquantile(calories, 0.98, method="lower")
    step = next((step for step in STEPS if top < step * MAX_BINS), top / (MAX_BINS - 1))
    return np.arange(int(top // step) + 2) * float(step)


def shares(calories: np.ndarray, bins: np.ndarray) -> np.ndarray:
    """The share of the known values in each bin; all 0 when none is known."""
    known = calories[np.isfinite(calories)]
    return np.histogram(known.clip(bins[0], bins[-1]), bins)[0] / max(1, len(known))
