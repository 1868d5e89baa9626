"""What a diner's list would be under a diet, without some foods, under a cap, or from a menu."""

import numpy as np
import pandas as pd
import streamlit as st

from dashboard.components import cards, tables
from dashboard.components.downloads import download
from dashboard.components.text import answer, count, listed, note, plain
from dashboard.state import selection
from dashboard.state.view import View
from dashboard.what_if import limit_controls, parts
from engine.api.limits import Limits, restrictions_of
from engine.api.tables import to_csv
from engine.errors import PalateError

EDITS = ("diet", "without", "cap", "max", "menu")
ROWS = 10
SCOPE = (
    "Diets and allergens are read from each recipe's ingredients, name and any allergen column, by a "
    "model-written table of foods. A dish in doubt is left out. Traces and unlisted ingredients "
    "cannot be seen."
)


def show(view: View) -> None:
    state, before = selection.state(), view.items(parts.K)
    top = st.container()
    controls, lists = st.columns(parts.COLUMNS, gap="large")
    with controls:
        limit_controls.show(view.data)
        if state.diet or state.without or len(view.data.vocabulary):
            note(SCOPE)
    try:
        limits = Limits(state.without, state.diet, limit_controls.caps(view.data), state.menu or None)
        left_out = limits.left_out(view.data)
    except PalateError as error:  # No list is shown, since it would pass for one that obeys the limits.
        top.error(plain(error), icon=":material/block:")
        return
    after = None
    with top:
        if limits:
            found = view.recommender.lists(np.array([view.user]), parts.K, limits=limits).items
            after = found[found >= 0]
            passed = f"{view.data.n_items - len(left_out):,} of {count(view.data.n_items, 'recipe')} pass."
            parts.report(
                view, _in_words(view, limits), before, after, " ".join([passed, *limits.notes(view.data)])
            )
        else:
            answer(
                f"What if diner {view.user_id} kept to a diet, or avoided a food?", "Set a limit to find out."
            )
        _own_restrictions(view)
    with lists:
        parts.before_and_after(view, before, after)
    if len(left_out):
        _left_out(view, left_out, before)


def _in_words(view: View, limits: Limits) -> str:
    edits = [f"eating {listed(list(limits.diet))}"] if limits.diet else []
    edits += [f"leaving out {listed(list(limits.exclude))}"] if limits.exclude else []
    caps = [limit_controls.cap_in_words(view.data, column, most) for column, most in limits.max.items()]
    edits += [f"capping {listed(caps)}"] if caps else []
    return listed(edits + ["keeping to the menu"] * (limits.menu is not None))


def _own_restrictions(view: View) -> None:
    restrictions = restrictions_of(view.data)
    if own := restrictions.texts[restrictions.group[view.user]]:
        problems = restrictions.notes(np.array([view.user]))
        note(" ".join(problems) or f"Their lists already keep to their own restrictions: {own}.")


def _left_out(view: View, left_out: pd.DataFrame, before: np.ndarray) -> None:
    """What was on their list comes first, and then the most chosen."""
    items = left_out["item"].to_numpy()
    place = left_out["item"].map({item: rank for rank, item in enumerate(before.tolist(), 1)})
    ordered = left_out.assign(place=place).iloc[np.lexsort((-view.data.popularity[items], place))]
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader(f"Left out, and why ({len(left_out):,})", anchor=False)
        shown = ordered.iloc[cards.paged(len(ordered), ROWS, "out_page")]
        export = left_out.drop(columns="item")
        download(
            "Export", lambda: to_csv(export), f"{view.context.name}-left-out.csv", icon=":material/download:"
        )
    tables.table(
        pd.DataFrame(
            {
                "Recipe": shown["name"],
                "On their list": [f"No. {rank:.0f}" if rank > 0 else "" for rank in shown["place"]],
                "Limit": shown["limit"],
                "Why": shown["reason"],
            }
        )
    )
