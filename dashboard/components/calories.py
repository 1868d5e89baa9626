"""The calorie histogram: some sets of recipes against the catalogue, with a model's level edges."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from dashboard.components import charts, palette
from dashboard.components.text import kcal
from dashboard.state.view import View
from engine.analysis.diners import mean_kcal
from engine.analysis.histogram import calorie_bins, shares
from engine.data.dataset import Dataset
from engine.data.levels import CalorieLevels
from engine.models.schgn.config import SchgnConfig

CATALOGUE = "Catalogue"


def level_edges(view: View) -> np.ndarray:
    """Those of the selected model, or none if it reads no calories."""
    config = view.checkpoint.spec.config
    if not isinstance(config, SchgnConfig) or "calories" in config.without:
        return np.empty(0)
    return CalorieLevels.fit(view.data.calories, config.levels, config.binning).edges


def histogram(
    data: Dataset, series: dict[str, tuple[np.ndarray, str]], edges: Sequence[float] | np.ndarray = ()
) -> None:
    """`series` maps a label to its items and colour. In each bin their bars stand in the legend's order."""
    bins = calorie_bins(data.calories)
    everything = {**series, CATALOGUE: (np.arange(data.n_items), palette.CATALOGUE)}
    rows = []
    for place, (label, (items, _)) in enumerate(everything.items()):
        slot = (
            np.array([0.0, 1.0])
            if label == CATALOGUE
            else 0.1 + 0.8 * np.array([place, place + 1]) / len(series)
        )
        for low, high, share in zip(bins, bins[1:], shares(data.calories[items], bins), strict=False):
            left, right = low + (high - low) * slot
            span = f"{low:,.0f} or more" if high == bins[-1] else f"{low:,.0f} to {high:,.0f}"
            rows.append({"Recipes": label, "kcal": span, "Share": share, "left": left, "right": right})
    x = {
        "type": "quantitative",
        "title": "kcal per serving",
        "scale": {"domain": [0, bins[-1]], "nice": False},
        "axis": {
            "values": bins[:-1].tolist(),
            "grid": False,
            "labelOverlap": True,
            "labelExpr": f"datum.label + (datum.value == {bins[-2]} ? '+' : '')",
        },
    }
    colours = charts.scale({label: colour for label, (_, colour) in everything.items()})
    bars: dict[str, Any] = {
        "data": {"values": rows[::-1]},
        "mark": {"type": "rect"},
        "encoding": {
            "x": {"field": "left", **x},
            "x2": {"field": "right"},
            "y": {
                "field": "Share",
                "type": "quantitative",
                "title": "Share of recipes",
                "axis": {"format": ".0%", "tickCount": 4},
            },
            "y2": {"datum": 0},
            "color": {"field": "Recipes", "scale": colours},
            "opacity": {"condition": {"test": f"datum.Recipes == '{CATALOGUE}'", "value": 0.35}, "value": 1},
            "tooltip": [{"field": "Recipes"}, {"field": "kcal"}, {"field": "Share", "format": ".0%"}],
        },
    }
    rules = {
        "data": {"values": [{"edge": float(edge)} for edge in edges if edge < bins[-1]]},
        "mark": {"type": "rule", "strokeDash": [3, 4], "color": palette.GREY},
        "encoding": {
            "x": {"field": "edge", **x},
            "tooltip": {"field": "edge", "title": "A calorie level starts at", "format": ",.0f"},
        },
    }
    means = "; ".join(f"{label}, {kcal(mean_kcal(data, items))}" for label, (items, _) in everything.items())
    charts.vega(
        {"layer": [bars, rules], "height": charts.HEIGHT}, f"Calories per recipe. On average: {means}."
    )
