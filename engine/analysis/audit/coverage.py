"""How much of the data an audit could judge."""

from dataclasses import dataclass

import numpy as np

from engine.analysis.audit.measures import Measures
from engine.analysis.audit.words import listed, percent

ENOUGH = 0.5  # The share of dishes that need a value before "nothing found" means anything.


@dataclass(frozen=True)
class Known:
    """The shares that have a value of the attribute: of recipes, of dishes offered, and of later choices."""

    label: str
    recipes: float
    offered: float
    chosen: float

    @classmethod
    def of(cls, measures: Measures) -> "Known":
        known, lists = np.isfinite(measures.attribute.plausible), measures.lists
        parts = known, known[lists[lists >= 0]], known[measures.evaluation.held_out.indices]
        return cls(
            measures.attribute.label, *(float((part if len(part) else known).mean()) for part in parts)
        )

    @property
    def is_enough(self) -> bool:
        return min(self.offered, self.chosen) >= ENOUGH

    @property
    def sentence(self) -> str:
        if self.recipes == 1:
            return f"Every recipe has a value for {self.label}."
        return (
            f"There is a value for {self.label} on {percent(self.recipes)} of recipes: "
            f"{percent(self.offered)} of the dishes offered and {percent(self.chosen)} of those later chosen."
        )


@dataclass(frozen=True)
class Coverage:
    """Counts of users, each within the one before: all, those with held-out rows, those audited (fewer in a
    sample), and those in a group large enough to judge.

    without_list: audited users whose list is empty. known: None on data without attributes.
    """

    diners: int
    with_later_choices: int
    audited: int
    judged: int
    without_list: int
    known: Known | None

    @property
    def is_thin(self) -> bool:
        """Whether too few dishes have a value to speak for the rest."""
        return self.known is not None and not self.known.is_enough

    @property
    def sentence(self) -> str:
        reasons = {
            "with no later choices": self.diners - self.with_later_choices,
            "outside the sample": self.with_later_choices - self.audited,
            "in groups too small to judge": self.audited - self.judged,
        }
        if left := [f"{count:,} {reason}" for reason, count in reasons.items() if count]:
            parts = [f"{self.judged:,} of {self.diners:,} diners were judged, which leaves {listed(left)}."]
        else:
            parts = [f"All {self.diners:,} diners were judged."]
        if self.without_list:
            parts.append(f"Diners with no list, who count as misses and have no gap: {self.without_list:,}.")
        return " ".join([*parts, self.known.sentence] if self.known else parts)
