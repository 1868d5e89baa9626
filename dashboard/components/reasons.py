"""Why a recipe scored as it did: parts that add up to the score, each with its evidence."""

from html import escape

import numpy as np
import streamlit as st

from dashboard.components import attention, cards
from dashboard.components.text import item_name, note
from dashboard.state.view import View
from engine.api.types import Explanation

LABELS = {"name": "Words in its name", "rating": "Expected rating", "model": "The dish itself"}
DIGITS = 3  # Of the largest contribution.


def show(view: View, user: int | None, item: int, history: tuple[int, ...] | None = None) -> None:
    """For a diner as they are or, with a `history`, an edited or new (None) one."""
    title = f"Why {item_name(view.data, item)}?"
    if view.selected.beneath is None:
        cards.heading(view.context, item, title, [])
        note(f"The lists of {view.label} come from another system, which gave no reasons.")
        return
    found = _explanation(view.key, user, item, history, view)
    place = "Already had, or ruled out" if found.rank is None else f"Rank {found.rank:,}"
    cards.heading(view.context, item, title, [place])
    draw(view, found)


def draw(view: View, found: Explanation) -> None:
    """All but the heading."""
    st.html(f'<p class="pl-reason">{escape(found.summary)}</p>')
    st.html(_contributions(found, "dish" if view.data.has_recipes else "item"))
    if len(found.similar):
        who = "you" if found.user_id is None else "they"
        note(f"Diners who chose these, as {who} did, often chose it too:")
        shown = [
            cards.Card(row["item"], note=_together(row["both"], row["usual"], row["choosers"]))
            for row in found.similar.to_dict("records")
        ]
        cards.show(view.context, shown, "tiny")
    attention.show(found)


def _together(both: int, usual: float, choosers: int) -> str:
    return f"{both / choosers:.0%}; by chance, {usual / choosers:.0%}"


def _contributions(found: Explanation, noun: str) -> str:
    """Bars from one zero line, on one scale, and then the sum."""
    values = found.contributions["value"].to_numpy()
    left, right = max(0, -values.min()), max(0, values.max())
    width = left + right or 1
    places = max(0, DIGITS - 1 - int(np.floor(np.log10(max(left, right) or 1))))
    *parts, baseline = _rounded(np.append(values, found.baseline), places)
    rows = ""
    for (name, value, evidence), shown, little in zip(
        found.contributions.to_numpy(), parts, found.little, strict=True
    ):
        tone = "pl-little" if little else "pl-lifts" if value > 0 else "pl-lowers"
        bar = f"left:{(left + min(value, 0)) / width:.1%};width:{abs(value) / width:.1%}"
        remark = "Counts for little." if little and len(values) > 1 else evidence
        rows += (
            f'<li class="{tone}"><span>{escape(LABELS.get(name, name.capitalize()))}</span>'
            f'<div aria-hidden="true"><b style="{bar}"></b><i style="left:{left / width:.1%}"></i></div>'
            f"<data>{_figure(shown, places, '+')}</data><small>{escape(remark)}</small></li>"
        )
    whose = "Your" if found.user_id is None else "Their"
    totals = {f"{whose} average {noun}": baseline, "Score": found.score}
    first, last = (
        f'<li class="pl-total"><span>{label}</span><data>{_figure(value, places)}</data></li>'
        for label, value in totals.items()
    )
    return f'<ul class="pl-parts">{first}{rows}{last}</ul>'


def _rounded(values: np.ndarray, places: int) -> list[float]:
    """By largest remainders, so that the figures still add up to their rounded sum."""
    scaled = values * 10**places
    floors = np.floor(scaled)
    floors[np.argsort(floors - scaled)[: int(round(scaled.sum()) - floors.sum())]] += 1
    return [float(value) for value in floors / 10**places]


def _figure(value: float, places: int, sign: str = "") -> str:
    return f"{value:{sign * bool(value)}z,.{places}f}".replace("-", "−")


@st.cache_resource(max_entries=256, show_spinner="Asking the model…")
def _explanation(
    key: str, user: int | None, item: int, history: tuple[int, ...] | None, _view: View
) -> Explanation:
    if user is None or history is not None:
        trained = _view.trained
        return trained.explain_in(trained.ranking(user, np.array(history or ()), _view.as_tested), item)
    ids = _view.data.users["user_id"].iloc[user], _view.data.items["item_id"].iloc[item]
    return _view.recommender.explain(*ids, as_tested=_view.as_tested)
