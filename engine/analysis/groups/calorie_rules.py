"""The two calorie rules, each with what chance alone would flag and how often a flag recurs."""

from functools import lru_cache

import numpy as np
from scipy.sparse import csr_array

from engine.analysis.groups.grouping import Group, Grouping, RuleCheck, share
from engine.analysis.groups.lean import LEANS, calorie_leans, find_leans
from engine.data.dataset import Dataset, row_indices
from engine.data.levels import NO_LEVEL, PAPER_RANGE, CalorieLevels
from engine.errors import PalateError

LEAN_GROUPS = (
    Group("light", "Light eaters", "Light eaters"),
    Group("none", "No clear lean", "Diners with no clear lean"),
    Group("hearty", "Hearty eaters", "Hearty eaters"),
)
PAPER_GROUPS = (
    Group("A", "A: narrow range", "Diners with a narrow calorie range (A)"),
    Group("B", "B: wide range", "Diners with a wide calorie range (B)"),
    Group("unknown", "No calories known", "Diners with no calories known"),
)
PAPER_LEVELS = 10
THRESHOLDS = tuple(range(PAPER_LEVELS - 1))
SHUFFLES = 5


def known_calories(data: Dataset, estimated: bool) -> np.ndarray:
    """Each item's kcal, blank for estimated values unless they are wanted."""
    return data.calories if estimated else np.where(data.items["calories_estimated"], np.nan, data.calories)


@lru_cache(maxsize=4)
def by_lean(data: Dataset, estimated: bool) -> Grouping:
    """A lean recurs if the held-out rows fall on the same side of what popularity alone gives."""
    calories = known_calories(data, estimated)
    leans = calorie_leans(data) if estimated else find_leans(data.train, calories)
    later = find_leans(data.test, calories)
    flagged, sides = leans.codes != LEANS.index("none"), np.sign(later.shift[later.rows > 0])
    again = flagged & (later.rows > 0)
    claimed = np.sign(leans.shift[again])
    check = RuleCheck(
        float(flagged.mean()),
        float(leans.chance.mean()),
        share(np.sign(later.shift[again]) == claimed),
        # The same labels, handed to diners at random.
        share(np.where(claimed < 0, share(sides < 0) or 0, share(sides > 0) or 0)),
    )
    description = (
        "A diner leans light or hearty if choosing by popularity alone would rarely give their history."
    )
    return Grouping("lean", description, LEAN_GROUPS, leans.codes, check)


@lru_cache(maxsize=8)
def by_paper(data: Dataset, estimated: bool, threshold: int) -> Grouping:
    """SCHGN's section 4.4. Group A recurs if the held-out rows pass the same rule."""
    if threshold not in THRESHOLDS:
        raise PalateError(f"The threshold cannot be {threshold}. Choose 0 to {THRESHOLDS[-1]} levels.")
    bins = CalorieLevels.fit(np.array(PAPER_RANGE), PAPER_LEVELS, "uniform")
    levels, rng = bins.of(known_calories(data, estimated)), np.random.default_rng(0)

    def classify(rows: csr_array, shuffles: int = 0) -> np.ndarray:
        """[1 or shuffles, users]: positions in PAPER_GROUPS."""
        known = levels[rows.indices] != NO_LEVEL
        user, level = row_indices(rows)[known], levels[rows.indices][known]
        users, starts = np.unique(user, return_index=True)
        draws = np.stack([rng.permutation(level) for _ in range(shuffles)] or [level])
        codes = np.full((len(draws), data.n_users), 2)
        span = np.maximum.reduceat(draws, starts, axis=1) - np.minimum.reduceat(draws, starts, axis=1)
        codes[:, users] = span > threshold
        return codes

    def recurs(first: np.ndarray, later: np.ndarray) -> float | None:
        return share(later[(first == 0) & (later != 2)] == 0)

    real, shuffled = classify(data.train), classify(data.train, SHUFFLES)
    check = RuleCheck(
        float((real == 0).mean()),
        float((shuffled == 0).mean()),
        recurs(real, classify(data.test)),
        recurs(shuffled, classify(data.test, SHUFFLES)),
    )
    description = (
        f"Group A's highest and lowest calorie levels differ by at most {threshold}, "
        "on the SCHGN paper's ten levels from 50 to 4,700 kcal."
    )
    return Grouping("paper", description, PAPER_GROUPS[: 3 if (real == 2).any() else 2], real[0], check)
