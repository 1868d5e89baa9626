"""Lines and labelled points, one for each model."""

import math
from typing import Any

import numpy as np
import pandas as pd

from dashboard.components import charts, metrics
from dashboard.components.intervals import INK, OWN_COLOUR, quantity

HEIGHT = 340
DASHES = ([1, 0], [7, 4], [2, 3], [10, 3, 2, 3], [16, 6], [2, 8])
LETTER, WIDEST_LABEL = 6.5, 170  # Pixels.
LINES = 18  # Of text, that fit beside a chart of points.


def lines(
    table: pd.DataFrame,
    colours: dict[str, str],
    x: dict[str, Any],
    y: dict[str, Any],
    alt: str,
    band: bool = False,
) -> None:
    """One for each `model`, told apart by dash as well as by colour. `band` shades from `low` to `high`."""
    models = list(dict.fromkeys(table["model"]))
    columns = {"expr": f"max(1, floor(width / {LETTER * max(map(len, models)) + 45}))"}
    legend = {"columns": columns, "symbolType": "stroke", "symbolSize": 600, "symbolOpacity": 1}
    by_model = {"field": "model", "type": "nominal", "title": None}
    colour = {
        **by_model,
        "scale": charts.scale({model: colours[model] for model in models}),
        "legend": legend,
    }
    dash = {**by_model, "scale": {"domain": models, "range": DASHES}, "legend": legend}
    tooltip = [
        {"field": "model", "title": "Model"},
        {"field": x["field"], "title": x["title"]},
        {"field": y["field"], "title": y["title"], "format": ".4f"},
    ]
    layers: list[dict[str, Any]] = [
        {
            "mark": {"type": "line", "strokeWidth": 2.5},
            "encoding": {"y": y, "color": colour, "strokeDash": dash},
        },
        {
            "mark": {"type": "circle", "size": 24 if len(table) < 60 * len(models) else 6, "opacity": 1},
            "encoding": {"y": y, "color": colour, "tooltip": tooltip},
        },
    ]
    if band:
        ends = {"y": {**y, "field": "low"}, "y2": {"field": "high"}, "color": colour}
        layers.insert(0, {"mark": {"type": "area", "opacity": 0.12}, "encoding": ends})
    charts.vega({"data": {"values": table}, "height": HEIGHT, "encoding": {"x": x}, "layer": layers}, alt)


def points(table: pd.DataFrame, colours: dict[str, str], field: str, title: str, metric: str) -> None:
    """`mean` against a time, on a scale of powers of ten. Points crowd, so their labels stand in a column."""
    logs = np.log10(table[field].to_numpy())
    first, last = math.floor(logs.min()), math.floor(logs.max()) + 1
    rows = table[["model", field, "mean"]].assign(colour=table["model"].map(colours)).sort_values("mean")
    rows["label_at"] = _spaced(rows["mean"].to_numpy())
    room = min(LETTER * table["model"].str.len().max() + 8, WIDEST_LABEL)
    edge = {"expr": f"width - {room}"}
    decades = [10.0**power for power in range(first, last + 1)]
    x = {
        "field": field,
        "type": "quantitative",
        "title": title,
        "scale": {"type": "log", "domain": [decades[0], decades[-1]], "range": [0, edge]},
        "axis": {"values": decades, "format": ",~r"},
    }
    y = quantity("mean", metric, scale={"zero": False, "padding": 14})
    tooltip = [
        {"field": "model", "title": "Model"},
        {"field": field, "title": title, "format": ".3~r"},
        {"field": "mean", "title": metrics.axis_title(metric), "format": metrics.number_format(metric)},
    ]
    y["axis"]["grid"] = False
    label = {"type": "text", "color": INK, "fontSize": 12, "align": "left", "dx": 4, "limit": room}
    layers = [
        {
            "mark": {"type": "rule", "opacity": 0.55, "strokeDash": [2, 2]},
            "encoding": {"y": y, "x2": {"value": edge}, "y2": {"field": "label_at"}, "color": OWN_COLOUR},
        },
        {
            "mark": {"type": "circle", "size": 120, "opacity": 1},
            "encoding": {"y": y, "color": OWN_COLOUR, "tooltip": tooltip},
        },
        {
            "mark": label,
            "encoding": {"x": {"value": edge}, "y": {**y, "field": "label_at"}, "text": {"field": "model"}},
        },
    ]
    said = "; ".join(f"{model} {time:.2g}" for model, time in zip(table["model"], table[field], strict=True))
    charts.vega(
        {"data": {"values": rows}, "height": HEIGHT + 120, "encoding": {"x": x}, "layer": layers},
        f"{title}: {said}.",
    )


def _spaced(heights: np.ndarray) -> np.ndarray:
    """Ascending heights, moved where their labels would overlap, and kept within the same range."""
    gaps = np.arange(len(heights)) * np.ptp(heights) / max(len(heights) - 1, LINES)
    lowered = np.minimum.accumulate((heights - gaps)[::-1])[::-1]
    spaced: np.ndarray = lowered.clip(min=heights[0]) + gaps
    return spaced
