"""Keeping an open tab true to the workspace, which jobs, commands and other tabs change."""

import streamlit as st

from dashboard.state import selection
from dashboard.state.widgets import is_timer_run
from engine.api.workspace import Workspace
from engine.errors import PalateError

EVERY = 2.0  # Seconds.


def identity(name: str) -> str | None:
    """Differs after every import under this name. None where there is no such data set."""
    try:
        return Workspace().stored(name).id
    except PalateError:
        return None


def drawn_from() -> str | None:
    """The identity that the selected data set had when this run of the page began."""
    found: str | None = st.session_state["drawn-from"][1]
    return found


def change() -> str | None:
    """What befell the selected data set under this tab, if anything, until the view moves on."""
    state = selection.state()
    now = identity(state.data)
    name, before = st.session_state.get("drawn-from", (None, None))
    st.session_state["drawn-from"] = state.data, now
    if name == state.data and before not in (None, now):
        said = "was imported again, and this page now shows the new data" if now else "has been deleted"
        st.session_state["change"] = state, f"The data changed: {name} {said}."
    if st.session_state.get("change", (None,))[0] != state:
        st.session_state["change"] = None, None
    sentence: str | None = st.session_state["change"][1]
    return sentence


def watch() -> None:
    """Draws nothing, and redraws the page when its data set is replaced, or any job starts or ends."""
    _watch(selection.name(), drawn_from(), _running())


def _running() -> frozenset[str]:
    return frozenset(job.request.key for job in Workspace().jobs.all() if job.running)


@st.fragment(run_every=EVERY)
def _watch(name: str, drawn: str | None, running: frozenset[str]) -> None:
    if is_timer_run() and (identity(name) != drawn or _running() != running):
        st.rerun()
