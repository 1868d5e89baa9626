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
from engine.analysis.exposure import Exposure

DINERS = 4


def show(view: View, exposure: Exposure, item: int) -> None:
    _answer(view, exposure, item)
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
    audience = exposure.audience(item).sort_values("rank", kind="stable")
    offered, chose = audience["rank"] > 0, audience["chose"]
    kinds = {
        "Offered it, and chose it": offered & chose,
        "Offered it only": offered & ~chose,
        "Chose it, though not offered it": ~offered & chose,
    }
    for column, (title, among) in zip(st.columns(3, gap="large"), kinds.items(), strict=True):
        with column:
            _diners(view, exposure, item, title, audience[among])


def _answer(view: View, exposure: Exposure, item: int) -> None:
    offered, chosen = int(exposure.offered[item]), int(exposure.chosen[item])
    reach = f"{f'{offered:,}' if offered else 'none'} of {count(exposure.diners, 'diner')}"
    answer(
        f"{view.model_name} offers {item_name(view.data, item)} to {reach}, and "
        f"{f'{chosen:,}' if chosen else 'nobody'} went on to choose it.",
        f"It gets {percent(exposure.offered_share[item])} of all offers, and "
        f"{percent(exposure.chosen_share[item])} of all choices.",
    )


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
