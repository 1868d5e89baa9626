"""What the four questions share."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import streamlit as st

from dashboard.components import cards
from dashboard.components.text import answer, count, kcal, note, noun, plain
from dashboard.state import selection
from dashboard.state.view import View
from engine.analysis.diners import mean_kcal
from engine.data.dataset import Dataset
from engine.errors import PalateError

K = 10
MAX_KCAL = 100_000
OPTIONS = 2000  # Ingredients in a select box; rarer ones can be typed.
OTHERS = "You can still edit a history, or be a new diner."
COLUMNS = (1.15, 1.3)  # The controls, and the two lists.


def items_in(data: Dataset, param: str) -> list[int]:
    return list(dict.fromkeys(data.item_index(item_id) for item_id in st.query_params.get_all(param)))


def toggle_item(data: Dataset, param: str, item: int) -> None:
    selection.toggle(param, data.items["item_id"].iloc[item])


def before_and_after(
    view: View, before: np.ndarray, after: np.ndarray, calories: dict[int, float] | None = None
) -> None:
    """`calories` holds any that were edited, for the second list."""
    was, now = cards.changed(before.tolist(), after.tolist())
    now = [replace(card, calories=(calories or {}).get(card.item)) for card in now]
    for column, title, shown in zip(st.columns(2), ("Before", "After"), (was, now), strict=True):
        with column:
            st.subheader(title, anchor=False)
            cards.show(view.kitchen, shown, "rows")
            if not shown:
                note("Nothing is left to recommend.")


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
    average = (
        f"A dish on it averaged {kcal(was)} before, and {kcal(now)} now. " if np.isfinite(was + now) else ""
    )
    answer(f"{edit[0].upper()}{edit[1:]} {effect}.", average + remark)


def kcal_slider(label: str, param: str, value: float, top: float, unset: float | None = None) -> None:
    """Writes to the URL, or clears it at `unset`."""
    key = f"slider-{param}"
    st.session_state[key] = round(min(value, top))

    def moved() -> None:
        selection.choose(**{param: None if st.session_state[key] == unset else st.session_state[key]})

    st.slider(label, 0, round(top), step=10 if top > 200 else 1, format="%d kcal", key=key, on_change=moved)


def chips(title: str, names: list[str], icon: str, on_click: Callable[[str], None]) -> None:
    """A row of ingredients, each a small button."""
    if names:
        with st.container(horizontal=True, vertical_alignment="center", gap="xxsmall"):
            st.caption(title, width="content")
            for name in names:
                key, symbol = f"chip-{icon}-{name}", f":material/{icon}:"
                st.button(
                    plain(name), key, on_click=on_click, args=(name,), icon=symbol, size="small", wrap=True
                )


def require_histories(view: View) -> None:
    """Say so at once, and not only after the first edit, if the checkpoint cannot score a changed history."""
    _score_any_history(view.key, view)


def cannot(view: View, error: PalateError) -> None:
    """The reason, and the model that is most likely to answer."""
    st.warning(plain(error), icon=":material/info:")
    able = ("schgn",) if st.query_params.get("ask") == "recipe" else ("schgn", "ease")
    other = next((found for found in view.kitchen.checkpoints if found.spec.model in able), None)
    if other and other.spec != view.checkpoint.spec:
        label = plain(f"Use {other.spec.label}")
        st.button(label, type="primary", on_click=selection.choose, kwargs={"model": other.spec.key})


@st.cache_resource(max_entries=64, show_spinner="Loading the model…")
def _score_any_history(key: str, _view: View) -> None:
    _view.recommender.ranker.view(None, np.array([0]))
