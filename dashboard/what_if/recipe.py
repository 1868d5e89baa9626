"""Changing a recipe's calories or ingredients, and watching its score and rank move."""

from typing import TYPE_CHECKING

import numpy as np
import streamlit as st

from dashboard.components import cards, reasons
from dashboard.components.errors import guarded
from dashboard.components.finder import recipe_popover
from dashboard.components.text import answer, item_name, kcal, listed, note
from dashboard.state import selection
from dashboard.state.params import BadLink
from dashboard.state.view import View
from dashboard.state.widgets import showing
from dashboard.what_if import levels, parts
from engine.api.browsing import calorie_bins
from engine.errors import PalateError

if TYPE_CHECKING:
    from engine.evaluation.ranker import Ranking

EDITS = ("kcal", "put", "cut")


def show(view: View) -> None:
    view.require("attention")
    data, state, scores = view.data, selection.state(), view.ranking()
    before = scores.top(parts.K)
    item = _item(view, scores, before)
    selection.pin(recipe=data.items["item_id"].iloc[item])
    own, calories = list(data.items["ingredients"].iloc[item]), state.kcal
    cut = [name for name in dict.fromkeys(state.cut) if name in own]
    put = [name for name in dict.fromkeys(state.put) if name not in own]
    ingredients = [name for name in own if name not in cut] + put
    edit = view.trained.edit_recipe(scores, item, calories, ingredients)

    changes = [] if calories is None else [f"at {kcal(calories)}"]
    changes += [f"{word} {listed(names)}" for word, names in (("with", put), ("without", cut)) if names]
    _answer(view, item, changes, scores, edit.after)
    controls, results = st.columns(parts.COLUMNS, gap="large")
    with controls:
        _dish(view, item, scores)
        if edit.by_level is not None:
            _calories(view, item, calories)
        _ingredients(view, scores, own, ingredients, cut)
        with st.container(key="pl-tail"), st.container(border=True, key="pl-why"):
            reasons.draw(view, edit.explanation)
    with results:
        if edit.by_level is not None:
            levels.chart(edit.by_level)
        else:
            note("This checkpoint reads no calories, so only the ingredients can be changed.")
        edited = {} if calories is None else {item: calories}
        parts.before_and_after(view, before, edit.after.top(parts.K) if changes else None, edited)


def _item(view: View, scores: "Ranking", top: np.ndarray) -> int:
    """The recipe in the URL, or else the first on the list."""
    if (item_id := selection.state().recipe) is None:
        if not len(top):
            raise PalateError(f"Nothing is left to offer diner {view.user_id}, so no recipe has a rank.")
        return int(top[0])
    try:
        item = view.data.item_index(item_id)
    except PalateError as error:
        raise BadLink("recipe", error, "Use their first recipe") from None
    if not scores.allowed[item]:
        cause = (
            f"{item_name(view.data, item)} has no rank: diner {view.user_id} has already had it, "
            "or their restrictions rule it out."
        )
        raise BadLink("recipe", cause, "Use their first recipe")
    return item


def _answer(view: View, item: int, changes: list[str], before: "Ranking", after: "Ranking") -> None:
    name, was, now = item_name(view.data, item), before.rank(item), after.rank(item)
    if not changes:
        sentence = f"{name} is number {was:,} for diner {view.user_id}. What if it were cooked differently?"
        answer(
            sentence,
            f"Its score is {before.scores[item]:.3f}. Change the recipe below, and see where it lands.",
        )
        return
    move = f"stays at rank {was:,}" if was == now else f"moves from rank {was:,} to {now:,}"
    detail = f"Its score goes from {before.scores[item]:.3f} to {after.scores[item]:.3f}."
    answer(f"{name}, {listed(changes)}, {move} for diner {view.user_id}.", detail)


def _dish(view: View, item: int, scores: "Ranking") -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        cards.heading(view.context, item, item_name(view.data, item), ["As written"])
        recipe_popover(view.context, "Another recipe", "Change", np.flatnonzero(~scores.allowed))


def _calories(view: View, item: int, calories: float | None) -> None:
    own, top = view.data.calories[item], calorie_bins(view.data.calories)[-1]
    value = own if calories is None else calories
    label = "Calories" if np.isfinite(value) else "Calories (unknown until you move this)"
    parts.kcal_slider(label, "kcal", value if np.isfinite(value) else top / 2, max(top, min(own, 3 * top)))


def _ingredients(view: View, scores: "Ranking", own: list[str], now: list[str], cut: list[str]) -> None:
    def flip(name: str) -> None:
        selection.toggle("cut" if name in own else "put", name)

    parts.chips("Ingredients:", now, "close", flip)
    parts.chips("Taken out:", cut, "undo", flip)
    with guarded():
        suggested = [name for name in _suggested(view.key, tuple(now), view, scores) if name not in cut]
        parts.chips("Might suit it:", suggested, "add", flip)
        note("These are the model's guesses at a missing ingredient, with those of similar recipes first.")
    st.selectbox(
        "Add an ingredient",
        [name for name in parts.ingredient_options(view.data) if name not in now],
        index=None,
        placeholder="Add any other ingredient",
        label_visibility="collapsed",
        accept_new_options=len(view.data.vocabulary) > parts.OPTIONS,
        **showing("typed", None, flip),
    )


@st.cache_resource(max_entries=64, show_spinner=False)
def _suggested(key: str, ingredients: tuple[str, ...], _view: View, _scores: "Ranking") -> list[str]:
    """They are the same for every diner, and at any kcal."""
    return _view.trained.suggest_ingredients(_scores, ingredients)
