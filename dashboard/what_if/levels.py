"""A recipe's score at every calorie level, as a chart."""

import numpy as np
import pandas as pd
import streamlit as st

from dashboard.components import charts, palette

LETTER = 7  # Pixels.


def chart(levels: pd.DataFrame) -> None:
    """`levels` is a RecipeEdit's `by_level`."""
    st.subheader("Its rank (#) and score at every calorie level", anchor=False)
    spans = [
        f"{low:,.0f}–{high:,.0f}" if np.isfinite(high) else f"{low:,.0f}+"
        for low, high in zip(levels["low"], levels["high"], strict=True)
    ]
    table = levels[["score", "rank", "current"]].assign(kcal=spans, label=levels["rank"].map("#{:,}".format))
    room = LETTER * len(table) * table["label"].str.len().max()  # With less, only the current rank is shown.
    now, others = [{"filter": "datum.current"}], [{"filter": f"!datum.current && width >= {room}"}]
    text = {"text": {"field": "label"}, "y": {"value": 0}}  # In a row above the line, which would cross them.
    layers = [
        {"mark": {"type": "line", "color": palette.LIST, "point": {"color": palette.LIST}}},
        {
            "transform": now,
            "mark": {"type": "point", "size": 220, "strokeWidth": 3, "color": palette.VERMILION},
        },
        {
            "transform": now,
            "mark": {
                "type": "text",
                "dy": -8,
                "fontSize": 13,
                "fontWeight": 600,
                "color": palette.VERMILION,
            },
            "encoding": text,
        },
        {
            "transform": others,
            "mark": {"type": "text", "dy": -8, "fontSize": 12, "color": palette.GREY},
            "encoding": text,
        },
    ]
    encoding = {
        "x": {
            "field": "kcal",
            "sort": None,
            "title": "Calorie level (kcal)",
            "axis": {"labelAngle": 0, "labelOverlap": "greedy", "labelSeparation": 6},
        },
        "y": {
            "field": "score",
            "type": "quantitative",
            "title": "Score",
            "scale": {"zero": False, "padding": 14},
            "axis": {"tickCount": 4},
        },
        "tooltip": [{"field": "kcal"}, {"field": "score", "format": ".3f"}, {"field": "rank", "format": ","}],
    }
    best = table.iloc[table["score"].argmax()]
    charts.vega(
        {"data": {"values": table}, "height": 250, "encoding": encoding, "layer": layers},
        f"The recipe scores best at {best['kcal']} kcal, where it ranks {best['rank']:,}.",
    )
