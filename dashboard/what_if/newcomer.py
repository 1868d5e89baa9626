"""Becoming a new diner by picking a few dishes."""

from functools import partial

import numpy as np
import streamlit as st

from dashboard.components import cards, reasons
from dashboard.components.finder import recipe_finder
from dashboard.components.text import answer, count, item_name, listed, noun
from dashboard.state import selection
from dashboard.state.view import View
from dashboard.state.widgets import bind
from dashboard.what_if import parts

EDITS = ("likes", "why")
SHOWN = 15


def show(view: View) -> None:
    view.require("new_history")
    data, model = view.data, view.trained
    liked = parts.items_in(data, "likes")
    popular = model.ranking(None).top(parts.K)
    mine = model.ranking(None, np.array(liked, int)).top(parts.K)
    if not liked:
        answer(f"Pick a few {noun(data)}s that you like.", "Until then, you get what is most popular.")
    elif len(mine):
        names = [item_name(data, item) for item in liked]
        taste = listed(names) if len(liked) <= 2 else f"these {count(len(liked), noun(data))}"
        new = count(len(np.setdiff1d(mine, popular)), f"new {noun(data)}")
        answer(
            f"If you like {taste}, try {item_name(data, mine[0])}.",
            f"Your picks brought {new} into your list.",
        )
    else:
        answer("You have picked everything, so nothing is left to recommend.")
    controls, lists = st.columns(parts.COLUMNS, gap="large")
    with controls:
        st.subheader("What do you like?", anchor=False)
        toggle = partial(parts.toggle_item, data, "likes")
        recipe_finder(view.context, "likes", toggle, "Like", SHOWN, selected=liked, last=popular)
    with lists:
        st.subheader("Your list" if liked else "Your list, for now: the most popular", anchor=False)
        parts.picked("You like:", data, "likes", liked)
        if not liked:
            cards.show(view.context, cards.ranked(popular), "medium")
        elif len(mine):
            _own_list(view, liked, popular, mine)


def _own_list(view: View, liked: list[int], popular: np.ndarray, mine: np.ndarray) -> None:
    ids = view.data.items["item_id"]
    item = next((item for item in parts.items_in(view.data, "why") if item in mine), int(mine[0]))
    shown = [
        cards.Card(pick, rank, "" if pick in popular else cards.NEW, "gain")
        for rank, pick in enumerate(mine.tolist(), 1)
    ]
    cards.pick(
        view.context,
        shown,
        "mine",
        lambda pick: selection.choose(why=ids.iloc[pick]),
        "Explain",
        "medium",
        [item],
    )
    with st.container(border=True, key="pl-why"):
        reasons.show(view, None, item, tuple(liked))
    is_open = selection.state().changes
    with st.expander("Before and after your picks", **bind("changes", is_open, lambda on: on or None)):
        if is_open:
            parts.before_and_after(view, popular, mine)
