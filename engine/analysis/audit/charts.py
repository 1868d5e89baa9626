"""The audit's charts, as Plotly figures that the page and the report share.

Plotly reads tags in any text, so every label that may come from the data is escaped. Data are lists, since
it draws a figure of arrays again whenever the page does.
"""

from functools import cached_property
from html import escape
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
from plotly.graph_objects import Figure

from engine.analysis import colours
from engine.analysis.audit import map as user_map
from engine.analysis.audit.ablation import Ablation
from engine.analysis.audit.figures import Figures
from engine.analysis.audit.fix import Fix
from engine.analysis.audit.measures import ACCURACY
from engine.analysis.audit.pairing import Pairing
from engine.analysis.groups.grouping import EVERYONE, Group
from engine.evaluation.intervals import Estimate

SHAPES = ("triangle-down", "circle", "triangle-up", "square", "diamond", "cross", "x", "star")
SYMBOLS = [shape + variant for variant in ("", "-open", "-open-dot") for shape in SHAPES]
PARTS = {
    "history": ("History", colours.HISTORY, ""),
    "list": ("Offered", colours.LIST, "/"),
    "held_out": ("Later chosen", colours.HELD_OUT, "."),
}
CHOSEN = "What they go on to choose"
SHADE = "rgba(140,135,129,.2)"
FIXED = {"fixedrange": True}


