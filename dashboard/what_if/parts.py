"""What the four questions share."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from typing import TypeVar

import numpy as np
import streamlit as st

from dashboard.components import cards
from dashboard.components.text import answer, count, item_name, kcal, noun, plain
from dashboard.state import selection
from dashboard.state.params import spell
from dashboard.state.view import View
from dashboard.state.widgets import bind
from engine.api.browsing import mean_kcal, search_ingredients
from engine.api.types import Dataset

K = 10
MAX_KCAL = 100_000
OPTIONS = 2000  # Ingredients in a select box; rarer ones can be typed.
COLUMNS = (1.15, 1.3)  # The controls, and the two lists.
T = TypeVar("T")


def items_in(data: Dataset, param: str) -> list[int]:
    ids = spell(getattr(selection.state(), param))
    return list(dict.fromkeys(data.item_index(item_id) for item_id in ids))


def toggle_item(data: Dataset, param: str, item: int) -> None:
    selection.toggle(param, data.items["item_id"].iloc[item])


@lru_cache(maxsize=2)
def ingredient_options(data: Dataset) -> list[str]:
    return list(data.vocabulary[search_ingredients(data, "")[:OPTIONS]])


def before_and_after(
    view: View, before: np.ndarray, after: np.ndarray | None, calories: dict[int, float] | None = None
) -> None:
    """Until there is an edit, and so an `after`, one list. `calories` holds any that were edited."""
    if after is None:
        if len(before):
            st.subheader("Their list now", anchor=False)
            cards.show(view.context, cards.ranked(before), "medium")
        return
    was, now = cards.changed(before.tolist(), after.tolist())
    now = [replace(card, calories=(calories or {}).get(card.item)) for card in now]
    cards.side_by_side(view.context, [("Before", was), ("After", now)])


def report(view: View, edit: str, before: np.ndarray, after: np.ndarray, remark: str = "") -> None:
    """The page's answer: what an edit, such as "Adding soup", did to the list."""
    data, entered = view.data, len(np.setdiff1d(after, before))
    theirs = f"diner {view.user_id}'s top {K}"
    if not len(after):
        effect = "leaves nothing to recommend"
    elif entered:
        effect = f"brings {count(entered, 'new ' + noun(data))} into {theirs}"
    elif np.array_equal(before, after):
        effect = f"leaves {theirs} as it was"
    else:
        effect = f"{'shortens' if len(after) < len(before) else 'reorders'} {theirs}"
    was, now = mean_kcal(data, before), mean_kcal(data, after)
    moved = np.isfinite(was + now) and kcal(was) != kcal(now)
    average = f"A dish on it averaged {kcal(was)} before, and {kcal(now)} now. " if moved else ""
    answer(f"{edit[0].upper()}{edit[1:]} {effect}.", average + remark)


def kcal_slider(label: str, param: str, value: float, top: float) -> None:
    """A slider, and a box in which to type the number."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        step = 10 if top > 200 else 1
        st.slider(label, 0, round(top), step=step, format="%d kcal", **bind(param, round(min(value, top))))
        st.number_input(
            f"{label}, typed",
            0,
            MAX_KCAL,
            None,
            step,
            placeholder="kcal",
            label_visibility="collapsed",
            width=100,
            **bind(param, round(value), key=f"typed-{param}"),
        )


def chips(
    title: str, values: Sequence[T], icon: str, on_click: Callable[[T], None], name: Callable[[T], str] = str
) -> None:
    """A row of small buttons."""
    if values:
        with st.container(horizontal=True, vertical_alignment="center", gap="xxsmall"):
            st.caption(title, width="content")
            for value in values:
                label, key, symbol = plain(name(value)), f"chip-{icon}-{value}", f":material/{icon}:"
                st.button(label, key, on_click=on_click, args=(value,), icon=symbol, size="small", wrap=True)


def picked(title: str, data: Dataset, param: str, items: list[int]) -> None:
    """The recipes in a parameter, each of which a click takes back."""
    chips(title, items, "close", partial(toggle_item, data, param), partial(item_name, data))
