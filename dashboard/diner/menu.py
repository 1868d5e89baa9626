"""A diner's list, history and calories."""

from contextlib import suppress
from functools import partial

import numpy as np
import streamlit as st

from dashboard import navigation
from dashboard.components import ahead, cards, metrics, palette, reasons
from dashboard.components.calories import histogram, level_edges
from dashboard.components.errors import guarded
from dashboard.components.finder import recipe_popover
from dashboard.components.portrait import portrait
from dashboard.components.text import answer, count, item_name, kcal, listed, note, noun
from dashboard.state import selection
from dashboard.state.view import View
from dashboard.state.widgets import bind, one_of
from engine.api.browsing import history, lean_of, liked_history, mean_kcal
from engine.api.types import Dataset
from engine.errors import PalateError

LENGTHS = (5, 10, 20, 50)
KINDS = {"use": "To offer now", "tested": "As tested"}
KINDS_HELP = (
    "Click any card for its reasons. The list to offer now holds nothing that the diner already has. The "
    f"tested list was made without their held-out choices, and is judged by them. {metrics.HELD_OUT}"
)
LEANS = {"light": "A light eater. ", "hearty": "A hearty eater. ", "none": "No clear calorie lean. "}


def controls(view: View) -> int:
    """The list's heading, its kind and its length. Returns the length."""
    k, kind = one_of("top", LENGTHS, ahead.LIST), "tested" if view.as_tested else "use"
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader("Recommended", anchor=False, help=KINDS_HELP)
        choice = partial(st.segmented_control, required=True, label_visibility="collapsed")
        choice("Which list", list(KINDS), format_func=KINDS.__getitem__, **bind("lists", kind))
        choice("Length of the list", LENGTHS, **bind("top", k))
    return k


def selected(view: View) -> int | None:
    """The recipe in the URL, or else the first on the list."""
    if (item_id := selection.state().recipe) is None:
        return next(iter(view.items(1).tolist()), None)
    with suppress(PalateError):
        return view.data.item_index(item_id)
    return None


def summary(view: View, k: int) -> None:
    data, items, diner = view.data, view.items(k), f"Diner {view.user_id}"
    offered = f"the {count(len(items), noun(data))} that {view.model_name} recommends"
    if not len(items):
        sentence = f"{diner} has already chosen everything, so nothing is left to recommend."
        if len(history(data, view.user)) < data.n_items:
            sentence = f"{view.model_name} has nothing to recommend to diner {view.user_id}."
    elif not view.as_tested:
        sentence = f"{diner} gets {item_name(data, items[0])} first, of {offered}."
    elif len(view.outcome().held_out):
        sentence = f"{diner} went on to choose {view.outcome().hits(k) or 'none'} of {offered}."
    else:
        sentence = f"{diner} has no held-out choices by which to judge {offered}."
    lean = LEANS[lean_of(data, view.user)] if data.has_calories else ""
    answer(sentence, lean + portrait(data, view.user, view.as_tested))
    for warning in view.selected.warnings:
        note(warning)


def ranked(view: View, k: int) -> list[cards.Card]:
    return cards.ranked(view.items(k), view.outcome().held_out if view.as_tested else ())


def recommendations(view: View, k: int, item: int | None) -> None:
    cards.pick(view.context, ranked(view, k), "list", partial(_select, view.data), "Explain", selected=[item])


def past_choices(view: View, item: int | None) -> None:
    rows = history(view.data, view.user, view.as_tested)
    if rows.empty:
        return
    which = "What the model learned from" if view.as_tested else "All that they have had"
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader("Their history", anchor=False, help=f"{which}, the latest or best rated first.")
        rows = rows.iloc[cards.paged(len(rows), ahead.HISTORY * (1 if view.data.has_recipes else 2))]
    shown = [
        cards.Card(
            chosen, None, "" if liked else "Disliked", "loss", f"★ {rating:g}" if np.isfinite(rating) else ""
        )
        for chosen, rating, liked in zip(rows["item"], rows["rating"], rows["liked"], strict=True)
    ]
    cards.pick(view.context, shown, "history", partial(_select, view.data), "Explain", "small", [item])


def why(view: View, item: int | None) -> None:
    data = view.data
    with st.container(), guarded():  # One element, so that the buttons below keep their place and focus.
        if item is not None:
            reasons.show(view, view.user, item)
        elif item_id := selection.state().recipe:
            note(f"There is no {noun(data)} with the id {item_id!r}. Click any card.")
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        recipe_popover(view.context, f"Another {noun(data)}", "Explain")
        if item is not None:
            navigation.link("recipe", "Who else gets it?", dish=data.items["item_id"].iloc[item])
        can_change = view.checkpoint and view.selected.abilities.attention
        if item is not None and can_change and item not in history(data, view.user)["item"].to_numpy():
            navigation.link("what_if", "Change it", ask="recipe", recipe=data.items["item_id"].iloc[item])
        else:
            navigation.link("what_if", "Ask what if")


def calories(view: View, k: int) -> None:
    data = view.data
    if not data.has_calories:
        return
    st.subheader("Calories", anchor=False)
    liked, items, edges = liked_history(data, view.user, view.as_tested), view.items(k), level_edges(view)
    sets = {"history": liked, "list": items}
    if view.as_tested:
        sets["held-out choices"] = view.outcome().held_out
    means = {where: mean_kcal(data, dishes) for where, dishes in sets.items()}
    if known := [f"{kcal(mean)} in their {where}" for where, mean in means.items() if np.isfinite(mean)]:
        st.markdown(f"A dish averages {listed(known)}.")
    histogram(data, {"History": (liked, palette.HISTORY), "Recommended": (items, palette.LIST)}, edges)
    dashes = f" Dashed lines part this model's {len(edges) + 1} calorie levels." if len(edges) else ""
    note(f"In each pair of bars, the history is on the left.{dashes}")


def _select(data: Dataset, item: int) -> None:
    selection.choose(recipe=data.items["item_id"].iloc[item])
