"""The map of users, their history against their list: its curves, and a region of it as a group."""

from math import floor
from typing import NamedTuple

import numpy as np
import pandas as pd

from engine.analysis.audit.gaps import MIN_GROUP
from engine.analysis.audit.measures import Measures
from engine.analysis.groups.grouping import Group, Grouping
from engine.errors import PalateError

SELECTION = "selection"
GROUPS = (Group("selected", "Selected", "The selected diners"), Group("others", "Others", "The other diners"))
SAMPLED = 400  # A browser takes over 0.1 s to draw a thousand marks, and more only hide each other.
CELLS = (48, 28)
BANDS = (0, 0.04, 0.12, 0.25, 0.42, 0.58, 0.75, 0.88, 0.96, 1)  # Narrower at the ends, where users lean.


class Box(NamedTuple):
    """In the attribute's unit, per dish."""

    history_low: float
    history_high: float
    list_low: float
    list_high: float

    @classmethod
    def of(cls, given: object) -> "Box":
        """From four numbers, or their text with commas. Raises PalateError for anything else."""
        try:
            box = cls(*map(float, given.split(",") if isinstance(given, str) else np.ravel(given)))  # type: ignore[call-overload]
            if box.history_low < box.history_high and box.list_low < box.list_high:
                return box
        except (TypeError, ValueError):
            pass
        raise PalateError(
            f"{given!r} is not a region of the map. Give the lowest and highest value of the history, then "
            "of the list, as in 200,300,350,500."
        )

    @classmethod
    def around(cls, across: list[float], up: list[float], decimals: int) -> "Box":
        """From two corners in any order."""
        scale = 10**decimals
        edges = ((floor(min(ends) * scale), floor(max(ends) * scale) + 1) for ends in (across, up))
        return cls(*(edge / scale for pair in edges for edge in pair))

    def __str__(self) -> str:
        return ",".join(f"{edge:.12g}" for edge in self)


def points(measures: Measures) -> pd.DataFrame:
    """The two axes."""
    return measures.table[[measures.names.history, measures.names.offered]]


def by_selection(measures: Measures, box: Box) -> Grouping:
    """Both axes are known before any held-out row is, so the groups can still be judged on those."""
    attribute, evaluation = measures.attribute, measures.evaluation
    if not measures.has_values:
        raise PalateError(
            f"The map needs {attribute.label}, and no recipe has a value. Choose a rule instead of a region."
        )
    across, up = (column for _, column in points(measures).items())
    codes = np.ones(evaluation.data.n_users, np.int64)
    codes[evaluation.users[across.between(*box[:2]) & up.between(*box[2:])]] = 0
    description = (
        f"Histories of {attribute.number(box[0])} to {attribute.amount(box[1])} a dish, with lists of "
        f"{attribute.number(box[2])} to {attribute.number(box[3])}. Take its gaps as leads: the region was "
        "drawn after looking, and picking out high or low lists builds in a gap."
    )
    return Grouping(SELECTION, description, GROUPS, codes, region=box)


def curves(measures: Measures, **others: np.ndarray) -> pd.DataFrame:
    """The mean `history`, `offered` and `chosen` of each band of histories, and of any other values per user.

    All columns are over the same users. Empty where they are too few for two bands.
    """
    columns = {
        name: measures.table[getattr(measures.names, name)] for name in ("history", "offered", "chosen")
    }
    table = pd.DataFrame(columns | others).dropna()
    count = len(table) // MIN_GROUP
    if count < 2:
        return table[:0]
    edges = BANDS if len(table) * BANDS[1] >= MIN_GROUP else np.linspace(0, 1, min(count, len(BANDS) - 1) + 1)
    history = table["history"].to_numpy()
    bands = (history > np.quantile(history, edges[1:-1])[:, None]).sum(0)
    users = np.bincount(bands)
    means = pd.DataFrame({name: np.bincount(bands, table[name]) / users.clip(min=1) for name in table})[
        users > 0
    ]
    return means if len(means) > 1 else table[:0]


def fitted_lines(measures: Measures) -> dict[str, tuple[float, float]]:
    """Slope and intercept of what is offered and what is chosen on history, fitted over the same users."""
    table = measures.table[list(measures.names[:3])].dropna()
    history = table.pop(measures.names.history)
    if len(history) < MIN_GROUP or history.round(measures.attribute.decimals + 3).nunique() < 2:
        return {}
    return {str(name): tuple(np.polyfit(history, column, 1).tolist()) for name, column in table.items()}


def lines_sentence(measures: Measures) -> str:
    if not (lines := fitted_lines(measures)):
        return ""
    attribute = measures.attribute
    step = 10.0 ** (2 - attribute.decimals)
    offered, chosen = (
        f"{attribute.number(abs(step * slope))} {'less' if slope < -0.005 else 'more'}"
        for slope, _ in lines.values()
    )
    return (
        f"For every {f'{step:g} {attribute.unit}'.strip()} more in a history, the lists offer {offered} "
        f"and diners go on to choose {chosen}."
    )


def drawn(measures: Measures) -> np.ndarray:
    """A mask of the users who get a mark: all or, of many, a seeded sample and one from every occupied
    cell of a fine grid, so that the crowd keeps its shape and no outlier goes missing.
    """
    placed = points(measures).dropna().sample(frac=1, random_state=0)
    steps = [np.ptp(reach(axis)) / cells for axis, cells in zip(placed.to_numpy().T, CELLS, strict=True)]
    kept = (np.arange(len(placed)) < SAMPLED) | ~(placed // steps).duplicated()
    return measures.table.index.isin(placed.index[kept])


def caption(measures: Measures, marks: int) -> str:
    placed = len(points(measures).dropna())
    thinned = f" Crowds are thinned, to {marks:,} of {placed:,} marks; curves and regions count everyone."
    return f"{lines_sentence(measures)} Each mark is a diner.{thinned * (marks < placed)}".strip()


def reach(values: np.ndarray) -> list[float]:
    """An axis for nearly everyone. The few beyond it are there on zooming out."""
    known = values[np.isfinite(values)]
    low, high = np.quantile(known, [0.002, 0.998]).tolist() if len(known) else (0, 0)
    margin = 0.06 * (high - low) or 1
    return [low - margin, high + margin]
