"""Why a recipe scored as it did: attention, what removing each part does, and its likes in the history."""

from html import escape
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
import streamlit as st

from dashboard.components import cards
from dashboard.components.text import item_name, kcal, listed, note
from dashboard.state.selection import Kitchen
from dashboard.state.view import View
from engine.models.registry import entry

if TYPE_CHECKING:
    from engine.analysis.explanation import Explanation

COMPONENTS = {
    "recipe": "The dish itself",
    "ingredients": "Ingredients",
    "image": "Picture",
    "calories": "Calories",
}
COMPONENT_PHRASES = {
    "recipe": "the dish itself",
    "ingredients": "its ingredients",
    "image": "its picture",
    "calories": "its calories",
}


def show(view: View, user: int | None, item: int, history: tuple[int, ...] | None = None) -> None:
    """For a diner as they are or, with a `history`, an edited or new (None) one."""
    found = _explanation(view.key, user, item, history, view)
    place = "Already chosen" if found.rank is None else f"Rank {found.rank:,}"
    heading(view.kitchen, item, f"Why {item_name(view.data, item)}?", [place, f"score {found.score:,.3f}"])
    if found.is_fallback:
        note("With no history to go on, this diner gets whatever is most popular.")
    elif found.components is not None and found.ingredients is not None:
        st.html(f'<p class="pl-reason">{escape(_sentence(found.components, found.ingredients))}</p>')
        attention(found.components, found.ingredients)
    else:
        model = entry(view.checkpoint.spec.model)
        terms = "".join(
            f"<tr><th>{escape(name)}</th><td>{value:.3f}</td></tr>" for name, value in found.terms.items()
        )
        if terms:
            st.html(f'<table class="pl-table"><caption>Behind the score</caption>{terms}</table>')
        note(f"{model.label}: {model.summary}. It has no attention to show.")
        if ingredients := list(view.data.items["ingredients"].iloc[item]):
            note(f"Made with {listed(ingredients)}.")
    if len(found.similar):
        st.markdown("**Most like it in the history**", help=f"Cosine similarity, by {found.likeness}.")
        similar = zip(found.similar["item"], found.similar["similarity"], strict=True)
        cards.show(
            view.kitchen,
            [cards.Card(other, note=f"likeness {value:.2f}") for other, value in similar],
            "rows",
        )


def attention(components: pd.DataFrame, ingredients: pd.DataFrame) -> None:
    st.html(_bars("Part of the recipe", components.replace({"name": COMPONENTS})))
    note(
        "Removing a whole part often raises the score, because the other parts then take its attention. "
        "So a plus need not mean that the model dislikes that part."
    )
    if len(ingredients):
        st.html(_bars("Ingredient", ingredients))
    note(
        "Attention is where the model looked, and the tick marks an equal share. It is not proof, so "
        "“if removed” gives the measured change in score."
    )


def heading(kitchen: Kitchen, item: int, title: str, facts: list[str]) -> None:
    data = kitchen.data
    facts = [*facts, kcal(data.calories[item])] if data.has_calories else facts
    st.html(
        f'<div class="pl-dish">{cards.figure(kitchen, item)}<div><h3>{escape(title)}</h3>'
        f'<span class="pl-facts">{" · ".join(facts)}</span></div></div>'
    )


def _sentence(components: pd.DataFrame, ingredients: pd.DataFrame) -> str:
    first = components.iloc[0]
    sentence = (
        f"The model paid most attention to {COMPONENT_PHRASES[first['name']]} ({first['attention']:.0%})."
    )
    if len(ingredients) and ingredients["removal"].min() < 0:
        needed = ingredients["name"].iloc[ingredients["removal"].argmin()]
        sentence += f" The ingredient that it would miss most is {needed}."
    return sentence


def _bars(title: str, table: pd.DataFrame) -> str:
    full = max(table["attention"].max(), min(1, 2 * table["equal"].max()))
    rows = "".join(
        f'<tr><th scope="row">{escape(row.name)}</th>'
        f'<td class="pl-track"><div><b style="width:{row.attention / full:.1%}"></b>'
        f'<i style="left:{row.equal / full:.1%}"></i></div></td>'
        f"<td>{row.attention:.1%}</td><td>{_change(row.removal)}</td></tr>"
        for row in table.itertuples()
    )
    head = f'<th>{title}</th><th colspan="2">Attention</th><th>If removed</th>'
    return f'<table class="pl-table pl-bars"><thead><tr>{head}</tr></thead><tbody>{rows}</tbody></table>'


def _change(value: float) -> str:
    return f"{value:+z.3f}".replace("-", "−") if np.isfinite(value) else "–"


@st.cache_resource(max_entries=256, show_spinner="Asking the model…")
def _explanation(
    key: str, user: int | None, item: int, history: tuple[int, ...] | None, _view: View
) -> "Explanation":
    from engine.analysis.explanation import explain

    return explain(_view.recommender.ranker, user, item, None if history is None else np.array(history))
