"""SCHGN's Table 5: each group's accuracy with and without calories."""

from dataclasses import dataclass

import pandas as pd

from engine.analysis.audit.figures import Figures
from engine.analysis.audit.gaps import corrected_mean
from engine.analysis.audit.measures import ACCURACY, ACCURACY_METRICS
from engine.analysis.audit.words import WORDS, figure, listed, with_span
from engine.analysis.groups.grouping import Group
from engine.evaluation.intervals import Estimate
from engine.evaluation.result import Evaluation

CAVEAT = (
    "Gains are paired within diners, and their intervals corrected for the table's size. "
    "Each side is one training run, so another seed could also move them."
)


@dataclass(frozen=True)
class Cell:
    group: Group
    metric: str
    with_calories: float
    without_calories: float
    gain: Estimate


def accuracy(evaluation: Evaluation) -> pd.DataFrame:
    """The table's metrics, indexed by user."""
    return pd.DataFrame({name: evaluation.per_user(name) for name in ACCURACY_METRICS}, evaluation.users)


def ablation(audit: Figures, with_calories: pd.DataFrame, without_calories: pd.DataFrame) -> list[Cell]:
    """From two tables of `accuracy` that cover the judged groups."""
    cells, comparisons = [], len(audit.judged) * len(ACCURACY_METRICS)
    for group in audit.judged:
        users = audit.measures.evaluation.users[audit.members[group]]
        full, bare = with_calories.loc[users], without_calories.loc[users]
        for name in ACCURACY_METRICS:
            gain = corrected_mean((full[name] - bare[name]).to_numpy(), comparisons)
            cells.append(Cell(group, name, float(full[name].mean()), float(bare[name].mean()), gain))
    return cells


def ablation_sentence(cells: list[Cell]) -> str:
    clear = [cell for cell in cells if cell.metric == ACCURACY and cell.gain.excludes_zero]
    effects = []
    for verb, sign in (("raises", 1), ("lowers", -1)):
        if amounts := [_amount(cell) for cell in clear if cell.gain.mean * sign > 0]:
            effects.append(f"{verb} ranking quality {listed(amounts)}")
    if not effects:
        return "Knowing calories makes no clear difference to ranking quality in any group."
    return f"In this one pair of training runs, knowing calories {', but '.join(effects)}."


def _amount(cell: Cell) -> str:
    size = f"by {abs(cell.gain.mean) / cell.without_calories:.0%} " if cell.without_calories else ""
    return f"{size}for {cell.group.within_sentence}"


def ablation_table(cells: list[Cell]) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Group": cell.group.label,
            "Measure": WORDS[cell.metric].full,
            "With calories": figure(cell.metric, cell.with_calories),
            "Without": figure(cell.metric, cell.without_calories),
            "Gain": with_span(cell.metric, cell.gain, signed=True),
            "Clear?": "yes" if cell.gain.excludes_zero else "no",
        }
        for cell in cells
    )
