"""The lean: does a history run lower or higher in an attribute than one chosen by popularity alone?"""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from weakref import WeakKeyDictionary

import numpy as np
from scipy.sparse import csr_array

from engine.data.attributes import CALORIES, Attribute, attribute_of
from engine.data.dataset import Dataset

LOW, NONE, HIGH = range(3)
LEVEL = 0.05
SIMULATIONS = 10_000
LONGEST_SIMULATED = 40  # Past this many rows a history's mean is as good as normal.
ROUNDING = 1e-9


@dataclass(frozen=True, eq=False)
class Leans:
    """Each array runs over users. `rows` counts items with a value; a user with none has no lean.

    shift: the history's mean compressed value less that expected of an equally long one chosen by popularity.
    p: the two-sided chance of so large a shift. chance: how often such a history would be flagged.
    """

    rows: np.ndarray
    shift: np.ndarray
    p: np.ndarray
    chance: np.ndarray
    names: tuple[str, str, str]

    @cached_property
    def codes(self) -> np.ndarray:
        """Positions in `names`."""
        return np.where(self.p < LEVEL, np.where(self.shift < 0, LOW, HIGH), NONE)

    @cached_property
    def labels(self) -> np.ndarray:
        return np.array(self.names)[self.codes]


_known: WeakKeyDictionary[Attribute, Leans] = WeakKeyDictionary()


def leans_in(data: Dataset, attribute: Attribute) -> Leans:
    """From liked train rows, for one of this data set's own attributes."""
    if attribute not in _known:
        _known[attribute] = find_leans(data.train, attribute)
    return _known[attribute]


def calorie_leans(data: Dataset) -> Leans:
    return leans_in(data, data.attributes.get(CALORIES) or attribute_of(CALORIES, data.calories))


def find_leans(chosen: csr_array, attribute: Attribute) -> Leans:
    """Test each row of a users-by-items matrix against histories of its length."""
    from scipy.special import ndtr  # Slow to import, and `list` and `recommend` do without it.

    items = np.flatnonzero(np.isfinite(attribute.values) & (chosen.sum(0) > 0))
    chosen, values = chosen[:, items], attribute.compressed[items]
    rows, names = np.diff(chosen.indptr), (attribute.low, "none", attribute.high)
    shift, p, chance = np.zeros(len(rows)), np.ones(len(rows)), np.zeros(len(rows))
    if not len(items):
        return Leans(rows, shift, p, chance, names)

    lengths, users = np.unique(rows[rows > 0], return_counts=True)
    counts, kind = np.unique(np.bincount(chosen.indices), return_inverse=True)
    weights, inclusion = _fit_popularity(counts, np.bincount(kind), lengths, users)
    simulated = _simulate(weights[kind], values, min(lengths[-1], LONGEST_SIMULATED))
    means = (chosen @ values) / rows.clip(min=1)
    moments = np.stack([np.bincount(kind, values**power) for power in range(3)], axis=1)
    for length, included in zip(lengths, inclusion, strict=True):
        these = np.flatnonzero(rows == length)
        if length <= LONGEST_SIMULATED:
            null = np.sort(simulated[length - 1])
            shift[these], p[these] = means[these] - null.mean(), _two_sided(null, means[these])
            chance[these] = (_two_sided(null, null) < LEVEL).mean()
        else:
            # Hájek's variance for a sample of fixed size drawn with unequal chances.
            size, total, _ = included @ moments
            free, first, second = (included * (1 - included)) @ moments
            spread = np.sqrt(max(second - first**2 / max(free, ROUNDING), ROUNDING)) / length
            shift[these] = means[these] - total / size
            p[these], chance[these] = 2 * ndtr(-np.abs(shift[these]) / spread), LEVEL
    return Leans(rows, shift, p, chance, names)


def _fit_popularity(
    counts: np.ndarray, items: np.ndarray, lengths: np.ndarray, users: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Weights under which drawing without replacement gives each item its count, and [lengths, counts]
    chances of being in a history. `items` have each of the `counts`, and `users` each of the `lengths`.

    Counts themselves will not do: nobody chooses a favourite twice, so they understate its pull, and long
    histories would seem to lean its way. Items arrive at the rate of their weight, and a history is those
    that have arrived by some time; times and weights are scaled in turn until both margins fit.
    """
    weights, times = counts.astype(np.float64), lengths / (counts @ items)
    for _ in range(60):
        times = times * lengths / (-np.expm1(-np.outer(times, weights)) @ items)
        weights *= counts / (users @ -np.expm1(-np.outer(times, weights)))
    return weights, -np.expm1(-np.outer(times, weights))


def _simulate(weights: np.ndarray, values: np.ndarray, longest: int) -> np.ndarray:
    """[longest, SIMULATIONS]: the running mean of `values` over draws without replacement."""
    return (values[_draw(weights.tobytes(), int(longest))].cumsum(1) / np.arange(1, longest + 1)).T


@lru_cache(maxsize=8)
def _draw(weight_bytes: bytes, longest: int) -> np.ndarray:
    """[SIMULATIONS, longest] items. Attributes that have the same blanks share these."""
    rng, weights = np.random.default_rng(0), np.frombuffer(weight_bytes)
    starts = weights.cumsum() - weights
    drawn, taken = np.empty((2, longest, SIMULATIONS), np.int64)  # `taken` is `drawn` in order of item.
    left = np.full(SIMULATIONS, weights.sum())
    for step in range(longest):
        # Pick a point along the weight that is left, then step over the items already taken.
        point = rng.random(SIMULATIONS) * left
        for item in taken[:step]:
            point += weights[item] * (starts[item] <= point)
        drawn[step] = taken[step] = np.searchsorted(starts, point, "right") - 1
        left -= weights[drawn[step]]
        for item in taken[:step]:
            item[:], taken[step] = np.minimum(item, taken[step]), np.maximum(item, taken[step])
    return drawn.T


def _two_sided(null: np.ndarray, observed: np.ndarray) -> np.ndarray:
    below = np.searchsorted(null, observed + ROUNDING)
    above = len(null) - np.searchsorted(null, observed - ROUNDING)
    return (2 * (np.minimum(below, above) + 1) / (len(null) + 1)).clip(max=1)
