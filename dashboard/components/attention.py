"""SCHGN's attention over a recipe's parts and ingredients, beside what each is measured to be worth."""

from html import escape
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
import streamlit as st

from dashboard.components.text import note

if TYPE_CHECKING:
    from engine.analysis.explanation import Weights

COMPONENTS = {
    "recipe": "The dish itself",
    "ingredients": "Ingredients",
    "image": "Picture",
    "calories": "Calories",
}


def show(weights: "Weights") -> None:
    ingredients, components, swap = weights
    st.html(f'<p class="pl-reason">{escape(_sentence(weights))}</p>')
    st.html(_bars("Part", components.replace({"name": COMPONENTS}), doubt_rises=True))
    if words := _caveat(components["removal"].round(3).gt(0).any(), swap):
        note(words)
    if len(ingredients):
        st.html(_bars("Ingredient", ingredients))
    note(
        "Attention is where the model looked, and the tick marks an equal share. It is not proof, so "
        "“if removed” gives the measured change in score."
    )


def _sentence(weights: "Weights") -> str:
    first, ingredients = weights.components["name"].iloc[0], weights.ingredients
    sentence = f"The model looked most at {'' if first == 'recipe' else 'its '}{COMPONENTS[first].lower()}."
    if len(ingredients) and ingredients["removal"].min() < 0:
        needed = ingredients["name"].iloc[ingredients["removal"].argmin()]
        sentence += f" The ingredient that it would miss most is {needed}."
    return sentence


def _caveat(rises: bool, swap: float | None) -> str:
    words = ["* A rise need not mean dislike: the other parts take over its attention."] if rises else []
    if swap is not None:
        change = f"{abs(swap):.3f} {'higher' if swap > 0 else 'lower'}"
        words += [f"With another recipe's ingredients in place of its own, it scores {change} on average."]
    return " ".join(words)


def _bars(title: str, table: pd.DataFrame, doubt_rises: bool = False) -> str:
    full = max(table["attention"].max(), min(1, 2 * table["equal"].max()))
    rows = "".join(
        f'<tr><th scope="row">{escape(row.name)}</th>'
        f'<td class="pl-track" aria-hidden="true"><div><b style="width:{row.attention / full:.1%}"></b>'
        f'<i style="left:{row.equal / full:.1%}"></i></div></td>'
        f"<td>{row.attention:.1%}</td>{_change(row.removal, doubt_rises)}</tr>"
        for row in table.itertuples()
    )
    head = f'<thead><tr><th>{title}</th><th colspan="2">Attention</th><th>If removed</th></tr></thead>'
    return f'<table class="pl-table pl-bars">{head}<tbody>{rows}</tbody></table>'


def _change(value: float, doubt_rises: bool) -> str:
    text = f"{value:+z.3f}".replace("-", "−") if np.isfinite(value) else "–"
    return f'<td class="pl-doubt">*{text}</td>' if doubt_rises and round(value, 3) > 0 else f"<td>{text}</td>"
