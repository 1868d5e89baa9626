"""The rules that read an attribute, with what chance alone would flag and how often a flag recurs."""

from functools import lru_cache

import numpy as np
from scipy.sparse import csr_array

from engine.analysis.groups.grouping import Group, Grouping, RuleCheck, share
from engine.analysis.groups.lean import NONE, find_leans, leans_in
from engine.data.attributes import Attribute
from engine.data.dataset import Dataset, row_indices
from engine.data.levels import NO_LEVEL, PAPER_RANGE, CalorieLevels

PAPER_GROUPS = (
    Group("A", "A: narrow range", "Diners with a narrow calorie range (A)"),
    Group("B", "B: wide range", "Diners with a wide calorie range (B)"),
    Group("unknown", "No calories known", "Diners with no calories known"),
)
PAPER_LEVELS = 10
THRESHOLDS = tuple(range(PAPER_LEVELS - 1))
SHUFFLES = 5


def lean_groups(attribute: Attribute) -> tuple[Group, ...]:
    """In the order of `Leans.codes`."""

    def leaning(side: str) -> Group:
        if attribute.is_calories:
            return Group(side, *[f"{side.capitalize()} eaters"] * 2)
        words = f"{side} {attribute.label}"
        return Group(side, words[0].upper() + words[1:], f"Diners who lean to {words}")

    return (
        leaning(attribute.low),
        Group("none", "No clear lean", "Diners with no clear lean"),
        leaning(attribute.high),
    )


@lru_cache(maxsize=8)
def by_lean(data: Dataset, attribute: Attribute) -> Grouping:
    """A lean recurs if the held-out rows fall on the same side of what popularity alone gives."""
    leans, later = leans_in(data, attribute), find_leans(data.test, attribute)
    flagged, sides = leans.codes != NONE, np.sign(later.shift[later.rows > 0])
    again = flagged & (later.rows > 0)
    claimed = np.sign(leans.shift[again])
    check = RuleCheck(
        float(flagged.mean()),
        float(leans.chance.mean()),
        share(np.sign(later.shift[again]) == claimed),
        # The same labels, handed to diners at random.
        share(np.where(claimed < 0, share(sides < 0) or 0, share(sides > 0) or 0)),
    )
    sides = f"{attribute.low} or {attribute.high}" + f" in {attribute.label}" * (not attribute.is_calories)
    description = f"A diner leans {sides} if choosing by popularity alone would rarely give their history."
    return Grouping("lean", description, lean_groups(attribute), leans.codes, check)


@lru_cache(maxsize=8)
def by_paper(data: Dataset, calories: Attribute, threshold: int) -> Grouping:
    """SCHGN's section 4.4. Group A recurs if the held-out rows pass the same rule."""
    bins = CalorieLevels.fit(np.array(PAPER_RANGE), PAPER_LEVELS, "uniform")
    levels, rng = bins.of(calories.values), np.random.default_rng(0)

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
