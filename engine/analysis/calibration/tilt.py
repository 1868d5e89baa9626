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


def steps_for(push: np.ndarray, means: Means) -> np.ndarray:
    """Each user's furthest step at which their tilt, plus how far it moves their mean, stays within `push`.

    So a list moves further where that takes little tilt, which is where it costs little relevance.
    """
    return _furthest(push, lambda steps: _tilts(steps) + means(steps))


def steps_to(shift: np.ndarray, means: Means) -> np.ndarray:
    """Each user's step that comes nearest to moving their mean by `shift`, whatever it costs."""
    short, target = _furthest(shift, means), means(LEVEL) + shift
    past = (short + np.sign(shift).astype(np.int64)).clip(STEPS[0], STEPS[-1])
    return np.where(np.abs(means(past) - target) < np.abs(means(short) - target), past, short)


def _furthest(change: np.ndarray, rising: Means) -> np.ndarray:
    """By bisection, the furthest steps that change `rising` by no more than this."""
    steps, sign = np.zeros(len(change), np.int64), np.sign(change).astype(np.int64)
    target = rising(steps) + change
    for bit in reversed(range(BITS)):
        trial = steps + sign * 2**bit
        steps = np.where(sign * (rising(trial) - target) <= 0, trial, steps)
    return steps


def _tilts(steps: np.ndarray) -> np.ndarray:
    """From fine near 0 to so strong that relevance hardly counts."""
    return np.asarray(steps / (2**BITS - np.abs(steps)) / 2)
