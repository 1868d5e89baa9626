"""A knob's effects as curves, one above another, under the stops of its slider."""

from collections.abc import Mapping
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from dashboard.components import charts, palette
from dashboard.components.intervals import INK
from dashboard.tune.words import Words, arrow, is_better
from engine.api.tuning import Knob

LANE = 108  # Pixels for each effect.
FIGURE = 50  # Pixels across.
LEAST_REACH = 0.1  # A lane spans at least this share either side of the default, so flat looks flat.
COLOURS = {True: palette.GAIN, False: palette.LOSS, None: palette.GREY}


def scales(lines: list[pd.DataFrame]) -> pd.DataFrame:
    """Each effect's `low` and `high`, shared by all knobs so that their curves can be compared."""
    rows = pd.concat(lines)
    default = (rows["mean"] - rows["change"]).fillna(rows["mean"])
    ends = [default * (1 - LEAST_REACH), default * (1 + LEAST_REACH)]
    ends += [default + rows["change_low"], default + rows["change_high"]]
    both = pd.DataFrame({"low": np.fmin.reduce(ends), "high": np.fmax.reduce(ends)}, index=rows["effect"])
    return both.groupby("effect").agg({"low": "min", "high": "max"})


def curves(knob: Knob, line: pd.DataFrame, words: Mapping[str, Words], scale: pd.DataFrame) -> None:
    """line: a row for each stop and effect, with `stop` (its label), `at` (0 to 1), `current` and `measured`.

    The lanes share one chart, which draws several times quicker than a chart each.
    """
    low, high = (line["effect"].map(scale[end]) for end in ("low", "high"))
    top = -line["effect"].map({effect: place for place, effect in enumerate(words)})

    def height(values: pd.Series) -> pd.Series:
        return top - 0.85 + 0.5 * ((values - low) / (high - low)).where(high > low, values * 0 + 0.5)

    default, records = line["mean"] - line["change"], line.to_dict("records")
    rows = line[["effect", "stop", "at", "current"]].assign(
        y=height(line["mean"]),
        low=height(default + line["change_low"]),
        high=height(default + line["change_high"]),
        reference=height(default),
        top=top,
        colour=[COLOURS[is_better(verdict)] for verdict in line["verdict"]],
        title=[f"{words[effect].title}: {words[effect].unit}" for effect in line["effect"]],
        figure=[arrow(row) + words[row["effect"]].figure(row["mean"]) for row in records],
        verdict=[_verdict(words[row["effect"]], row) for row in records],
        room=np.where(line["measured"], 0 if knob.retrains else _room_for_figure(line), 1e6),
    )
    # A figure stands on the far side of its point from the default's line, and clear of its whisker.
    rows["side"] = np.where(rows["y"] < rows["reference"] - 0.04, 1, -1)
    rows["label_y"] = rows["low"].where(rows["side"] > 0, rows["high"]).fillna(rows["y"]).fillna(top - 0.5)
    rows["figure"] = rows["figure"].replace("–", "none")
    _draw(
        rows,
        len(words),
        f"{knob.title}. "
        + " ".join(_said(title, lane) for title, lane in rows[line["measured"]].groupby("title")),
    )


def _room_for_figure(line: pd.DataFrame) -> np.ndarray:
    """The chart's width, in pixels, from which each stop of a continuous knob shows its figure."""
    apart = (line["at"] - line.loc[line["current"], "at"].iloc[0]).abs()
    tenths = (line["at"] * 10).round(6)
    spacing = np.select([tenths % 2 == 0, tenths % 1 == 0], [0.2, 0.1], 1e-6)
    return np.where(line["current"], 0, FIGURE / np.minimum(spacing, apart.clip(lower=1e-6)))


def _draw(rows: pd.DataFrame, lanes: int, description: str) -> None:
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
        point.mark_circle(size=60, opacity=1).encode(color=colour, tooltip=tooltip),
        point.transform_filter("datum.current")
        .mark_point(color=INK, size=200, strokeWidth=2, opacity=1)
        .encode(tooltip=tooltip),
        alt.Chart()
        .transform_filter("width >= datum.room")
        .mark_text(**text, dy=alt.ExprRef("datum.side * (datum.current ? 15 : 10)"), fontWeight=weight)
        .encode(x=x, y=y("label_y"), text=alt.Text("figure:N"), tooltip=tooltip),
    ]
    charts.draw(rows, layers, description, LANE * lanes)


def _verdict(words: Words, row: Mapping[Any, Any]) -> str:
    if row["verdict"] in ("", "reference"):
        return "The default" if row["verdict"] else "Not compared"
    return f"{words.verdict(row)}; 95% interval {words.interval(row)}"


def _said(title: object, lane: pd.DataFrame) -> str:
    return f"{title}, {'; '.join('at ' + lane['stop'] + ', ' + lane['figure'])}."
