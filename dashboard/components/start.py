"""The first line of a page: the selection, or a way on when there is nothing to show."""

import streamlit as st

from dashboard import navigation
from dashboard.components.text import answer, plain
from dashboard.safety import read_only
from dashboard.state import selection
from dashboard.state.selection import Kitchen
from dashboard.state.view import View
from engine.errors import PalateError
from engine.evaluation.result import Protocol
from engine.workspace.workspace import Workspace


def current_view() -> View:
    """Stops the page, with a message and a button, if the link is stale or nothing has been trained."""
    unknown = "data"
    try:
        kitchen = selection.kitchen()
        unknown = "model"
        checkpoint = selection.checkpoint(kitchen)
        unknown = "alpha"
        alpha = selection.alpha(checkpoint) if checkpoint else None
        unknown = "diner"
        user = selection.diner(kitchen)
    except PalateError as error:
        st.warning(plain(error), icon=":material/link_off:")
        labels = {"data": "Open the demo", "model": "Use the default model", "alpha": "Use the default α"}
        label = labels.get(unknown, "Choose another diner")
        st.button(label, type="primary", on_click=selection.choose, kwargs={unknown: None})
        st.stop()
    if checkpoint is None:
        _untrained(kitchen)
        st.stop()
    return View(kitchen, checkpoint, alpha, user)


def offer_popularity(kitchen: Kitchen, label: str) -> None:
    """A button that trains the popularity baseline on the spot, since that is only counting."""
    if not read_only() and st.button(label, icon=":material/trending_up:"):
        with st.spinner("Counting choices…"):
            recommender = Workspace().train(kitchen.name, "popularity")
            if kitchen.data.test.nnz:
                recommender.evaluate(Protocol.affordable(kitchen.data))
        st.rerun()


def _untrained(kitchen: Kitchen) -> None:
    answer(f"No model has been trained on {kitchen.name} yet.")
    if read_only():
        st.markdown("This dashboard is read-only. Choose another data set above, or have its owner run:")
    else:
        with st.container(horizontal=True, vertical_alignment="center"):
            offer_popularity(kitchen, "Start with the most popular, in a moment")
            navigation.link("data", "Train the full models")
        st.markdown("Or, in a terminal:")
    st.code(f"palate train {kitchen.name} --model {'schgn' if kitchen.data.has_recipes else 'bcpmlp'}", None)
