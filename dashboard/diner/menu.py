"""A diner's list, history and calories."""

from contextlib import suppress
from functools import partial

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dashboard import navigation
from dashboard.components import ahead, cards, metrics, palette, reasons
from dashboard.components.calories import histogram, level_edges
from dashboard.components.finder import recipe_popover
from dashboard.components.portrait import portrait
from dashboard.components.text import answer, count, kcal, listed, note, noun
from dashboard.state import selection
from dashboard.state.view import View
from dashboard.state.widgets import bind, one_of
from engine.analysis.diners import history, mean_kcal
from engine.analysis.groups.lean import calorie_leans
from engine.analysis.outcome import Outcome
from engine.data.dataset import Dataset, row_of
from engine.errors import PalateError

LENGTHS = (5, 10, 20, 50)
LEANS = {"light": "A light eater. ", "hearty": "A hearty eater. ", "none": "No clear calorie lean. "}


def list_length(place: DeltaGenerator) -> int:
    row = place.container(horizontal=True, vertical_alignment="center")
    row.subheader("Recommended", anchor=False, help=f"Click any card for its reasons. {metrics.HELD_OUT}")
    k = one_of("top", LENGTHS, ahead.LIST)
    row.segmented_control(
        "Length of the list", LENGTHS, required=True, label_visibility="collapsed", **bind("top", k)
    )
    return k


def selected(outcome: Outcome) -> int | None:
    """The recipe in the URL, or else the first on the list."""
    if (item_id := selection.state().recipe) is None:
        return next(iter(outcome.items.tolist()), None)
    with suppress(PalateError):
        return outcome.data.item_index(item_id)
    return None


def summary(view: View, outcome: Outcome, k: int) -> None:
    data, shown, held = view.data, len(outcome.items[:k]), len(outcome.held_out)
    offered = f"the {count(shown, noun(data))} that {view.model_name} recommends"
    if not shown:
        sentence = f"Diner {view.user_id} has already chosen everything, so nothing is left to recommend."
    elif held:
        sentence = f"Diner {view.user_id} went on to choose {outcome.hits(k) or 'none'} of {offered}."
    else:
        sentence = f"Diner {view.user_id} has no held-out choices by which to judge {offered}."
    lean = LEANS[calorie_leans(data).labels[view.user]] if data.has_calories else ""
    answer(sentence, lean + portrait(data, view.user))


def recommendations(view: View, outcome: Outcome, k: int, item: int | None) -> None:
    shown = cards.ranked(outcome.items[:k], outcome.held_out)
    cards.pick(view.context, shown, "list", partial(_select, view.data), "Explain", selected=[item])


def past_choices(view: View, item: int | None) -> None:
    rows = history(view.data, view.user)
    if rows.empty:
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader(
            "Their history", anchor=False, help="What the model learned from, the latest or best rated first."
        )
        size = ahead.HISTORY * (1 if view.data.has_recipes else 2)
        rows = rows.iloc[cards.paged(len(rows), size)]
    shown = [
        cards.Card(chosen, note=f"★ {rating:g}" if np.isfinite(rating) else "")
        for chosen, rating in zip(rows["item"], rows["rating"], strict=True)
    ]
    cards.pick(view.context, shown, "history", partial(_select, view.data), "Explain", "small", [item])


def why(view: View, item: int | None) -> None:
    if item is not None:
        reasons.show(view, view.user, item)
    elif item_id := selection.state().recipe:
        note(f"There is no {noun(view.data)} with the id {item_id!r}. Click any card.")
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        recipe_popover(view.context, f"Another {noun(view.data)}", "Explain")
        if (
            item is not None
            and item not in row_of(view.data.seen, view.user)
            and view.checkpoint.spec.model == "schgn"
        ):
            navigation.link(
                "what_if", "Change it", ask="recipe", recipe=view.data.items["item_id"].iloc[item]
            )
        else:
            navigation.link("what_if", "Ask what if")


def calories(view: View, outcome: Outcome, k: int) -> None:
    data = view.data
    if not data.has_calories:
        note(f"{view.context.name} has no calories, so there are none to compare.")
        return
    st.subheader("Calories", anchor=False)
    series = {
        "History": (row_of(data.train, view.user), palette.HISTORY),
        "Recommended": (outcome.items[:k], palette.LIST),
    }
    means = {
        "history": mean_kcal(data, series["History"][0]),
        "list": mean_kcal(data, outcome.items[:k]),
        "held-out choices": mean_kcal(data, outcome.held_out),
    }
    known = [f"{kcal(mean)} in their {where}" for where, mean in means.items() if np.isfinite(mean)]
    edges = level_edges(view)
    if known:
        st.markdown(f"A dish averages {listed(known)}.")
    histogram(data, series, edges)
    dashes = f" Dashed lines part this model's {len(edges) + 1} calorie levels." if len(edges) else ""
    note(f"In each pair of bars, the history is on the left.{dashes}")


def _select(data: Dataset, item: int) -> None:
    selection.choose(recipe=data.items["item_id"].iloc[item])
