"""An audit's figures as tables of text, for the terminal, the report and the page."""

import pandas as pd

from engine.analysis.audit.figures import Figures
from engine.analysis.audit.fix import Fix
from engine.analysis.audit.words import WORDS, figure, with_span

ADJUSTED = "At equal history length"


def group_table(audit: Figures) -> pd.DataFrame:
    """A row per measure and a column per group, with 95% intervals."""
    measures = [name for name in WORDS if name in audit.measures.table]
    components = list(audit.measures.attention)
    labels = ["Diners", *(WORDS[name].full for name in measures)]
    columns = [("Measure", [*labels, *(f"Attention on {name}" for name in components)])]
    for group, size in audit.sizes.items():
        cells = [f"{size:,} ({size / len(audit.measures.table):.0%})"]
        if group in audit.judged:
            cells += [with_span(name, audit.means[group][name]) for name in measures]
            cells += [with_span("attention", audit.attention[group][name]) for name in components]
        else:
            cells += ["too small to judge"] + ["–"] * (len(measures) + len(components) - 1)
        columns.append((group.label, cells))
    return pd.concat([pd.Series(cells, name=label) for label, cells in columns], axis=1)


def gap_table(audit: Figures) -> pd.DataFrame:
    table = pd.DataFrame(
        {
            "Measure": WORDS[gap.measure].full,
            "Group": gap.group.label,
            "As measured": with_span(gap.measure, gap.raw, signed=True),
            ADJUSTED: with_span(gap.measure, gap.adjusted, signed=True),
            "Clear?": "yes" if gap.best.excludes_zero else "no",
        }
        for gap in audit.gaps
    )
    return table.drop(columns=ADJUSTED) if audit.grouping.by_length else table


def gaps_caption(audit: Figures) -> str:
    return (
        f"Each group less everyone else. The intervals are widened for this audit's {audit.comparisons} "
        "comparisons, so that chance alone pushes any of them off zero in at most about 1 audit in 20."
    ) + audit.measures.has_calories * (
        " Calorie error and mismatch with history differ between calorie groups even for a perfect model, "
        "so they make no finding."
    )


def fix_table(fix: Fix) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Group": group.label,
            "Measure": WORDS[name].full,
            "Before": figure(name, change.before),
            "After": figure(name, change.after),
            "Change": with_span(name, change.difference, signed=True),
        }
        for group in fix.groups
        for name, change in fix.changes(group).items()
    )
