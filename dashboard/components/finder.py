"""Choosing a recipe from pictures, or by search."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import streamlit as st

from dashboard.components import cards
from dashboard.components.text import note, noun
from dashboard.state import selection
from engine.api.browsing import search_items
from engine.api.context import DatasetContext
from engine.api.types import Dataset


def search_box(data: Dataset, **options: Any) -> tuple[str, np.ndarray]:
    """What was typed, and the items that it finds: everything, the most chosen first, until then."""
    query = st.text_input(
        f"Search {noun(data)}s",
        placeholder=f"Search by name{', ingredient' if len(data.vocabulary) else ''} or id",
        label_visibility="collapsed",
        icon=":material/search:",
        **options,
    )
    return query, search_items(data, query)


def recipe_finder(
    context: DatasetContext,
    key: str,
    on_click: Callable[[int], None],
    verb: str,
    limit: int,
    hidden: Iterable[int] = (),
    selected: Iterable[int] = (),
    last: Iterable[int] = (),
    size: cards.CardSize = "medium",
) -> None:
    """A search box over the best `limit` matches. Until something is typed, `last` come after the rest."""
    data = context.data
    query, matches = search_box(data, key=f"find-{key}", live=True)
    if not query.strip():
        matches = matches[np.argsort(np.isin(matches, list(last)), kind="stable")]
    found = matches[~np.isin(matches, list(hidden))][:limit].tolist()
    if not found:
        note(f"No other {noun(data)} matches {query!r}. Try fewer words.")
    ticked = set(selected)
    shown = [cards.Card(item, badge="✓" if item in ticked else "", tone="gain") for item in found]
    cards.pick(context, shown, key, on_click, verb, size, ticked)


def recipe_popover(context: DatasetContext, label: str, verb: str, hidden: Iterable[int] = ()) -> None:
    """The finder behind a button. It puts the chosen recipe in the URL, and closes."""

    def choose(item: int) -> None:
        selection.choose(recipe=context.data.items["item_id"].iloc[item])
        st.session_state["recipe-popover"] = False

    popover = st.popover(label, icon=":material/search:", key="recipe-popover", on_change="rerun")
    if popover.open:
        with popover:
            recipe_finder(context, "any", choose, verb, 4, hidden, size="rows")
