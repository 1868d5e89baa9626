"""The first line of a page: the selection, or a way on when there is nothing to show."""

import streamlit as st

from dashboard import navigation
from dashboard.components.text import answer
from dashboard.safety import read_only
from dashboard.state import selection
from dashboard.state.view import View
from engine.api.context import DatasetContext
from engine.api.sweep import default_models
from engine.api.workspace import Workspace


def current_view() -> View:
    """Raises BadLink if the link is stale. Stops the page, with a way on, if nothing has been trained."""
    context = selection.context()
    recommender = selection.recommender(context)
    if recommender is None:
        _untrained(context)
        st.stop()
    return View(context, recommender, selection.diner(context))


def offer_popularity(context: DatasetContext, label: str) -> None:
    """A button that trains the popularity baseline on the spot, since that is only counting."""
    if not read_only() and st.button(label, icon=":material/trending_up:"):
        with st.spinner("Counting choices…"):
            recommender = Workspace().train(context.name, "popularity")
            view = View(context, recommender)
            if context.data.test.nnz and not view.needs_job(recommender):
                recommender.evaluate(view.quick())
        st.rerun()


def _untrained(context: DatasetContext) -> None:
    answer(f"No model has been trained on {context.name} yet.")
    if read_only():
        st.markdown("This dashboard is read-only. Choose another data set above, or have its owner run:")
    else:
        with st.container(horizontal=True, vertical_alignment="center"):
            offer_popularity(context, "Start with the most popular, in a moment")
            navigation.link("data", "Train the full models")
            navigation.link("data", "Import your own lists", tab="Lists")
        st.markdown("Or, in a terminal:")
    st.code(f"palate train {context.name} --model {default_models(context.data)[-1]}", None)
