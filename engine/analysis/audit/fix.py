"""What re-ranking at some strength would gain and cost, for everyone and for each group."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from engine.analysis.audit.figures import Figures
from engine.analysis.audit.gaps import MIN_GROUP, corrected_mean
from engine.analysis.audit.measures import ACCURACY, STRENGTHS, SWEPT, K, known_mean
from engine.analysis.audit.words import figure, listed
from engine.analysis.groups.grouping import Group
from engine.errors import PalateError
from engine.evaluation.intervals import Estimate, paired

DEFAULT_STRENGTH = 0.5
MOST_TOLD = 3
EVERYONE = Group("", "Everyone", "Diners")


@dataclass(frozen=True)
class Change:
    """`difference` is after less before, paired within users."""

    before: float
    after: float
    difference: Estimate

    @property
    def relative(self) -> float:
        return self.after / self.before - 1 if self.before else 0.0


class Example(NamedTuple):
    """One user's list before and after, and the mean kcal of each and of their own choices."""

    before: np.ndarray
    after: np.ndarray
    kcal_before: float
    kcal_after: float
    kcal_history: float
    kcal_held_out: float


@dataclass(frozen=True, eq=False)
class Fix:
    audit: Figures
    strength: float = DEFAULT_STRENGTH

    def __post_init__(self) -> None:
        if not self.audit.measures.has_calories:
            raise PalateError(
                "Re-ranking needs calories, and none are known here. Import some, or count estimated ones."
            )
        if self.strength not in STRENGTHS:
            raise PalateError(f"The strength cannot be {self.strength}. Choose from 0 to 1 in steps of 0.05.")

    @property
    def groups(self) -> list[Group]:
        return [*self.audit.judged, EVERYONE]

    @cached_property
    def curve(self) -> dict[Group, pd.DataFrame]:
        """Each group's mean of each measure, by strength."""
        sweep = self.audit.measures.sweep
        return {
            group: pd.DataFrame(
                {name: known_mean(sweep[name][self._rows(group)]) for name in SWEPT}, STRENGTHS
            )
            for group in self.groups
        }

    def changes(self, group: Group = EVERYONE) -> dict[str, Change]:
        sweep, step = self.audit.measures.sweep, STRENGTHS.index(self.strength)
        before, after = (
            np.stack([sweep[name][self._rows(group), at] for name in SWEPT], 1) for at in (0, step)
        )
        # A list can gain or lose its last known calories, and only users with both figures are paired.
        unpaired = np.isnan(before + after)
        means = (known_mean(np.where(unpaired, np.nan, values)).tolist() for values in (before, after))
        differences = map(paired, (after - before).T)
        return {name: Change(*row) for name, *row in zip(SWEPT, *means, differences, strict=True)}

    def sentence(self, group: Group = EVERYONE) -> str:
        if not self.strength:
            return "At strength 0 every list stays as the model made it."
        changes = self.changes(group)
        mismatch, quality = changes["miscalibration_history"], changes[ACCURACY]
        if not np.isfinite(mismatch.before):
            return "These histories and lists have too few known calories to re-rank."
        whose = "" if group is EVERYONE else f" for {group.within_sentence}"
        if mismatch.after == mismatch.before:
            return f"At this strength, re-ranking changes no list{whose}."
        if len(self.audit.measures.table) < MIN_GROUP:
            cost = "but these diners are too few to judge the cost"
        elif not quality.difference.excludes_zero:
            worst = f" (at worst {-quality.difference.low / quality.before:z.1%})" if quality.before else ""
            cost = f"at no clear cost in ranking quality{worst}"
        elif quality.difference.mean < 0:
            cost = f"and costs {-quality.relative:.1%} of ranking quality"
        else:
            cost = "and improves ranking quality" + (f" by {quality.relative:.1%}" if quality.before else "")
        removed = f"{-mismatch.relative:z.0%} of the calorie mismatch with history"
        return f"Re-ranking removes {removed}{whose}, {cost}."

    def by_group(self) -> str:
        """What the figures for everyone can hide."""
        return f"{self._kcal_moves()} {self._losers()}".strip()

    def _losers(self) -> str:
        quality, losses = self.audit.measures.sweep[ACCURACY], []
        for group in self.audit.judged:
            before, after = quality[self._rows(group)][:, [0, STRENGTHS.index(self.strength)]].T
            if (change := corrected_mean(after - before, len(self.audit.judged))).high < 0:
                losses.append(f"{-change.mean / before.mean():.1%} for {group.within_sentence}")
        return f"Ranking quality clearly falls, by {listed(losses)}." if losses else ""

    def _kcal_moves(self) -> str:
        """Matching a history can overshoot later choices, so each clear move is told, for better or worse."""
        gaps = {group: self.changes(group)["kcal_gap"] for group in self.audit.judged}
        moved = [group for group, gap in gaps.items() if gap.difference.excludes_zero]
        moved.sort(key=lambda group: -abs(gaps[group].difference.mean))
        moves = [
            f"from {figure('kcal_gap', gaps[group].before)} to {figure('kcal_gap', gaps[group].after)} "
            f"for {group.within_sentence}"
            for group in moved[:MOST_TOLD]
        ]
        return f"The kcal gap to later choices goes {listed(moves)}." if moves else ""

    def examples(self, group: Group, count: int) -> np.ndarray:
        """The users whose lists match their history least. Very short histories, mostly noise, come last."""
        table, rows = self.audit.measures.table.iloc[self._rows(group)], self._rows(group)
        order = np.lexsort((-table["miscalibration_history"].fillna(0), table["train_rows"] < K))
        return self.audit.measures.evaluation.users[rows][order[:count]]

    def example(self, user: int) -> Example:
        measures = self.audit.measures
        rows = np.flatnonzero(measures.evaluation.users == user).tolist()
        if not rows:
            raise PalateError("This diner is not among those audited. Choose one who is on the map.")
        lists = np.concatenate([measures.lists[rows], measures.reranker.lists(self.strength, rows)])
        known = measures.table[["kcal_history", "kcal_held_out"]].iloc[rows[0]]
        return Example(*lists, *measures.mean_kcal(lists), *known)

    def table(self) -> pd.DataFrame:
        """`user_id`, `rank` and `item_id` of every judged user's re-ranked list."""
        measures, data = self.audit.measures, self.audit.data
        lists = measures.reranker.lists(self.strength)
        row, position = np.nonzero(lists >= 0)
        return pd.DataFrame(
            {
                "user_id": data.users["user_id"].array[measures.evaluation.users[row]],
                "rank": position + 1,
                "item_id": data.items["item_id"].array[lists[row, position]],
            }
        )

    def _rows(self, group: Group) -> np.ndarray | slice:
        return slice(None) if group is EVERYONE else self.audit.members[group]
