"""The audit's charts, as Plotly figures that the page and the report share.

Plotly reads tags in any text, so every label that may come from the data is escaped.
"""

from html import escape
from itertools import cycle
from typing import Any

import numpy as np
from plotly.graph_objects import Figure

from engine.analysis import colours
from engine.analysis.audit.ablation import Cell
from engine.analysis.audit.figures import Figures
from engine.analysis.audit.fix import EVERYONE, Fix
from engine.analysis.audit.map import AXES, Box, drawn, fitted_lines, reach
from engine.analysis.audit.measures import ACCURACY
from engine.analysis.audit.words import WORDS, with_span
from engine.analysis.groups.grouping import Group
from engine.evaluation.intervals import Estimate

SYMBOLS = ("triangle-down", "circle", "triangle-up", "square", "diamond", "cross", "x", "star")
PARTS = {
    "history": ("History", colours.HISTORY, ""),
    "list": ("Offered", colours.LIST, "/"),
    "held_out": ("Later chosen", colours.HELD_OUT, "."),
}
LINES = {
    "kcal_list": ("What the model offers", colours.LIST, "solid"),
    "kcal_held_out": ("What they go on to choose", colours.HELD_OUT, "dash"),
}

FIXED = {"fixedrange": True}


def _map_order(audit: Figures) -> list[Group]:
    """The groups in the order of the map's traces: largest first, so that it hides no other."""
    return sorted(
        (group for group in audit.sizes if audit.sizes[group]), key=lambda group: -audit.sizes[group]
    )


def user_map(audit: Figures, box: Box | None = None) -> Figure:
    table, marks, shown, traces = audit.measures.table, _marks(audit), drawn(audit.measures), []
    x, y = (table[column].to_numpy(np.float32).round() for column in AXES)
    for group in _map_order(audit):
        member, faint = audit.members[group] & shown, marks[group]["color"] == colours.GREY
        traces.append(
            {
                "mode": "markers",
                "name": f"{_label(group)} ({audit.sizes[group]:,})",
                "legendrank": audit.grouping.groups.index(group),
                "x": x[member],
                "y": y[member],
                "marker": marks[group] | {"size": 6 if faint else 8, "opacity": 0.35 if faint else 0.8},
                "hovertemplate": "History %{x:,.0f} kcal<br>Offered %{y:,.0f} kcal<extra></extra>",
            }
        )
    lines = fitted_lines(audit.measures)
    across, up = reach(x), reach(np.concatenate([y, *(start + slope * x for slope, start in lines.values())]))
    for column, (slope, start) in lines.items():
        name, colour, dash = LINES[column]
        line = {"name": name, "line": {"color": colour, "dash": dash, "width": 3.5}, "hoverinfo": "skip"}
        ends = {"x": across, "y": [start + slope * end for end in across]}
        traces.append({"mode": "lines", **ends, **line})
    outline = {"type": "rect", "line": {"color": colours.BLUE, "dash": "dot"}}
    layout = {
        "height": 400 + 6 * len(traces),
        "xaxis": {"title": "Their history, kcal per dish", "range": across},
        "yaxis": {"title": "Offered to them, kcal per dish", "range": up},
        "modebar": {"orientation": "v", "remove": ["toImage", "zoom", "pan", "select"]},
        "shapes": [outline | dict(zip(("x0", "x1", "y0", "y1"), box, strict=True))] if box else [],
        "legend": {"itemsizing": "constant"},
    }
    return Figure(traces, layout)


def user_at(audit: Figures, trace: int, point: int) -> int | None:
    """The user whom a point of the map stands for; None for a point of a fitted line."""
    order = _map_order(audit)
    if trace >= len(order):
        return None
    return int(audit.measures.evaluation.users[audit.members[order[trace]] & drawn(audit.measures)][point])


def group_means(audit: Figures, measure: str) -> Figure:
    """Each judged group's mean with its interval."""
    values = {group: audit.means[group][measure] for group in audit.judged}
    return _intervals(audit, values, measure, WORDS[measure].axis)


