"""The push that each group shares, fitted so that its lists meet their aims on average."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from engine.analysis.calibration.outlook import LEANS, Outlook
from engine.analysis.calibration.tilt import LEVEL, STEPS, steps_for

# The share of an exaggerated lean, counted up to a standard deviation, that stays: its end costs the most.
LEFT = 0.15
# Of each round of the fit. They fall, since lists that are all alike move in jumps, and would swing.
RATES = np.geomspace(3, 0.03, 50)


@dataclass(frozen=True, eq=False)
class Sample:
    """Some users' tested lists, padded with −1, from which a calibration learns how a recommender errs."""

    users: np.ndarray
    lists: np.ndarray


class Responses(NamedTuple):
    """Of a sample's `users` whose lists can move. table: [STEPS, users], their mean value under each tilt.

    regression: [groups, users], which shares out any value of each user among groups, by least squares.
    """

    users: np.ndarray
    table: np.ndarray
    regression: np.ndarray

    def means(self, steps: np.ndarray) -> np.ndarray:
        return self.table[steps - STEPS[0], np.arange(len(self.users))]


def shared_pushes(tested: Outlook, sample: Sample, strength: float, nudges: np.ndarray) -> np.ndarray:
    """One for each group. They and `nudges`, which has one for every user, are in standard deviations."""
    found, shared = _responses(tested, sample), np.zeros(tested.n_groups)
    if not len(found.users):
        return shared
    groups, nudges, gaps = tested.groups[found.users], nudges[found.users], found.means(LEVEL)
    lean, sides = groups[:, 0], np.sign(LEANS)
    by_lean = np.bincount(lean, gaps, len(LEANS)) / np.bincount(lean, minlength=len(LEANS)).clip(min=1)
    left = LEFT * sides * (sides * (by_lean - gaps.mean())).clip(0, 1)
    # No list makes up for another whose candidates cannot reach its aim.
    aims = (nudges + left[lean]).clip(found.table.min(0), found.table.max(0))
    goals, own = gaps + strength * (aims - gaps), strength * (nudges - gaps)
    for rate in RATES:
        reached = found.means(steps_for(own + shared[groups].sum(1), found.means, nudges))
        shared += rate * (found.regression @ (goals - reached))
    return shared


@lru_cache(maxsize=8)
def _responses(tested: Outlook, sample: Sample) -> Responses:
    candidates = tested.candidates(sample.users, sample.lists)
    table = np.stack([candidates.means(step) for step in STEPS])
    movable = np.ptp(table, axis=0) > 0
    members = np.zeros((movable.sum(), tested.n_groups))
    np.put_along_axis(members, tested.groups[sample.users[movable]], 1, 1)
    return Responses(sample.users[movable], table[:, movable], np.linalg.pinv(members, 1e-6))
