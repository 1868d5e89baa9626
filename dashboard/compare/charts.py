"""Lines and labelled points, one for each model."""

import math
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from dashboard.components import charts, metrics
from dashboard.components.intervals import INK, OWN_COLOUR, axis, quantity

HEIGHT = 340
DASHES = ([1, 0], [7, 4], [2, 3], [10, 3, 2, 3], [16, 6], [2, 8])
LETTER, WIDEST_LABEL = 6.5, 170  # Pixels.
LINES = 18  # Of text, that fit beside a chart of points.


def lines(
    table: pd.DataFrame,
    colours: dict[str, str],
    x: dict[str, Any],
    y: alt.Y,
    description: str,
    band: bool = False,
) -> None:
    """One for each `model`, told apart by dash as well as by colour. `band` shades from `low` to `high`.

    x: keyword arguments of `alt.X`.
    """
    models = list(dict.fromkeys(table["model"]))
    columns = alt.ExprRef(f"max(1, floor(width / {LETTER * max(map(len, models)) + 45}))")
    legend = alt.Legend(columns=columns, symbolType="stroke", symbolSize=600, symbolOpacity=1)
    scale = charts.scale({model: colours[model] for model in models})
    colour = alt.Color("model:N", title=None, scale=scale, legend=legend)
    dash = alt.StrokeDash("model:N", title=None, scale=alt.Scale(domain=models, range=DASHES), legend=legend)
    tooltip = [
        alt.Tooltip("model:N", title="Model"),
        alt.Tooltip(f"{x['field']}:Q", title=x["title"]),
        alt.Tooltip(y["shorthand"], title=y["title"], format=".4f"),
    ]
    size = 24 if len(table) < 60 * len(models) else 6
    shade = [alt.Chart().mark_area(opacity=0.12).encode(y=alt.Y("low:Q"), y2=alt.Y2("high"))] if band else []
    layers = [
        *shade,
        alt.Chart().mark_line(strokeWidth=2.5).encode(strokeDash=dash),
        alt.Chart().mark_circle(size=size, opacity=1).encode(tooltip=tooltip),
    ]
    charts.draw(table, layers, description, HEIGHT, x=alt.X(**x), y=y, color=colour)


def points(table: pd.DataFrame, colours: dict[str, str], field: str, title: str, metric: str) -> None:
    """`mean` against a time, on a scale of powers of ten. Points crowd, so their labels stand in a column."""
    logs = np.log10(table[field].to_numpy())
    first, last = math.floor(logs.min()), math.floor(logs.max()) + 1
    rows = table[["model", field, "mean"]].assign(colour=table["model"].map(colours)).sort_values("mean")
    rows["label_at"] = _spaced(rows["mean"].to_numpy())
    room = min(LETTER * table["model"].str.len().max() + 8, WIDEST_LABEL)
    edge = alt.ExprRef(f"width - {room}")
    decades = [10.0**power for power in range(first, last + 1)]
    scale = alt.Scale(type="log", domain=[decades[0], decades[-1]], range=[0, edge])
    x = alt.X(f"{field}:Q", title=title, scale=scale, axis=alt.Axis(values=decades, format=",~r"))
    y = quantity("mean", metric, scale=alt.Scale(zero=False, padding=14), axis=axis(metric, grid=False))
    tooltip = [
        alt.Tooltip("model:N", title="Model"),
        alt.Tooltip(f"{field}:Q", title=title, format=".3~r"),
        alt.Tooltip("mean:Q", title=metrics.axis_title(metric), format=metrics.number_format(metric)),
    ]
    pointer = alt.Chart().mark_rule(opacity=0.55, strokeDash=[2, 2])
    label = alt.Chart().mark_text(color=INK, fontSize=12, align="left", dx=4, limit=room)
    layers = [
        pointer.encode(x2=alt.X2Value(edge), y2=alt.Y2("label_at"), color=OWN_COLOUR),
        alt.Chart().mark_circle(size=120, opacity=1).encode(color=OWN_COLOUR, tooltip=tooltip),
        label.encode(x=alt.XValue(edge), y=alt.Y("label_at:Q"), text=alt.Text("model:N")),
    ]
    said = "; ".join(f"{model} {time:.2g}" for model, time in zip(table["model"], table[field], strict=True))
    charts.draw(rows, layers, f"{title}: {said}.", HEIGHT + 120, x=x, y=y)


def _spaced(heights: np.ndarray) -> np.ndarray:
    """Ascending heights, moved where their labels would overlap, and kept within the same range."""
    gaps = np.arange(len(heights)) * np.ptp(heights) / max(len(heights) - 1, LINES)
    lowered = np.minimum.accumulate((heights - gaps)[::-1])[::-1]
    spaced: np.ndarray = lowered.clip(min=heights[0]) + gaps
    return spaced
