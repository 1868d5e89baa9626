"""Where a model looked in a recipe, beside how often the diner chose each ingredient."""

from html import escape

import pandas as pd
import streamlit as st

from dashboard.components.text import listed
from engine.api.types import Explanation

COMPONENTS = {
    "recipe": "The dish itself",
    "ingredients": "Ingredients",
    "image": "Picture",
    "calories": "Calories",
}
MEANING = "How the model shares its attention among the ingredients. The tick marks an equal share."


def show(found: Explanation) -> None:
    """Nothing for a model without attention."""
    if found.ingredients is None or found.components is None:
        return
    if len(found.ingredients):
        whose = "your" if found.user_id is None else "their"
        st.html(_bars(found.ingredients, f"In {whose} {found.history:,} dish{'es' * (found.history != 1)}"))
    shares = [
        f"{COMPONENTS[row['name']].lower()} {row['attention']:.0%}"
        for row in found.components.to_dict("records")
    ]
    said = f"{listed(shares).capitalize()}. That is where the model looked, and not what each part added."
    st.html(f'<details class="pl-note"><summary>Attention over the whole recipe</summary>{said}</details>')


def _bars(table: pd.DataFrame, theirs: str) -> str:
    full = max(table["attention"].max(), min(1, 2 * table["equal"].max()))
    rows = "".join(
        f'<tr class="{"pl-favourite" * row["favourite"]}"><th scope="row">{escape(row["name"])}</th>'
        f'<td class="pl-track" aria-hidden="true"><div><b style="width:{row["attention"] / full:.1%}"></b>'
        f'<i style="left:{row["equal"] / full:.1%}"></i></div></td>'
        f"<td>{row['attention']:.1%}</td><td>{row['dishes']:,}</td><td>{row['usual']:,.0f}</td></tr>"
        for row in table.to_dict("records")
    )
    head = (
        f'<th>Ingredient</th><th colspan="2"><abbr title="{MEANING}">Attention</abbr></th><th>{theirs}</th>'
        '<th><abbr title="In a history of the same length">Most diners</abbr></th>'
    )
    return f'<table class="pl-table pl-attention"><thead><tr>{head}</tr></thead><tbody>{rows}</tbody></table>'
