"""One dish: its facts, how often it is offered and chosen, to which groups, and to whom."""

from html import escape

import numpy as np
import pandas as pd
import streamlit as st

from dashboard.components import cards, tables
from dashboard.components.text import answer, count, item_name, note
from dashboard.recipe import parts
from dashboard.recipe.parts import percent
from dashboard.state.view import View
from engine.api.types import Exposure

DINERS = 4


def show(view: View, exposure: Exposure, item: int) -> None:
    audience = exposure.audience(item).sort_values("rank", kind="stable")
    offered, chose = audience["rank"] > 0, audience["chose"]
    _answer(view, exposure, item, int((offered & chose).sum()))
    picture, facts, right = st.columns((1, 1, 2), gap="medium")
    picture.html(f'<div class="pl-large">{cards.markup(view.context, cards.Card(item))}</div>')
    with facts:
        _facts(view, exposure, item)
    with right:
        table = exposure.by_diners(item, parts.heading_with_choice("Diners by", "audience", exposure.rules))
        parts.paired_bars(
            table.assign(
                Offered=table["offered"] / table["diners"],
                Chosen=table["chose"] / table["diners"],
                group=[f"{group} ({size:,})" for group, size in table[["group", "diners"]].to_numpy()],
                detail=[count(size, "diner") for size in table["diners"]],
            ),
            "Share of the group's diners",
            "The share of each group of diners that is offered it, and that chose it",
        )
    kinds = {
        "Offered it, and chose it": offered & chose,
        "Offered it only": offered & ~chose,
        "Chose it, though not offered it": ~offered & chose,
    }
    for column, (title, among) in zip(st.columns(3, gap="large"), kinds.items(), strict=True):
        with column:
            _diners(view, exposure, item, title, audience[among])


def _answer(view: View, exposure: Exposure, item: int, both: int) -> None:
    offered, chosen = int(exposure.offered[item]), int(exposure.chosen[item])
    name, diners = item_name(view.data, item), count(exposure.diners, "diner")
    if offered:
        reach = f"{offered:,} of {diners}, and {_some(both)} of them went on to choose it"
    else:
        reach = f"none of {diners}, and {_some(chosen)} went on to choose it"
    others = f"In all, {count(chosen, 'diner')} chose it. " if offered and chosen > both else ""
    answer(
        f"{view.model_name} offers {name} to {reach}.",
        f"{others}It gets {percent(exposure.offered_share[item])} of all offers, and "
        f"{percent(exposure.chosen_share[item])} of all choices.",
    )


def _some(number: int) -> str:
    return f"{number:,}" if number else "none"


def _facts(view: View, exposure: Exposure, item: int) -> None:
    data = view.data
    row = data.items.iloc[item]
    facts = [
        (attribute.label, attribute.amount(attribute.values[item]))
        for attribute in data.attributes.values()
        if np.isfinite(attribute.values[item]) and not attribute.is_calories
    ]
    facts += [(name, str(row[name])) for name in exposure.splits if name in row and pd.notna(row[name])]
    facts.append(("chosen in training by", count(int(data.popularity[item]), "diner")))
    lines = "<br>".join(
        f"{escape(name[:1].upper() + name[1:])} <b>{escape(value)}</b>" for name, value in facts
    )
    st.html(f"<p>{lines}</p>")
    if len(row["ingredients"]):
        note(f"Ingredients: {', '.join(row['ingredients'])}.")


def _diners(view: View, exposure: Exposure, item: int, title: str, diners: pd.DataFrame) -> None:
    st.subheader(f"{title} ({len(diners):,})", anchor=False)
    item_id = view.data.items["item_id"].iloc[item]
    for user, rank in diners[["user", "rank"]].head(DINERS).to_numpy():
        place = f"No. {rank} on their list" if rank else f"Not in their top {exposure.k}"
        tables.diner_row(view.data.users["user_id"].iloc[user], place, recipe=item_id)
