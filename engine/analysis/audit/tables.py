"""An audit's figures as text, for the terminal, the report and the page."""

import pandas as pd

from engine.analysis.audit.figures import Figures
from engine.analysis.audit.gaps import MIN_GROUP
from engine.analysis.audit.measures import RECALL
from engine.analysis.groups.grouping import Group
from engine.analysis.groups.rules import MOST_GROUPS
from engine.data.personal import FEWEST_SHARING

ADJUSTED = "At equal history length"


class Tables(Figures):
    def group_table(self) -> pd.DataFrame:
        """A row per measure and a column per group, with 95% intervals."""
        words = self.words
        measures = [name for name in words if name in self.measures.table]
        components = list(self.measures.attention)
        labels = ["Diners", *(words[name].full for name in measures)]
        columns = [("Measure", [*labels, *(f"Attention on {name}" for name in components)])]
        for group, size in self.sizes.items():
            cells = [f"{size:,} ({size / len(self.measures.table):.0%})"]
            if group in self.judged:
                cells += [words.with_span(name, self.means[group][name]) for name in measures]
                cells += [words.with_span("attention", self.attention[group][name]) for name in components]
            else:
                cells += ["too small to judge"] + ["–"] * (len(measures) + len(components) - 1)
            columns.append((group.label, cells))
        return pd.concat([pd.Series(cells, name=label) for label, cells in columns], axis=1)

    def gap_table(self) -> pd.DataFrame:
        """A row of text for each of `gaps`: as measured, at equal history length, and whether it is clear."""
        table = pd.DataFrame(
            {
                "Measure": self.words[gap.measure].full,
                "Group": gap.group.label,
                "As measured": self.words.with_span(gap.measure, gap.raw, signed=True),
                ADJUSTED: self.words.with_span(gap.measure, gap.adjusted, signed=True),
                "Clear?": "yes" if gap.best.excludes_zero else "no",
            }
            for gap in self.gaps
        )
        return table.drop(columns=ADJUSTED) if self.grouping.by_length else table

    def breach_table(self) -> pd.DataFrame:
        """A row for each of the restrictions that are most often broken."""
        rows = [
            (text, f"{diners:,}", f"{broken:,} ({broken / diners:.0%})", f"{wrong:,} of {dishes:,}")
            for text, diners, broken, dishes, wrong in (
                self.breaches.table.to_numpy() if self.breaches else []
            )
            if diners >= FEWEST_SHARING
        ]
        return pd.DataFrame(
            rows[:MOST_GROUPS], columns=["Restriction", "Diners", "Lists that break it", "Dishes"]
        )

    @property
    def breach_caption(self) -> str:
        if (found := self.breaches) is None:
            return ""
        unread = f" Could not tell for {found.unread:,} more, whose restrictions cannot be read."
        told = f"{found.broken:,} of {found.diners:,} diners with restrictions have a list that breaks them."
        return told + unread * bool(found.unread)

    def meanings(self) -> pd.DataFrame:
        rows = [
            (words.full, words.meaning) for name, words in self.words.items() if name in self.measures.table
        ]
        return pd.DataFrame(rows, columns=["Measure", "Meaning"])

    @property
    def gaps_caption(self) -> str:
        unfair = (
            "Calorie error and mismatch with history"
            if self.attribute.is_calories
            else "Mismatches with history"
        )
        return (
            f"Each group less everyone else. The intervals are widened for this audit's {self.comparisons} "
            "comparisons, so that chance alone pushes any of them off zero in at most about 1 audit in 20."
        ) + self.measures.has_values * (
            f" {unfair} differ between leaning groups even for a perfect model, so they make no finding."
        )

    @property
    def groups_caption(self) -> str:
        """What the rule is and, for one that reads an attribute, how much of it is chance."""
        check, lean = self.grouping.check, self.grouping.rule == "lean"
        if check is None:
            return self.grouping.description
        chance = "chance alone would flag" if lean else "with calories shuffled it selects"
        text = (
            f"{self.grouping.description} The rule {'flags' if lean else 'puts in group A'} "
            f"{check.flagged:.1%} of diners; {chance} {check.flagged_by_chance:.1%}."
        )
        if check.recurs is None or check.recurs_by_chance is None:
            return text
        again = "lean the same way" if lean else "pass the rule again"
        return (
            f"{text} Of the flagged, {check.recurs:.0%} {again} in their later choices "
            f"({check.recurs_by_chance:.0%} by chance)."
        )

    def portrait(self, group: Group) -> tuple[str, str]:
        """A sentence on one group, and a line of detail."""
        size, names, unit = self.sizes[group], self.names, self.words.unit
        if group not in self.judged:
            return f"{group.subject} are too few to judge.", f"There are {size:,}, and it takes {MIN_GROUP}."
        means = {name: self.words.figure(name, value.mean) for name, value in self.means[group].items()}
        detail = f"They are {size:,} diners, or {size / len(self.measures.table):.0%} of those audited."
        if means.get(names.gap, "–") == "–" or self.coverage.is_thin:
            return f"{group.subject} find {means[RECALL]} of their later choices in their lists.", detail
        return (
            f"{group.subject} are offered {means[names.offered]} {unit} a dish, "
            f"and go on to choose {means[names.chosen]}.",
            f"{detail} Their histories average {means[names.history]} {unit} a dish.",
        )
