"""The audited lists beside other lists for the same users: another recommender's, or their own once fixed."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from engine.analysis.audit.figures import Figures
from engine.analysis.audit.gaps import MIN_GROUP, UNKNOWN, corrected_mean
from engine.analysis.audit.measures import ACCURACY, MISMATCH
from engine.analysis.audit.words import listed, some
from engine.analysis.groups.grouping import EVERYONE, Group
from engine.evaluation.intervals import Estimate, paired

MOST_TOLD = 3


@dataclass(frozen=True)
class Effect:
    """One measure of the audited lists (`before`) and the others (`after`).

    difference: after less before, paired within users, with its 95% interval.
    """

    before: float
    after: float
    difference: Estimate

    @property
    def relative(self) -> float:
        return self.after / self.before - 1 if self.before else 0.0


class Pairing:
    """lists: the other ones, over the audit's users. labels: of the audited lists and of those."""

    def __init__(self, audit: Figures, lists: np.ndarray, labels: tuple[str, str]) -> None:
        self.audit, self.lists, self.labels = audit, lists, labels
        self._effects: dict[Group, dict[str, Effect]] = {}

    @property
    def groups(self) -> list[Group]:
        return [*self.audit.judged, EVERYONE]

    @cached_property
    def after(self) -> dict[str, np.ndarray]:
        """Each user's measures under the other lists."""
        return self.audit.measures.judge(self.lists)

    @property
    def compared(self) -> list[str]:
        names = (self.audit.names.gap, ACCURACY, MISMATCH, "miscalibration_history")
        return [name for name in names if name in self.after]

    def changes(self, group: Group = EVERYONE) -> dict[str, Effect]:
        """Each compared measure's Effect, over the group's users who have it under both."""
        if group not in self._effects:
            self._effects[group] = {name: self._effect(name, group) for name in self.compared}
        return self._effects[group]

    def clear_change(self, measure: str, group: Group) -> int:
        """The sign of a difference that stays clear once corrected for the number of groups; else 0."""
        before, after = self._paired(measure, group)
        change = corrected_mean(after - before, len(self.groups))
        return int(np.sign(change.mean)) if change.excludes_zero else 0

    def sentence(self) -> str:
        """Where the two differ most."""
        audit, (first, second) = self.audit, self.labels
        if len(audit.measures.table) < MIN_GROUP:
            return "These diners are too few to compare the two."
        if not (moved := self._moved()):
            return self._quality()
        before, after = self._gaps(moved[0])
        return (
            f"The gap to later choices for {moved[0].within_sentence} is {before} {audit.words.unit} a dish "
            f"under {first}, and {after} under {second}."
        )

    def by_group(self) -> str:
        """What `sentence` leaves out."""
        if len(self.audit.measures.table) < MIN_GROUP:
            return ""
        if moved := self._moved():
            return " ".join(filter(None, [self.moves(moved[1:]), self._quality(), self.losers()]))
        if not self.audit.measures.has_values:
            return self.losers()
        told = "No judged group’s gap to later choices clearly differs."
        if self.audit.coverage.is_thin:
            told = "Too few dishes have a value to compare the gaps."
        return f"{told} {self.losers()}".strip()

    def moves(self, groups: list[Group]) -> str:
        """A sentence on how the first few of these groups' gaps change, or "" for none."""
        moves = [
            "from {} to {} for {}".format(*self._gaps(group), group.within_sentence)
            for group in groups[:MOST_TOLD]
        ]
        return f"The gap to later choices goes {listed(moves)}." if moves else ""

    def losers(self) -> str:
        """A sentence on the groups whose ranking quality clearly falls, or "" for none."""
        losses = [
            f"{-self.changes(group)[ACCURACY].relative:.1%} for {group.within_sentence}"
            for group in self.audit.judged
            if self.clear_change(ACCURACY, group) < 0
        ]
        return f"Ranking quality clearly falls, by {some(losses, MOST_TOLD + 1)}." if losses else ""

    def change_table(self) -> pd.DataFrame:
        """A row for each group and measure."""
        words = self.audit.words
        rows = [
            (
                group.label,
                words[name].full,
                words.figure(name, effect.before),
                words.figure(name, effect.after),
                words.with_span(name, effect.difference, signed=True),
            )
            for group in self.groups
            for name, effect in self.changes(group).items()
        ]
        return pd.DataFrame(rows, columns=["Group", "Measure", *self.labels, "Difference"])

    def to_json(self) -> dict[str, Any]:
        return {
            "sentence": f"{self.sentence()} {self.by_group()}".strip(),
            "everyone": self._group_json(EVERYONE),
            "groups": {group.name: self._group_json(group) for group in self.audit.judged},
        }

    def _group_json(self, group: Group) -> dict[str, Any]:
        return {"changes": self.changes(group)}

    def _moved(self) -> list[Group]:
        """The groups whose gap clearly differs, the widest gap first."""
        name = self.audit.names.gap
        if name not in self.after or self.audit.coverage.is_thin:
            return []
        moved = {
            group: self.changes(group)[name] for group in self.audit.judged if self.clear_change(name, group)
        }
        return sorted(moved, key=lambda group: -max(abs(moved[group].before), abs(moved[group].after)))

    def _gaps(self, group: Group) -> tuple[str, str]:
        name, figure = self.audit.names.gap, self.audit.words.figure
        effect = self.changes(group)[name]
        return figure(name, effect.before), figure(name, effect.after)

    def _quality(self) -> str:
        effect, (first, second) = self.changes()[ACCURACY], self.labels
        if not effect.difference.excludes_zero:
            return f"{first} and {second} do not clearly differ in ranking quality."
        size = f"{abs(effect.relative):.1%} " if effect.before else ""
        side = "higher" if effect.after > effect.before else "lower"
        return f"Ranking quality is {size}{side} under {second}."

    def _effect(self, measure: str, group: Group) -> Effect:
        before, after = self._paired(measure, group)
        if not len(before):
            return Effect(np.nan, np.nan, UNKNOWN)
        return Effect(float(before.mean()), float(after.mean()), paired(after - before))

    def _paired(self, measure: str, group: Group) -> tuple[np.ndarray, np.ndarray]:
        rows = self.audit.rows(group)
        before, after = self.audit.measures.table[measure].to_numpy()[rows], self.after[measure][rows]
        both = np.isfinite(before + after)
        return before[both], after[both]
