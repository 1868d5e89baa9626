"""The calorie histogram: some sets of recipes against the catalogue, with a model's level edges."""

from collections.abc import Sequence

import altair as alt
import numpy as np
import pandas as pd

from dashboard.components import charts, palette
from dashboard.state.view import View
from engine.api.browsing import calorie_bins, shares
from engine.api.types import Dataset

CATALOGUE = "Catalogue"


def level_edges(view: View) -> np.ndarray:
    """Those of the selected model, or none if it reads no calories."""
    is_graded = view.checkpoint and view.selected.abilities.attention
    levels = getattr(view.trained.scorer, "levels", None) if is_graded else None
    edges: np.ndarray = np.empty(0) if levels is None else levels.edges
    return edges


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
    last_open = f"datum.label + (datum.value == {bins[-2]} ? '+' : '')"
    x = alt.X(
        "left:Q",
        title="kcal per serving",
        scale=alt.Scale(domain=[0, bins[-1]], nice=False),
        axis=alt.Axis(values=bins[:-1].tolist(), grid=False, labelOverlap=True, labelExpr=last_open),
    )
    colours = charts.scale({label: colour for label, (_, colour) in everything.items()})
    bars = alt.Chart(mark="rect").encode(
        x=x,
        x2=alt.X2("right"),
        y=alt.Y("Share:Q", title="Share of recipes", axis=alt.Axis(format=".0%", tickCount=4)),
        y2=alt.Y2Datum(0),
        color=alt.Color("Recipes:N", scale=colours),
        opacity=alt.OpacityValue(1, condition={"test": alt.datum.Recipes == CATALOGUE, "value": 0.35}),
        tooltip=[*charts.tooltip(Recipes="Recipes", kcal="kcal"), alt.Tooltip("Share:Q", format=".0%")],
    )
    rules = (
        alt.Chart()
        .mark_rule(strokeDash=[3, 4], color=palette.GREY)
        .encode(x=x, tooltip=alt.Tooltip("left:Q", title="A calorie level starts at", format=",.0f"))
    )
    rows = rows[::-1] + [{"left": edge} for edge in edges if edge < bins[-1]]
    layers = [bars.transform_filter("datum.Recipes"), rules.transform_filter("!datum.Recipes")]
    charts.draw(pd.DataFrame(rows), layers, f"Calories per recipe: {', '.join(everything)}.")
