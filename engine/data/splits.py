"""Ways to divide rows into train, valid and test."""

from dataclasses import replace

import numpy as np
import pandas as pd

from engine.data.dataset import Dataset, Split

Shares = tuple[float, float]  # Of valid and of test rows; the rest is train.
RECIPE_SHARES: Shares = (0.1, 0.3)
RATING_SHARES: Shares = (0.0, 0.2)
STAND_IN_SHARES: Shares = (0.1, 0.0)


def split_within_users(rows: pd.DataFrame, shares: Shares, by_date: bool, seed: int) -> np.ndarray:
    """Each user's last rows are held out. Rows without a date count as the oldest; ties fall at random."""
    users = rows["user"].to_numpy()
    dates = [rows["date"].to_numpy().view(np.int64)] if by_date else []
    order = np.lexsort([np.random.default_rng(seed).random(len(rows)), *dates, users])
    counts = np.bincount(users)
    position = np.empty(len(rows), np.int64)
    position[order] = np.arange(len(rows)) - (np.cumsum(counts) - counts)[users[order]]
    return _cut(position, counts[users], shares)


def split_at_dates(rows: pd.DataFrame, shares: Shares) -> np.ndarray:
    """Two cuts in time for everyone. Rows of one date stay together."""
    dates = rows["date"].to_numpy().view(np.int64)
    return _cut(np.searchsorted(np.sort(dates), dates), np.array(len(rows)), shares)


def with_stand_in_valid(data: Dataset) -> Dataset:
    """For data without valid rows: only its train rows, a fixed tenth of them relabelled as valid."""
    rows = data.rows_in(Split.TRAIN).reset_index(drop=True)
    return replace(data, rows=rows.assign(split=split_within_users(rows, STAND_IN_SHARES, False, seed=0)))


def _cut(position: np.ndarray, count: np.ndarray, shares: Shares) -> np.ndarray:
    valid, test = shares
    first_valid = np.maximum(1, np.floor(count * (1 - valid - test) + 0.5))
    first_test = np.maximum(1, np.floor(count * (1 - test) + 0.5))
    return (position >= first_valid).astype(np.int8) + (position >= first_test)
