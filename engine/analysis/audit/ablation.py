"""SCHGN's Table 5: each group's accuracy with and without calories."""

from dataclasses import dataclass

import pandas as pd

from engine.analysis.audit.figures import Figures
from engine.analysis.audit.gaps import corrected_mean
from engine.analysis.audit.measures import ACCURACY, ACCURACY_METRICS
from engine.analysis.audit.words import listed
from engine.analysis.groups.grouping import Group
from engine.evaluation.intervals import Estimate
from engine.evaluation.result import Evaluation


@dataclass(frozen=True)
class Gain:
    group: Group
    metric: str
    with_calories: float
    without_calories: float
    gain: Estimate

    @property
    def in_words(self) -> str:
        size = f"by {abs(self.gain.mean) / self.without_calories:.0%} " if self.without_calories else ""
        return f"{size}for {self.group.within_sentence}"


@dataclass(frozen=True, eq=False)
class Ablation:
    audit: Figures
    gains: list[Gain]

    caption = (
        "Gains are paired within diners, and their intervals corrected for the table's size. "
        "Each side is one training run, so another seed could also move them."
    )

    @classmethod
    def of(cls, audit: Figures, with_calories: pd.DataFrame, without_calories: pd.DataFrame) -> "Ablation":
        """From two tables of `accuracy` that cover the judged groups."""
        gains, comparisons = [], len(audit.judged) * len(ACCURACY_METRICS)
        for group in audit.judged:
            users = audit.measures.evaluation.users[audit.members[group]]
            full, bare = with_calories.loc[users], without_calories.loc[users]
            for name in ACCURACY_METRICS:
                gain = corrected_mean((full[name] - bare[name]).to_numpy(), comparisons)
                gains.append(Gain(group, name, float(full[name].mean()), float(bare[name].mean()), gain))
        return cls(audit, gains)

    def sentence(self) -> str:
        clear = [one for one in self.gains if one.metric == ACCURACY and one.gain.excludes_zero]
        effects = []
        for verb, sign in (("raises", 1), ("lowers", -1)):
            if amounts := [one.in_words for one in clear if one.gain.mean * sign > 0]:
                effects.append(f"{verb} ranking quality {listed(amounts)}")
        if not effects:
            return (
                "Knowing calories makes no clear difference to ranking quality in any group that was judged."
            )
        return f"In this one pair of training runs, knowing calories {', but '.join(effects)}."

    def table(self) -> pd.DataFrame:
        words = self.audit.words
        return pd.DataFrame(
            {
                "Group": one.group.label,
                "Measure": words[one.metric].full,
                "With calories": words.figure(one.metric, one.with_calories),
                "Without": words.figure(one.metric, one.without_calories),
                "Gain": words.with_span(one.metric, one.gain, signed=True),
                "Clear?": "yes" if one.gain.excludes_zero else "no",
            }
            for one in self.gains
        )


def accuracy(evaluation: Evaluation) -> pd.DataFrame:
    """The table's metrics, indexed by user."""
    return pd.DataFrame({name: evaluation.per_user(name) for name in ACCURACY_METRICS}, evaluation.users)
