"""Why a recipe scored as it did: its likes in the history, and then what the model has to show."""

from html import escape
from typing import TYPE_CHECKING

import numpy as np
import streamlit as st

from dashboard.components import attention, cards
from dashboard.components.text import item_name, listed, note
from dashboard.state.view import View
from engine.models.registry import entry

if TYPE_CHECKING:
    from engine.analysis.explanation import Explanation


def show(view: View, user: int | None, item: int, history: tuple[int, ...] | None = None) -> None:
    """For a diner as they are or, with a `history`, an edited or new (None) one."""
    found = _explanation(view.key, user, item, history, view)
    place = "Already chosen" if found.rank is None else f"Rank {found.rank:,}"
    title = f"Why {item_name(view.data, item)}?"
    cards.heading(view.context, item, title, [place, f"score {found.score:,.3f}"])
    if len(found.similar):
        _similar(view, found, "you like" if user is None else "they chose")
    if found.is_fallback:
        note("With no history to go on, this diner gets whatever is most popular.")
    elif found.weights:
        attention.show(found.weights)
    else:
        _without_attention(view, item, found.terms)


def _similar(view: View, found: "Explanation", whose: str) -> None:
    likeness = f"Likeness is cosine similarity, by {found.likeness}. 1 is the most alike."
    st.markdown(f"Most like it, of what {whose}:", help=likeness)
    similar = zip(found.similar["item"], found.similar["similarity"], strict=True)
    cards.show(
        view.context, [cards.Card(other, note=f"{value:.2f} alike") for other, value in similar], "tiny"
    )


def _without_attention(view: View, item: int, terms: dict[str, float]) -> None:
    rows = "".join(
        f'<tr><th scope="row">{escape(name)}</th><td>{terms[name]:.3f}</td></tr>' for name in terms
    )
    if rows:
        st.html(f'<table class="pl-table"><caption>Behind the score</caption>{rows}</table>')
    model = entry(view.checkpoint.spec.model)
    note(f"{model.label}: {model.summary}.")
    if ingredients := list(view.data.items["ingredients"].iloc[item]):
        note(f"Made with {listed(ingredients)}. Choose SCHGN to see what each counts for.")


@st.cache_resource(max_entries=256, show_spinner="Asking the model…")
def _explanation(
    key: str, user: int | None, item: int, history: tuple[int, ...] | None, _view: View
) -> "Explanation":
    from engine.analysis.explanation import explain

    return explain(_view.recommender.ranker, user, item, None if history is None else np.array(history))
