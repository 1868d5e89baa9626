"""A knob's effects as curves, one above another, under the stops of its slider."""

import math
from collections.abc import Mapping
from functools import cache
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from dashboard.components import charts, palette
from dashboard.components.intervals import INK
from dashboard.tune.words import Row, Words, arrow, is_better
from engine.api.tuning import Knob

Scales = dict[str, tuple[float, float]]
LANE = 108  # Pixels for each effect.
FIGURE = 50  # Pixels across.
LEAST_REACH = 0.1  # A lane spans at least this share either side of the default, so flat looks flat.
COLOURS = {True: palette.GAIN, False: palette.LOSS, None: palette.GREY}


def scales(lines: list[pd.DataFrame]) -> Scales:
    """Each effect's lowest and highest value, shared by all knobs so that their curves can be compared."""
    effect, mean, change, low, high = (
        np.concatenate([line[name] for line in lines])
        for name in ("effect", "mean", "change", "change_low", "change_high")
    )
    default = mean - np.nan_to_num(change)
    ends = np.stack([default * (1 - LEAST_REACH), default * (1 + LEAST_REACH), default + low, default + high])
    return {
        name: (np.nanmin(ends[:, effect == name]), np.nanmax(ends[:, effect == name])) for name in {*effect}
    }


def curves(knob: Knob, line: pd.DataFrame, words: Mapping[str, Words], scale: Scales) -> None:
    """line: a row for each stop and effect, with `stop` (its label), `at` (0 to 1), `current` and `measured`.

    The lanes share one chart, which draws several times quicker than a chart each.
    """
    rooms = np.where(line["measured"], 0 if knob.retrains else _room_for_figure(line), 1e6)
    rows = [
        _point(row, words[row["effect"]], -list(words).index(row["effect"]), *scale[row["effect"]])
        | {"room": room}
        for row, room in zip(line.to_dict("records"), rooms, strict=True)
    ]
    charts.show(pd.DataFrame(rows), _lanes(len(words)), f"{knob.title}: what each setting does")


def _point(row: Row, words: Words, top: int, least: float, most: float) -> dict[str, Any]:
    """One stop in the lane that reaches down from `top`."""

    def height(value: float) -> float:
        return top - 0.85 + 0.5 * ((value - least) / (most - least) if most > least else value * 0 + 0.5)

    default = row["mean"] - row["change"]
    y, reference = height(row["mean"]), height(default)
    low, high = height(default + row["change_low"]), height(default + row["change_high"])
    title = f"{words.title}: {words.unit}"
    figure = arrow(row) + words.figure(row["mean"]) if math.isfinite(row["mean"]) else "none"
    # A figure stands on the far side of its point from the default's line, and clear of its whisker.
    is_below = y < reference - 0.04
    return {name: row[name] for name in ("effect", "stop", "at", "current")} | {
        "y": y,
        "low": low,
        "high": high,
        "reference": reference,
        "top": top,
        "colour": COLOURS[is_better(row["verdict"])],
        "title": title,
        "figure": figure,
        "verdict": _verdict(words, row),
        "side": 1 if is_below else -1,
        "label_y": next(filter(math.isfinite, (low if is_below else high, y, top - 0.5))),
        "said": f"{title}, at {row['stop']}: {figure}",
    }


def _room_for_figure(line: pd.DataFrame) -> np.ndarray:
    """The chart's width, in pixels, from which each stop of a continuous knob shows its figure."""
    apart = (line["at"] - line.loc[line["current"], "at"].iloc[0]).abs()
    tenths = (line["at"] * 10).round(6)
    spacing = np.select([tenths % 2 == 0, tenths % 1 == 0], [0.2, 0.1], 1e-6)
    return np.where(line["current"], 0, FIGURE / np.minimum(spacing, apart.clip(lower=1e-6)))


@cache
def _lanes(lanes: int) -> charts.Spec:
    def y(field: str) -> alt.Y:
        return alt.Y(f"{field}:Q", axis=None, scale=alt.Scale(domain=[-lanes, 0], nice=False))

    x = alt.X("at:Q", axis=None, scale=alt.Scale(domain=[0, 1], nice=False, padding=22))
    colour = alt.Color("colour:N", scale=None)
    tooltip = charts.tooltip(stop="Setting", figure="Figure", verdict="Against the default")
    first, point = alt.Chart().transform_filter("datum.at == 0"), alt.Chart().encode(x=x, y=y("y"))
    text: dict[str, Any] = {"color": INK, "fontSize": 12}
    weight = alt.ExprRef("datum.current ? 700 : 400")
    layers = [
        first.mark_text(**text, align="left", baseline="top", x=0, dy=6, fontWeight=600).encode(
            y=y("top"), text=alt.Text("title:N")
        ),
        alt.Chart().mark_rule(color=palette.GREY, strokeDash=[4, 4], opacity=0.5).encode(y=y("reference")),
        point.mark_line(color=palette.GREY, strokeWidth=2).encode(detail=alt.Detail("effect:N")),
        alt.Chart()
        .mark_rule(strokeWidth=2, opacity=0.6)
        .encode(x=x, y=y("low"), y2=alt.Y2("high"), color=colour),
        point.mark_circle(size=60, opacity=1).encode(color=colour, tooltip=tooltip, description=charts.SAID),
        point.transform_filter("datum.current")
        .mark_point(color=INK, size=200, strokeWidth=2, opacity=1)
        .encode(tooltip=tooltip),
        alt.Chart()
        .transform_filter("width >= datum.room")
        .mark_text(**text, dy=alt.ExprRef("datum.side * (datum.current ? 15 : 10)"), fontWeight=weight)
        .encode(x=x, y=y("label_y"), text=alt.Text("figure:N"), tooltip=tooltip),
    ]
    return charts.layered(layers, LANE * lanes)


def _verdict(words: Words, row: Row) -> str:
    if row["verdict"] in ("", "reference"):
        return "The default" if row["verdict"] else "Not compared"
    return f"{words.verdict(row)}; 95% interval {words.interval(row)}"
