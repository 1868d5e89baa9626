"""Tilting: the k candidates with the most  relevance + tilt × value,  for the tilt that meets a target.

Relevance comes from ranks and not scores, so that every recommender is treated alike.
"""

import numpy as np

STEPS = 10  # Of the bisection.
DECAY = 0.25  # Relevance falls as rank to the power of minus this.
REACH = 2  # No value pulls from further than this off the target, or outliers would be swapped in first.
CHUNK = 4096  # Users whose candidates fit the processor's cache.


def tilted_order(values: np.ndarray, shift: np.ndarray, k: int, give: float) -> np.ndarray:
    """[users, n]: the columns of `values` in their new order. Each k in turn keep their old order.

    values: [users, n], best first, in standard deviations. A NaN keeps its place among or after the first k.
    shift: how far the mean of each user's first k should move. NaN or 0 leaves the row as it is.
    give: how far short of that a row stops per unit of tilt, since the last steps cost the most relevance.
    """
    order = np.tile(np.arange(values.shape[1], dtype=np.int32), (len(values), 1))
    moving = np.flatnonzero(np.nan_to_num(shift) * (values.shape[1] > k))
    for start in range(0, len(moving), CHUNK):
        rows = moving[start : start + CHUNK]
        upward = (values[rows] * np.sign(shift[rows, None])).astype(np.float32)
        order[rows] = _raise_mean(upward, np.abs(shift[rows]), k, give)
    return order


def _raise_mean(values: np.ndarray, shift: np.ndarray, k: int, give: float) -> np.ndarray:
    blank, places = np.isnan(values), np.arange(values.shape[1])
    by_rank = (k / (places + 1)) ** DECAY / DECAY
    relevance = np.where(blank, np.where(places < k, np.inf, -np.inf), by_rank).astype(np.float32)
    values, known = np.nan_to_num(values), (~blank[:, :k]).sum(1).clip(min=1)
    target = values[:, :k].sum(1) / known + shift
    pull = (values - target[:, None]).clip(-REACH, REACH).astype(np.float32)

    def merit(tilt: np.ndarray) -> np.ndarray:
        return relevance + tilt[:, None].astype(np.float32) * pull

    def miss(tilt: np.ndarray) -> np.ndarray:
        merits = merit(tilt)
        chosen = merits >= np.partition(merits, -k)[:, -k, None]
        return np.einsum("un,un->u", values, chosen) / known - target

    # The search runs over tilt / (1 + tilt), which reaches every tilt between 0 and 1.
    low, width = np.zeros(len(values)), 1 - 2.0**-STEPS
    for _ in range(STEPS):
        width /= 2
        middle = _odds(low + width)
        low += width * (miss(middle) + give * middle <= 0)
    under, over = _odds(low), _odds(low + width)
    tilt = np.where((miss(under) + miss(over)) / 2 + give * over < 0, over, under)

    order, free = np.tile(places, (len(values), 1)), relevance > -np.inf
    order[free] = np.argsort(-merit(tilt), kind="stable")[places < free.sum(1, keepdims=True)]
    return np.sort(places // k * len(places) + order) % len(places)


def _odds(share: np.ndarray) -> np.ndarray:
    return share / (1 - share)
