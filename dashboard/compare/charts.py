"""Lines and labelled points, one for each model."""

import math
from typing import Any

import numpy as np
import pandas as pd

from dashboard.components import charts, metrics
from dashboard.components.intervals import INK, OWN_COLOUR, quantity

HEIGHT = 340
DASHES = ([1, 0], [7, 4], [2, 3], [10, 3, 2, 3], [16, 6], [2, 8])
LABEL_ROOM = 0.3, 0.055  # The share of a chart's width and height that a point's label takes.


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
    columns = {"expr": "max(2, floor(width / 150))"}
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
    """`mean` against a time, on a scale of powers of ten."""
    logs = np.log10(table[field].to_numpy())
    first, last = math.floor(logs.min()), math.floor(logs.max()) + 1
    across = (logs - first) / (last - first)
    rows = table[["model", field, "mean"]].assign(colour=table["model"].map(colours), leftward=across > 0.6)
    rows["label_at"] = _clear_of_each_other(
        across - LABEL_ROOM[0] * rows["leftward"].to_numpy(), table["mean"].to_numpy()
    )
    decades = [10.0**power for power in range(first, last + 1)]
    x = {
        "field": field,
        "type": "quantitative",
        "title": title,
        "scale": {"type": "log", "domain": [decades[0], decades[-1]]},
        "axis": {"values": decades, "format": ",~r"},
    }
    y = quantity("mean", metric, scale={"zero": False, "padding": 14})
    tooltip = [
        {"field": "model", "title": "Model"},
        {"field": field, "title": title, "format": ".3~r"},
        {"field": "mean", "title": metrics.axis_title(metric), "format": metrics.number_format(metric)},
    ]
    side = {"align": {"expr": "datum.leftward ? 'right' : 'left'"}, "dx": {"expr": "datum.leftward ? -9 : 9"}}
    layers = [
        {"mark": "rule", "encoding": {"y": y, "y2": {"field": "label_at"}, "color": OWN_COLOUR}},
        {
            "mark": {"type": "circle", "size": 120, "opacity": 1},
            "encoding": {"y": y, "color": OWN_COLOUR, "tooltip": tooltip},
        },
        {
            "mark": {"type": "text", "color": INK, "fontSize": 12, **side},
            "encoding": {"y": {**y, "field": "label_at"}, "text": {"field": "model"}},
        },
    ]
    said = "; ".join(f"{model} {time:.2g}" for model, time in zip(table["model"], table[field], strict=True))
    charts.vega(
        {"data": {"values": rows}, "height": HEIGHT + 120, "encoding": {"x": x}, "layer": layers},
        f"{title}: {said}.",
    )


def _clear_of_each_other(starts: np.ndarray, heights: np.ndarray) -> np.ndarray:
    """From the top down, lower each label until it clears those beside it."""
    placed, gap = heights.copy(), LABEL_ROOM[1] * np.ptp(heights)
    order = np.argsort(-heights)
    for done, label in enumerate(order):
        for other in sorted(order[:done], key=lambda other: -placed[other]):
            if (
                abs(starts[label] - starts[other]) < LABEL_ROOM[0]
                and abs(placed[other] - placed[label]) < gap
            ):
                placed[label] = placed[other] - gap
    return placed
