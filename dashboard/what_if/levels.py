"""A recipe's score at every calorie level, as a chart."""

import altair as alt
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
    now = alt.Chart().transform_filter("datum.current")
    others = alt.Chart().transform_filter(f"!datum.current && width >= {room}")
    ranks = [
        now.mark_text(dy=-8, fontSize=13, fontWeight=600, color=palette.VERMILION),
        others.mark_text(dy=-8, fontSize=12, color=palette.GREY),
    ]
    layers = [
        alt.Chart().mark_line(color=palette.LIST, point={"color": palette.LIST}),
        now.mark_point(size=220, strokeWidth=3, color=palette.VERMILION),
        # In a row above the line, which would cross them.
        *(rank.encode(text=alt.Text("label:N"), y=alt.YValue(0)) for rank in ranks),
    ]
    spaced = alt.Axis(labelAngle=0, labelOverlap="greedy", labelSeparation=6)
    best = table.iloc[table["score"].argmax()]
    charts.draw(
        table,
        layers,
        f"The recipe scores best at {best['kcal']} kcal, where it ranks {best['rank']:,}.",
        height=250,
        x=alt.X("kcal:N", sort=None, title="Calorie level (kcal)", axis=spaced),
        y=alt.Y(
            "score:Q",
            title="Score",
            scale=alt.Scale(zero=False, padding=14),
            axis=alt.Axis(tickCount=4, minExtent=30),
        ),
        tooltip=[
            alt.Tooltip("kcal:N"),
            alt.Tooltip("score:Q", format=".3f"),
            alt.Tooltip("rank:Q", format=","),
        ],
    )
