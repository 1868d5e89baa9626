"""Side by side: two recommenders, judged on the same diners."""

import streamlit as st

from dashboard.components import charts
from dashboard.components.tables import table
from dashboard.components.text import answer, note
from dashboard.state import selection
from dashboard.state.params import BadLink
from dashboard.state.view import View
from dashboard.state.widgets import bind
from engine.api.recommender import Recommender
from engine.api.types import Audit, Pairing
from engine.errors import PalateError


def choose(view: View) -> Recommender | None:
    """Draws the choice of the second recommender. None if there is no other."""
    own = view.selected
    others = {other.key: other for other in view.context.recommenders() if other.key != own.key}
    if not others:
        return None
    base = getattr(own, "base", None)
    default = base or min(others.values(), key=lambda other: other.kind == own.kind)
    try:
        asked = selection.state().versus
        chosen = default if asked in (None, own.key) else view.context.recommender(str(asked))
    except PalateError as error:
        raise BadLink("versus", error) from None
    others[chosen.key] = chosen
    st.selectbox(
        "Beside",
        list(others),
        format_func=lambda key: f"Beside {others[key].label}",
        label_visibility="collapsed",
        icon=":material/compare:",
        width=340,
        **bind("versus", chosen.key, section="versus"),
    )
    return chosen


def show(audit: Audit) -> None:
    if not (pairing := audit.against):
        answer(
            "There is no other recommender to set beside this one.",
            "Save a fix, train a model or import lists.",
        )
        return
    answer(pairing.sentence(), pairing.by_group())
    curves(audit, pairing)
    table(pairing.change_table())
    note("Each difference is the second less the first, paired within diners, with its 95% interval.")


def curves(audit: Audit, pairing: Pairing) -> None:
    if figure := audit.charts.curves(pairing):
        charts.plotly(figure, f"What is offered and later chosen, by history. {pairing.sentence()}")
        note("The nearer a solid curve lies to the dashed one, the smaller the gap.")