class Charts:
    def __init__(self, audit: Figures) -> None:
        self.audit, self._unit = audit, _text(audit.words.unit)
        self._format = f",.{audit.attribute.decimals}f"
        tones = colours.group_colours(audit.grouping.names)
        self.colours = {group: tones[group.name] for group in audit.grouping.groups} | {
            EVERYONE: colours.GREEN
        }
        self._marks = {
            group: {"color": self.colours[group], "symbol": symbol}
            for group, symbol in [*zip(audit.grouping.groups, cycle(SYMBOLS)), (EVERYONE, "hexagon")]
        }

    @cached_property
    def map_caption(self) -> str:
        return user_map.caption(self.audit.measures, int(np.sum(list(self._drawn.values()))))

    def map(self) -> Figure:
        """A mark for each user, under the curves of what is offered and what is later chosen."""
        audit, traces = self.audit, []
        x, y = user_map.points(audit.measures).to_numpy().round(audit.attribute.decimals).T
        hover = f"History %{{x:{self._format}}} {self._unit}<br>Offered %{{y:{self._format}}} {self._unit}"
        for group, member in self._drawn.items():
            faint = self.colours[group] == colours.GREY
            traces.append(
                {
                    "mode": "markers",
                    "name": f"{_text(group.label)} ({audit.sizes[group]:,})",
                    "legendrank": audit.grouping.groups.index(group),
                    "x": x[member].tolist(),
                    "y": y[member].tolist(),
                    "marker": self._marks[group]
                    | {"size": 6 if faint else 7, "opacity": 0.3 if faint else 0.55},
                    "hovertemplate": hover + "<extra></extra>",
                }
            )
        curves = user_map.curves(audit.measures)
        traces += [trace | {"hoverinfo": "skip"} for trace in _curves(curves, "What they are offered")]
        up = user_map.reach(y)
        if len(curves):
            up = [min(up[0], curves["chosen"].min()), max(up[1], curves["chosen"].max())]
        outline = {"type": "rect", "line": {"color": colours.BLUE, "dash": "dot"}}
        box = audit.grouping.region
        layout = {
            "height": 400 + 6 * len(traces),
            "xaxis": {"title": f"Their history, {self._unit} per dish", "range": user_map.reach(x)},
            "yaxis": {"title": f"Offered and chosen, {self._unit} per dish", "range": up},
            "modebar": {"orientation": "v", "remove": ["toImage", "zoom", "pan", "select"]},
            "shapes": [outline | dict(zip(("x0", "x1", "y0", "y1"), box, strict=True))] if box else [],
            "legend": {"itemsizing": "constant", "traceorder": "normal"},
        }
        return Figure(traces, layout)

    def user_at(self, trace: int, point: int) -> str | None:
        """The id of the user whom a point of the map stands for; None for a point of a curve."""
        if trace >= len(self._drawn):
            return None
        user = self.audit.measures.evaluation.users[list(self._drawn.values())[trace]][point]
        return str(self.audit.data.users["user_id"].iloc[user])

    def region(self, across: list[float], up: list[float]) -> str:
        """The `box` of an audit, from a rectangle drawn on the map."""
        return str(user_map.Box.around(across, up, self.audit.attribute.decimals))

    def curves(self, pairing: Pairing | None = None) -> Figure | None:
        """The map's curves alone, with that of any other lists. None where the users are too few."""
        if not self.audit.measures.has_values:
            return None
        others = {"after": pairing.after[self.audit.names.offered]} if pairing else {}
        curves = user_map.curves(self.audit.measures, **others)
        labels = (
            [f"Offered: {_text(label)}" for label in pairing.labels] if pairing else ["What they are offered"]
        )
        layout = {
            "height": 360,
            "hovermode": "x unified",
            "xaxis": {"title": f"Their history, {self._unit} per dish", "hoverformat": self._format, **FIXED},
            "yaxis": {"title": f"{self._unit} per dish", "hoverformat": self._format, **FIXED},
            "legend": {"traceorder": "normal"},
        }
        return Figure(_curves(curves, *labels), layout) if len(curves) else None

    def group_means(self, measure: str) -> Figure:
        """Each judged group's mean with its interval."""
        values = {group: self.audit.means[group][measure] for group in self.audit.judged}
        return self._intervals(values, measure, self.audit.words[measure].axis)

    def gains(self, ablation: Ablation) -> Figure:
        values = {one.group: one.gain for one in ablation.gains if one.metric == ACCURACY}
        return self._intervals(values, ACCURACY, "Gain in ranking quality from calories")

    def histogram(self, group: Group) -> Figure:
        traces = [
            {
                "type": "bar",
                "name": name,
                "x": self.audit.measures.bin_labels,
                "y": self.audit.histograms[group][part].tolist(),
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
            "xaxis": {"title": f"{_text(self.audit.attribute.title)} per dish", "type": "category", **FIXED},
            "yaxis": {"title": "Share of dishes", "tickformat": ".0%", **FIXED},
        }
        return Figure(traces, layout)

    def trade_off(self, fix: Fix) -> Figure:
        """Each group's path as the strength rises, with a large mark at the chosen strength."""
        words, gap = self.audit.words, self.audit.names.gap
        traces = [
            {
                "name": _text(group.label),
                "mode": "lines+markers",
                "x": curve[gap].to_numpy(),
                "y": curve[ACCURACY].to_numpy(),
                "customdata": curve.index.to_numpy(),
                "line": {"color": self.colours[group], "dash": "dot" if group is EVERYONE else "solid"},
                "marker": self._marks[group]
                | {"size": np.where(curve.index == fix.strength, 16, 5), "opacity": 1},
                "hovertemplate": "Strength %{customdata:.2f}<br>Gap %{x:.3~r}<br>Quality %{y:.3f}",
            }
            for group, curve in fix.curve.items()
        ]
        layout = {
            "height": 340,
            "xaxis": {"title": _text(words[gap].axis), **FIXED},
            "yaxis": {"title": words[ACCURACY].axis, "rangemode": "tozero", **FIXED},
            "legend": {"itemsizing": "constant"},
        }
        return Figure(traces, layout)

    @cached_property
    def _drawn(self) -> dict[Group, np.ndarray]:
        """Who gets a mark, in the order of the map's traces: largest first, so that it hides none."""
        audit, shown = self.audit, user_map.drawn(self.audit.measures)
        filled = sorted(filter(audit.sizes.get, audit.sizes), key=lambda group: -audit.sizes[group])
        return {group: audit.members[group] & shown for group in filled}

    def _intervals(self, values: dict[Group, Estimate], measure: str, title: str) -> Figure:
        words, traces = self.audit.words, []
        for place, (group, value) in enumerate(values.items()):
            error = {"array": [value.high - value.mean], "arrayminus": [value.mean - value.low], "width": 0}
            traces.append(
                {
                    "x": [value.mean],
                    "y": [place],
                    "mode": "markers",
                    "marker": self._marks[group] | {"size": 15},
                    "error_x": error | {"color": self.colours[group], "thickness": 2.5},
                    "hovertemplate": words.with_span(measure, value) + "<extra></extra>",
                }
            )
        count = len(traces)
        ticks = {"tickvals": list(range(count)), "ticktext": [_text(group.label) for group in values]}
        ticks |= {"automargin": True, "showgrid": False}
        zero = {"zeroline": True, "zerolinecolor": colours.GREY, "rangemode": "tozero", "showgrid": True}
        shares = ".0%" if "%" in words[measure].format else None
        layout = {
            "height": 85 + 36 * count,
            "showlegend": False,
            "xaxis": {"title": _text(title), "tickformat": shares, **zero, **FIXED},
            "yaxis": {**ticks, "range": [count - 0.5, -0.5], "zeroline": False, **FIXED},
        }
        return Figure(traces, layout)


def _curves(curves: pd.DataFrame, offered: str, after: str = "") -> list[dict[str, Any]]:
    """With the gap between what is chosen and what is offered shaded."""

    def line(column: str, name: str, colour: str, dash: str = "solid") -> dict[str, Any]:
        ends = {"x": curves["history"].tolist(), "y": curves[column].tolist()}
        return {"mode": "lines", "name": name, "line": {"color": colour, "dash": dash, "width": 3.5}, **ends}

    if not len(curves):
        return []
    traces = [
        line("chosen", CHOSEN, colours.HELD_OUT, "dash"),
        line("offered", offered, colours.LIST) | {"fill": "tonexty", "fillcolor": SHADE},
    ]
    return [*traces, line("after", after, colours.ORANGE)] if after else traces


def _text(text: str) -> str:
    return escape(text, quote=False)
