"""One model across the settings of a knob."""

import math
from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

import pandas as pd

from engine.analysis.comparison.change import Change, direction
from engine.evaluation.result import Evaluation

COLUMNS = ("mean", "low", "high", "change", "change_low", "change_high", "spread_to_clear")


def outcome(
    found: Evaluation | None, default: Evaluation | None, metric: str, spread: float
) -> dict[str, Any]:
    """One setting's metric and its change from the default; NaN for whatever has not been measured."""
    row: dict[str, Any] = {**dict.fromkeys(COLUMNS, math.nan), "verdict": ""}
    if found:
        row |= asdict(found.estimate(metric))
    if found and default:
        row |= Change.between(found, default, metric, spread).columns()
    return row


def with_best(rows: Iterable[dict[str, Any]], metric: str) -> pd.DataFrame:
    """Marks the row with the best `valid`. Test rows take no part, so they can still judge the choice."""
    table = pd.DataFrame(rows)
    merit = direction(metric) * table["valid"]
    table["best"] = table.index == (merit.idxmax() if merit.count() > 1 else -1)
    return table
