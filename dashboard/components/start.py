"""The first line of a page: the selection, or a way on when there is nothing to show."""

import streamlit as st

from dashboard import navigation
from dashboard.components.text import answer, plain
from dashboard.safety import read_only
from dashboard.state import selection
from dashboard.state.selection import DatasetContext
from dashboard.state.view import View
from engine.api.workspace import Workspace
from engine.errors import PalateError
from engine.evaluation.result import Protocol


def current_view() -> View:
    """Stops the page, with a message and a button, if the link is stale or nothing has been trained."""
    unknown = "data"
    try:
        context = selection.context()
        unknown = "model"
        checkpoint = selection.checkpoint(context)
        unknown = "alpha"
        alpha = selection.alpha(checkpoint) if checkpoint else None
        unknown = "diner"
        user = selection.diner(context)
    except PalateError as error:
        st.warning(plain(error), icon=":material/link_off:")
        labels = {"data": "Open the demo", "model": "Use the default model", "alpha": "Use the default α"}
        label = labels.get(unknown, "Choose another diner")
        st.button(label, type="primary", on_click=selection.choose, kwargs={unknown: None})
        st.stop()
    if checkpoint is None:
        _untrained(context)
        st.stop()
    return View(context, checkpoint, alpha, user)


def offer_popularity(context: DatasetContext, label: str) -> None:
    """A button that trains the popularity baseline on the spot, since that is only counting."""
    if not read_only() and st.button(label, icon=":material/trending_up:"):
        with st.spinner("Counting choices…"):
            recommender = Workspace().train(context.name, "popularity")
            if context.data.test.nnz:
                recommender.evaluate(Protocol.affordable(context.data))
        st.rerun()


def _untrained(context: DatasetContext) -> None:
    answer(f"No model has been trained on {context.name} yet.")
    if read_only():
        st.markdown("This dashboard is read-only. Choose another data set above, or have its owner run:")
    else:
        with st.container(horizontal=True, vertical_alignment="center"):
            offer_popularity(context, "Start with the most popular, in a moment")
            navigation.link("data", "Train the full models")
        st.markdown("Or, in a terminal:")
    st.code(f"palate train {context.name} --model {'schgn' if context.data.has_recipes else 'bcpmlp'}", None)
