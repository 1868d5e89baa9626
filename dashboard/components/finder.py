"""Choosing a recipe from pictures, or by search."""

from collections.abc import Callable, Iterable

import numpy as np
import streamlit as st

from dashboard.components import cards
from dashboard.components.text import note, noun
from dashboard.state import selection
from dashboard.state.selection import Kitchen
from engine.analysis.diners import search_items


def recipe_finder(
    kitchen: Kitchen,
    key: str,
    on_click: Callable[[int], None],
    verb: str,
    limit: int,
    hidden: Iterable[int] = (),
    selected: Iterable[int] = (),
    layout: cards.Layout = "medium",
) -> None:
    """A search box over the best `limit` matches, which are the most chosen until something is typed."""
    data = kitchen.data
    query = st.text_input(
        f"Search {noun(data)}s",
        key=f"find-{key}",
        placeholder=f"Search by name{', ingredient' if data.has_recipes else ''} or id",
        label_visibility="collapsed",
        icon=":material/search:",
        live=True,
    )
    found = search_items(data, query)
    found = found[~np.isin(found, list(hidden))][:limit].tolist()
    if not found:
        note(f"No other {noun(data)} matches {query!r}. Try fewer words.")
    ticked = set(selected)
    shown = [cards.Card(item, badge="✓" if item in ticked else "", tone="gain") for item in found]
    cards.pick(kitchen, shown, key, on_click, verb, layout, ticked)


def recipe_popover(kitchen: Kitchen, label: str, verb: str, hidden: Iterable[int] = ()) -> None:
    """The finder behind a button. It puts the chosen recipe in the URL, and closes."""

    def choose(item: int) -> None:
        selection.choose(recipe=kitchen.data.items["item_id"].iloc[item])
        st.session_state["recipe-popover"] = False

    popover = st.popover(label, icon=":material/search:", key="recipe-popover", on_change="rerun")
    if popover.open:
        with popover:
            recipe_finder(kitchen, "any", choose, verb, 4, hidden, layout="rows")
