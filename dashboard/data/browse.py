"""Searching a data set's recipes."""

import streamlit as st

from dashboard import navigation
from dashboard.components import cards
from dashboard.components.finder import search_box
from dashboard.components.text import count, item_name, note, noun, plain
from dashboard.state import selection
from dashboard.state.widgets import bind, one_of
from engine.api.browsing import by_calories
from engine.api.context import DatasetContext

PAGE = 20
ORDERS = ("Most chosen", "Lightest", "Heartiest")


def show(context: DatasetContext) -> None:
    data, state = context.data, selection.state()
    order = one_of("order", ORDERS if data.has_calories else ORDERS[:1])
    with st.container(horizontal=True, vertical_alignment="center"):
        query, items = search_box(data, width=330, **bind("search", state.search, lambda text: text or None))
        if data.has_calories:
            st.segmented_control(
                "Order", ORDERS, required=True, label_visibility="collapsed", **bind("order", order)
            )
        note(count(len(items), noun(data)) + (" found" if query.strip() else ""))
    if order != ORDERS[0]:
        items = by_calories(data, items, descending=order == "Heartiest")
    place = st.container()
    shown = items[cards.paged(len(items), PAGE)]
    found = [cards.Card(int(item), note=f"{data.popularity[item]:,} chose it") for item in shown]
    with place:
        cards.pick(context, found, "browse", lambda item: st.session_state.update(browsed=item), "Open")
    if (item := st.session_state.pop("browsed", None)) is not None:
        _details(context, item)


def _details(context: DatasetContext, item: int) -> None:
    data = context.data

    @st.dialog(plain(item_name(data, item)))
    def body() -> None:
        st.html(cards.markup(context, cards.Card(item, note=f"id {data.items['item_id'].iloc[item]}")))
        if data.has_recipes:
            names = data.items["ingredients"].iloc[item]
            note(
                f"{count(len(names), 'ingredient')}: {', '.join(names)}." if len(names) else "No ingredients."
            )
        navigation.link("recipe", "Who is offered it?", dish=data.items["item_id"].iloc[item])

    body()
