"""The map of users, history kcal against list kcal: its fitted lines, and a region of it as a group."""

from math import floor
from typing import NamedTuple

import numpy as np

from engine.analysis.audit.gaps import MIN_GROUP
from engine.analysis.audit.measures import Measures
from engine.analysis.groups.grouping import Group, Grouping
from engine.errors import PalateError

SELECTION = "selection"
GROUPS = (Group("selected", "Selected", "The selected diners"), Group("others", "Others", "The other diners"))
AXES = ("kcal_history", "kcal_list")
SAMPLED = 400  # A browser takes over 0.1 s to draw a thousand marks, and more only hide each other.
CELLS = (48, 28)


class Box(NamedTuple):
    """In kcal per dish."""

    history_low: float
    history_high: float
    list_low: float
    list_high: float

    @classmethod
    def parse(cls, text: str) -> "Box":
        try:
            box = cls(*map(float, text.split(",")))
            if box.history_low < box.history_high and box.list_low < box.list_high:
                return box
        except (TypeError, ValueError):
            pass
        raise PalateError(
            f"{text!r} is not a region of the map. Give the lowest and highest kcal of the history, then of "
            "the list, as in 200,300,350,500."
        )

    @classmethod
    def around(cls, across: list[float], up: list[float]) -> "Box":
        """In whole kcal, from two corners in any order."""
        return cls(*(edge for ends in (across, up) for edge in (floor(min(ends)), floor(max(ends)) + 1)))

    def __str__(self) -> str:
        return ",".join(f"{edge:g}" for edge in self)


def by_selection(measures: Measures, box: Box) -> Grouping:
    """Both axes are known before any held-out row is, so the groups can still be judged on those."""
    if not measures.has_calories:
        raise PalateError(
            "The map needs calories, and there are none here. Choose a rule instead of a region."
        )
    table, evaluation = measures.table, measures.evaluation
    inside = table["kcal_history"].between(*box[:2]) & table["kcal_list"].between(*box[2:])
    codes = np.ones(evaluation.data.n_users, np.int64)
    codes[evaluation.users[inside]] = 0
    description = (
        "Histories of {:,.0f} to {:,.0f} kcal a dish, with lists of {:,.0f} to {:,.0f}. "
        "Take its gaps as leads: the region was drawn after looking, "
        "and picking out heavy or light lists builds in a kcal gap."
    ).format(*box)
    return Grouping(SELECTION, description, GROUPS, codes)


def fitted_lines(measures: Measures) -> dict[str, tuple[float, float]]:
    """Slope and intercept of `kcal_list` and `kcal_held_out` on history, fitted over the same users."""
    table = measures.table[["kcal_history", "kcal_list", "kcal_held_out"]].dropna()
    history = table.pop("kcal_history")
    if len(history) < MIN_GROUP or history.round(3).nunique() < 2:
        return {}
    return {str(name): tuple(np.polyfit(history, column, 1).tolist()) for name, column in table.items()}


def lines_sentence(measures: Measures) -> str:
    if not (lines := fitted_lines(measures)):
        return ""
    offered, chosen = (
        f"{abs(100 * slope):,.0f} {'less' if slope < -0.005 else 'more'}" for slope, _ in lines.values()
    )
    return (
        f"For every 100 kcal more in a history, the model offers {offered} "
        f"and diners go on to choose {chosen}."
    )


def drawn(measures: Measures) -> np.ndarray:
    """A mask of the users who get a mark: all or, of many, a seeded sample and one from every occupied
    cell of a fine grid, so that the crowd keeps its shape and no outlier goes missing.
    """
    points = measures.table[list(AXES)].dropna()
    points = points.sample(frac=1, random_state=0)
    steps = [np.ptp(reach(points[axis].to_numpy())) / cells for axis, cells in zip(AXES, CELLS, strict=True)]
    kept = (np.arange(len(points)) < SAMPLED) | ~(points // steps).duplicated()
    return measures.table.index.isin(points.index[kept])


def caption(measures: Measures) -> str:
    marks, placed = int(drawn(measures).sum()), len(measures.table[list(AXES)].dropna())
    thinned = f" Crowds are thinned, to {marks:,} of {placed:,} marks; lines and regions count everyone."
    return f"{lines_sentence(measures)} Each mark is a diner.{thinned * (marks < placed)}".strip()


def reach(values: np.ndarray) -> list[float]:
    """An axis for nearly everyone. The few beyond it are there on zooming out."""
    known = values[np.isfinite(values)]
    low, high = np.quantile(known, [0.002, 0.998]).tolist() if len(known) else (0, 0)
    margin = 0.06 * (high - low) + 1
    return [low - margin, high + margin]
