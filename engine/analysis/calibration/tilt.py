"""Tilting: a list is the K candidates with the most  relevance + tilt × value.

Relevance comes from ranks and not scores, so that every recommender is treated alike. A tilt is named by its
step, one of STEPS.
"""

from collections.abc import Callable

import numpy as np

from engine.evaluation.metrics import USUAL_K as K

BITS = 5
STEPS = np.arange(1 - 2**BITS, 2**BITS)
LEVEL = np.array(0)  # No tilt.
DECAY = 0.25  # Relevance falls as rank to the power of minus this.
REACH = 2  # No value pulls from further than this off the forecast, or outliers would be swapped in first.

Means = Callable[[np.ndarray], np.ndarray]  # From steps to each user's mean value.


class Candidates:
    """values: [users, n] with n of K or more, best first, in standard deviations from each user's forecast.

    A NaN keeps its place among or after the first K. Methods take one step for all, or one for each user.
    """

    def __init__(self, values: np.ndarray) -> None:
        blank, self._places = np.isnan(values), np.arange(values.shape[1], dtype=np.int32)
        by_rank = (K / (self._places + 1)) ** DECAY / DECAY
        fixed = np.where(self._places < K, np.inf, -np.inf)
        self._relevance = np.where(blank, fixed.astype(np.float32), by_rank.astype(np.float32))
        self._values, self._known = np.where(blank, 0, values), (~blank[:, :K]).sum(1).clip(min=1)
        self._pull = self._values.clip(-REACH, REACH)

    def means(self, steps: np.ndarray) -> np.ndarray:
        """The mean value of each user's first K."""
        merits = self._merits(steps)
        chosen = merits >= np.partition(merits, -K)[:, -K, None]
        return np.einsum("un,un->u", self._values, chosen) / self._known

    def order(self, steps: np.ndarray) -> np.ndarray:
        """[users, n]: the columns in their new order. Each K in turn keep their old order."""
        places, free = self._places, self._relevance > -np.inf
        order = np.tile(places, (len(free), 1))
        bands = places // K * len(places)
        order[free] = np.argsort(-self._merits(steps))[places < free.sum(1, keepdims=True)]
        return np.sort(bands + order) - bands

    def _merits(self, steps: np.ndarray) -> np.ndarray:
        merits = _tilts(steps)[..., None].astype(np.float32) * self._pull
        return np.add(merits, self._relevance, out=merits)


def steps_for(push: np.ndarray, means: Means, aims: np.ndarray) -> np.ndarray:
    """Each user's furthest step at which their tilt, plus how far it moves their mean, stays within `push`.

    So a list moves further where that takes little tilt, which is where it costs little relevance. It may
    pass its aim, but never ends further from it than it began.
    """
    start, sign = means(LEVEL), np.sign(push).astype(np.int64)

    def allowed(steps: np.ndarray) -> np.ndarray:
        moved = means(steps)
        is_within = sign * (_tilts(steps) + moved - start - push) <= 0
        return is_within & (sign * (moved - aims) <= np.abs(start - aims))

    return _furthest(sign, allowed)


def steps_to(target: np.ndarray, means: Means, preferred: np.ndarray) -> np.ndarray:
    """Each user's step whose mean is nearest to `target`, whatever it costs. `preferred` wins a tie."""
    sign = np.sign(target - means(LEVEL)).astype(np.int64)
    short = _furthest(sign, lambda steps: sign * (means(steps) - target) <= 0)
    options = np.stack([preferred, short, (short + sign).clip(STEPS[0], STEPS[-1])])
    return np.choose(np.argmin([np.abs(means(steps) - target) for steps in options], axis=0), options)


def _furthest(sign: np.ndarray, allowed: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
    """By bisection, each user's furthest allowed step in the direction of `sign`."""
    steps = np.zeros_like(sign)
    for bit in reversed(range(BITS)):
        trial = steps + sign * 2**bit
        steps = np.where(allowed(trial), trial, steps)
    return steps


def _tilts(steps: np.ndarray) -> np.ndarray:
    """From fine near 0 to so strong that relevance hardly counts."""
    return np.asarray(steps / (2**BITS - np.abs(steps)) / 2)
