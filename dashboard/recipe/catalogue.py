"""What is never offered, what is offered to everyone, and how concentrated the lists are."""

from functools import partial

import altair as alt
import numpy as np
import streamlit as st

from dashboard.components import cards, charts
from dashboard.components.text import answer, count, item_name, note, noun
from dashboard.recipe import parts
from dashboard.recipe.parts import percent
from dashboard.state.view import View
from engine.api.types import Exposure

CARDS = 5


def show(view: View, exposure: Exposure) -> None:
    thing = noun(view.data)
    _answer(view, exposure)
    left, right = st.columns(2, gap="large")
    with left:
        st.subheader("How concentrated it is", anchor=False)
        _concentration(exposure, thing)
    with right:
        table = exposure.by(parts.heading_with_choice("Shares by", "split", {s: s for s in exposure.splits}))
        detail = [
            f"{count(n, thing)}, {never:,} never offered"
            for n, never in table[["items", "never_offered"]].to_numpy()
        ]
        parts.paired_bars(
            table.assign(Offered=table["offered_share"], Chosen=table["chosen_share"], detail=detail),
            "Share of all offers, or of all choices",
            f"The share of offers and of choices that each group of {thing}s gets",
        )
    _shelf(view, exposure, "Offered to the most diners", exposure.most_offered, "most_page")
    _shelf(view, exposure, "Never offered, the most chosen first", exposure.never_offered, "never_page")


def _answer(view: View, exposure: Exposure) -> None:
    data, never = view.data, exposure.never_offered
    if not len(exposure.most_offered):
        answer(f"{view.model_name} offers these diners nothing.")
        return
    top, thing = exposure.most_offered[0], noun(data)
    everything = count(data.n_items, thing)
    reach = (
        f"never offers {len(never):,} of {everything}"
        if len(never)
        else f"offers all {everything} to someone"
    )
    if exposure.evaluation.protocol.max_users:
        reach += " in this sample"
    offered, chosen = exposure.halves()
    detail = (
        f"Half of its offers go to {count(offered, thing)}, and half of the diners' choices to {chosen:,}."
    )
    if len(never):
        detail += (
            f" What it never offers makes up {percent(exposure.chosen_share[never].sum())} of their choices."
        )
    most = f"{item_name(data, top)} to {percent(exposure.offered[top] / exposure.diners)} of diners"
    answer(f"{view.model_name} {reach}, and offers {most}.", detail)


def _concentration(exposure: Exposure, thing: str) -> None:
    curve = exposure.concentration().rename(columns={"offered": "Offered", "chosen": "Chosen"})
    rows = curve[curve["items"] > 0].melt("items", list(parts.COLOURS), "what", "share")
    rows["shown"] = rows["share"].map(percent)
    line = alt.Chart().mark_line(strokeWidth=2.5)
    targets = alt.Chart().mark_point(size=120, opacity=0)
    charts.draw(
        rows,
        [line, targets.encode(tooltip=charts.tooltip(items=f"Top {thing}s", what="Counted", shown="Share"))],
        f"The share of offers and of choices that goes to the top {thing}s",
        x=alt.X(
            "items:Q",
            title=f"Number of {thing}s, from the top",
            scale=alt.Scale(type="log", nice=False),
            axis=alt.Axis(values=[10**power for power in range(7)], format=","),
        ),
        y=alt.Y(
            "share:Q", title="Share that they take", axis=alt.Axis(format="%"), scale=alt.Scale(domain=[0, 1])
        ),
        color=alt.Color("what:N", scale=charts.scale(parts.COLOURS)),
    )


def _shelf(view: View, exposure: Exposure, title: str, items: np.ndarray, param: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader(title, anchor=False)
        page = cards.paged(len(items), CARDS, param)
    if not len(items):
        note("There are none.")
    shown = [
        cards.Card(item, note=f"offered to {exposure.offered[item]:,}, chosen by {exposure.chosen[item]:,}")
        for item in items[page].tolist()
    ]
    cards.pick(view.context, shown, param, partial(parts.open_item, view.data), "Open", "medium")
