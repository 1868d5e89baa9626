"""Adding recipes to a diner's history, or taking them out."""

from functools import partial

import numpy as np
import streamlit as st

from dashboard.components import cards
from dashboard.components.finder import recipe_finder
from dashboard.components.text import answer, count, item_name, listed, note, noun
from dashboard.state import selection
from dashboard.state.view import View
from dashboard.state.widgets import tabs
from dashboard.what_if import parts
from engine.api.browsing import calorie_halves, liked_history
from engine.api.types import Dataset

EDITS = ("add", "drop")
SHOWN = 15
TABS = ("Take out of the history", "Add to the history")


def show(view: View) -> None:
    view.require("new_history")
    data = view.data
    own = liked_history(data, view.user).tolist()
    added = [item for item in parts.items_in(data, "add") if item not in own]
    dropped = [item for item in parts.items_in(data, "drop") if item in own]
    before, after = view.items(parts.K), None
    if added or dropped:
        edited = np.setdiff1d(own + added, dropped)
        # What was taken out would come straight back as a recommendation, and hide the edit's real effect.
        after = view.ranking(edited).top(parts.K + len(dropped))
        after = after[~np.isin(after, dropped)][: parts.K]
        edits = [
            f"{verb} {_named(data, items)}"
            for verb, items in (("adding", added), ("removing", dropped))
            if items
        ]
        remark = "What you took out is kept off the list." if dropped else ""
        remark = remark if len(edited) else "With no history left, they get whatever is most popular."
        parts.report(view, listed(edits), before, after, remark)
    else:
        question = f"What if diner {view.user_id} had chosen differently?"
        answer(question, "Click a card in their history to take it out, or add something new.")
    controls, lists = st.columns(parts.COLUMNS, gap="large")
    with controls:
        label, tab = tabs("editing", TABS)
    with tab:
        if label == TABS[0]:
            _take_out(view, own, dropped)
        else:
            toggle = partial(parts.toggle_item, data, "add")
            recipe_finder(view.context, "add", toggle, "Add", SHOWN, hidden=own, selected=added)
    with lists:
        parts.picked("Added:", data, "add", added)
        parts.before_and_after(view, before, after)


def _take_out(view: View, own: list[int], dropped: list[int]) -> None:
    data = view.data
    if not own:
        note("This diner has liked nothing yet.")
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        for name, half in zip(("lighter", "heartier"), calorie_halves(data, np.array(own, int)), strict=True):
            if len(half):
                ids = data.items["item_id"].iloc[list(dict.fromkeys([*dropped, *half]))].tolist()
                st.button(
                    f"The {name} half",
                    on_click=selection.choose,
                    kwargs={"drop": ids},
                    icon=":material/remove:",
                )
        st.space("stretch")
        page = own[cards.paged(len(own), SHOWN)]
    shown = [cards.Card(item, badge="− Removed" if item in dropped else "", tone="loss") for item in page]
    toggle = partial(parts.toggle_item, data, "drop")
    cards.pick(view.context, shown, "own", toggle, "Remove or restore", "medium")


def _named(data: Dataset, items: list[int]) -> str:
    return item_name(data, items[0]) if len(items) == 1 else count(len(items), noun(data))