def gains(audit: Figures, cells: list[Cell]) -> Figure:
    values = {cell.group: cell.gain for cell in cells if cell.metric == ACCURACY}
    return _intervals(audit, values, ACCURACY, "Gain in ranking quality from calories")


def histogram(audit: Figures, group: Group) -> Figure:
    traces = [
        {
            "type": "bar",
            "name": name,
            "x": audit.measures.bin_labels,
            "y": audit.histograms[group][part],
            "marker": {
                "color": colour,
                "pattern": {"shape": pattern, "fillmode": "overlay", "solidity": 0.15},
            },
            "hovertemplate": "%{y:.0%}",
        }
        for part, (name, colour, pattern) in PARTS.items()
    ]
    layout = {
        "height": 300,
        "xaxis": {"title": "Kcal per dish", "type": "category", **FIXED},
        "yaxis": {"title": "Share of dishes", "tickformat": ".0%", **FIXED},
    }
    return Figure(traces, layout)


def trade_off(fix: Fix) -> Figure:
    """Each group's path as the strength rises, with a large mark at the chosen strength."""
    marks = _marks(fix.audit) | {EVERYONE: {"color": colours.GREEN, "symbol": "hexagon"}}
    traces = [
        {
            "name": _label(group),
            "mode": "lines+markers",
            "x": curve["miscalibration_history"].to_numpy(),
            "y": curve[ACCURACY].to_numpy(),
            "customdata": curve.index.to_numpy(),
            "line": {"color": marks[group]["color"], "dash": "dot" if group is EVERYONE else "solid"},
            "marker": marks[group] | {"size": np.where(curve.index == fix.strength, 16, 5), "opacity": 1},
            "hovertemplate": "Strength %{customdata:.2f}<br>Mismatch %{x:.2f}<br>Quality %{y:.3f}",
        }
        for group, curve in fix.curve.items()
    ]
    layout = {
        "height": 340,
        "xaxis": {
            "title": "Calorie mismatch with history (stronger fix →)",
            "autorange": "reversed",
            **FIXED,
        },
        "yaxis": {"title": WORDS[ACCURACY].axis, "rangemode": "tozero", **FIXED},
        "legend": {"itemsizing": "constant"},
    }
    return Figure(traces, layout)


def _intervals(audit: Figures, values: dict[Group, Estimate], measure: str, title: str) -> Figure:
    marks, traces = _marks(audit), []
    for place, (group, value) in enumerate(values.items()):
        error = {"array": [value.high - value.mean], "arrayminus": [value.mean - value.low], "width": 0}
        traces.append(
            {
                "x": [value.mean],
                "y": [place],
                "mode": "markers",
                "marker": marks[group] | {"size": 15},
                "error_x": error | {"color": marks[group]["color"], "thickness": 2.5},
                "hovertemplate": with_span(measure, value) + "<extra></extra>",
            }
        )
    count = len(traces)
    ticks = {"tickvals": list(range(count)), "ticktext": [_label(group) for group in values]}
    zero = {"zeroline": True, "zerolinecolor": colours.GREY, "rangemode": "tozero", "showgrid": True}
    layout = {
        "height": 85 + 36 * count,
        "showlegend": False,
        "xaxis": {
            "title": title,
            "tickformat": ".0%" if "%" in WORDS[measure].format else None,
            **zero,
            **FIXED,
        },
        "yaxis": {**ticks, "range": [count - 0.5, -0.5], "zeroline": False, "showgrid": False, **FIXED},
    }
    return Figure(traces, layout)


def _marks(audit: Figures) -> dict[Group, dict[str, Any]]:
    tones = colours.group_colours(audit.grouping.names)
    pairs = zip(audit.grouping.groups, cycle(SYMBOLS))
    return {group: {"color": tones[group.name], "symbol": symbol} for group, symbol in pairs}


def _label(group: Group) -> str:
    return escape(group.label, quote=False)
