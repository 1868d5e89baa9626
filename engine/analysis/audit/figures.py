"""The figures of an audit: one recommender's per-user measures, seen through one grouping."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from engine.analysis.audit.coverage import Coverage, Known
from engine.analysis.audit.gaps import MIN_GROUP, UNKNOWN, corrected_mean, group_gaps
from engine.analysis.audit.measures import ACCURACY, EXCESS, MISMATCH, Measures, Names
from engine.analysis.audit.words import Wording
from engine.analysis.groups.grouping import EVERYONE, Group, Grouping
from engine.analysis.restrictions import Breaches, restrictions_of
from engine.data.attributes import IMPLAUSIBLE, Attribute, known_mean
from engine.data.dataset import Dataset
from engine.errors import PalateError
from engine.evaluation.intervals import Estimate, estimates
from engine.evaluation.result import Evaluation


@dataclass(frozen=True)
class Gap:
    """A group's mean less everyone else's. Both intervals are corrected for the audit's comparisons.

    adjusted: among users with equally long histories. Unknown where length all but decides the group.
    """

    group: Group
    measure: str
    raw: Estimate
    adjusted: Estimate

    @property
    def is_adjusted(self) -> bool:
        return bool(np.isfinite(self.adjusted.mean))

    @property
    def best(self) -> Estimate:
        """The one that findings rest on."""
        return self.adjusted if self.is_adjusted else self.raw


@dataclass(frozen=True, eq=False)
class Figures:
    """source: what was audited, such as the data's digest and the recommender, for every export.

    remarks: what the recommender says of itself. warnings: those that put its figures in doubt.
    """

    measures: Measures
    grouping: Grouping
    source: dict[str, str]
    remarks: Sequence[str] = ()
    warnings: Sequence[str] = ()

    @property
    def data(self) -> Dataset:
        return self.measures.evaluation.data

    @property
    def attribute(self) -> Attribute:
        return self.measures.attribute

    @property
    def names(self) -> Names:
        return self.measures.names

    @cached_property
    def words(self) -> Wording:
        return Wording(self.attribute)

    @cached_property
    def members(self) -> dict[Group, np.ndarray]:
        """Each group's mask over the judged users."""
        codes = self.grouping.codes[self.measures.evaluation.users]
        return {group: codes == code for code, group in enumerate(self.grouping.groups)}

    @cached_property
    def sizes(self) -> dict[Group, int]:
        """Judged users per group."""
        return {group: int(member.sum()) for group, member in self.members.items()}

    @cached_property
    def judged(self) -> list[Group]:
        """The groups that are large enough to judge."""
        return [group for group, size in self.sizes.items() if size >= MIN_GROUP]

    def group(self, name: str) -> Group:
        """The group with one of `grouping.names`. Raises PalateError for any other name."""
        if name not in self.grouping.names:
            known = ", ".join(self.grouping.names)
            raise PalateError(f"This rule has no group {name!r}. Choose from {known}.")
        return self.grouping.groups[self.grouping.names.index(name)]

    @cached_property
    def means(self) -> dict[Group, dict[str, Estimate]]:
        """Every measure of every judged group, with its 95% bootstrap interval."""
        return {group: self.summarise(self.measures.table, group) for group in self.judged}

    @cached_property
    def attention(self) -> dict[Group, dict[str, Estimate]]:
        return {group: self.summarise(self.measures.attention, group) for group in self.judged}

    @cached_property
    def histograms(self) -> dict[Group, dict[str, np.ndarray]]:
        """The mean share of each bin in a group's histories, lists and held-out items."""
        shares = self.measures.shares if self.measures.has_values else {}
        return {
            group: {part: known_mean(mix[self.members[group]]) for part, mix in shares.items()}
            for group in self.judged
        }

    @cached_property
    def comparisons(self) -> int:
        """Each compared measure for each group, and everyone's gap. Two groups make one comparison."""
        filled = sum(size > 0 for size in self.sizes.values())
        groups = len(self.judged) if filled > 2 else len(self.judged) // 2
        return max(1, groups * len(self._compared) + self.measures.has_values)

    @cached_property
    def gaps(self) -> list[Gap]:
        """Each judged group against everyone else, on each measure that enough of both define."""
        if not self.judged:
            return []
        table, gaps = self.measures.table, []
        members = np.stack([self.members[group] for group in self.judged]).T
        for measure in self._compared:
            values = table[measure].to_numpy()
            raw, adjusted = group_gaps(values, members, self.comparisons), [UNKNOWN] * len(self.judged)
            if not self.grouping.by_length:
                adjusted = group_gaps(values, members, self.comparisons, table["train_rows"].to_numpy())
            gaps += [
                Gap(group, measure, *both) for group, *both in zip(self.judged, raw, adjusted, strict=True)
            ]
        return [gap for gap in gaps if np.isfinite(gap.raw.mean)]

    @cached_property
    def overall_gap(self) -> Estimate:
        return corrected_mean(self.measures.gap, self.comparisons)

    @cached_property
    def coverage(self) -> Coverage:
        """How many users were judged, and how many items have a value of the attribute."""
        measures = self.measures
        return Coverage(
            self.data.n_users,
            self.data.n_users - measures.evaluation.left_out,
            len(measures.evaluation.users),
            sum(self.sizes[group] for group in self.judged),
            int((measures.evaluation.lists < 0).all(1).sum()),
            Known.of(measures) if self.data.attributes else None,
        )

    @cached_property
    def breaches(self) -> Breaches | None:
        """How often the lists break their users' restrictions. None where nobody has any."""
        restrictions, measures = restrictions_of(self.data), self.measures
        return restrictions.breaches(measures.evaluation.users, measures.lists) if restrictions else None

    @property
    def notes(self) -> list[str]:
        """Sentences that a reader of the figures needs: who and what was left out, and the `remarks`."""
        attribute, notes = self.attribute, [*self.remarks, *diner_notes(self.measures.evaluation)]
        estimated = int((self.data.items["calories_estimated"] & np.isfinite(self.data.calories)).sum())
        if estimated and attribute.is_calories:
            treatment = "are counted" if self.measures.estimated else "are left out"
            notes.append(f"Recipes whose calories are estimated: {estimated:,}. Those values {treatment}.")
        if implausible := int((np.isfinite(attribute.values) & np.isnan(attribute.plausible)).sum()):
            usual = "median kcal" if attribute.is_calories else f"95th percentile of {attribute.label}"
            notes.append(
                f"Recipes of over {IMPLAUSIBLE} times the {usual}, whose values are left out of the "
                f"measures: {implausible:,}."
            )
        return notes

    def rows(self, group: Group) -> np.ndarray | slice:
        """Picks a group's users, or EVERYONE, from any array over the judged users."""
        return slice(None) if group is EVERYONE else self.members[group]

    def summarise(self, table: pd.DataFrame, group: Group) -> dict[str, Estimate]:
        """The group's mean of each column, where enough of its users define it."""
        values = table.to_numpy(np.float64)[self.members[group]]
        enough = np.isfinite(values).sum(0) >= MIN_GROUP
        return dict(zip(table.columns, estimates(np.where(enough, values, np.nan)), strict=True))

    @property
    def _compared(self) -> list[str]:
        compared = (ACCURACY, self.names.gap, EXCESS, MISMATCH, "miscalibration_history", "cer")
        return [measure for measure in compared if measure in self.measures.table]


def diner_notes(evaluation: Evaluation) -> list[str]:
    """What to know of an evaluation, in the word that pages and reports use for a user."""
    return [note.replace("users", "diners").replace("Users", "Diners") for note in evaluation.notes]
