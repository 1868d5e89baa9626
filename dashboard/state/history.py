"""The browser's half of the view state. Streamlit can add an entry to the history, but cannot amend one."""

import json
from html import escape
from pathlib import Path
from uuid import uuid4

import streamlit as st

from dashboard.state.params import Query

SCRIPT = Path(__file__).with_suffix(".js").read_text("utf-8")


def begin() -> None:
    st.session_state["script"] = st.container(key="pl-script").empty()


def complete(given: Query, whole: Query) -> None:
    """Have the browser show `whole` in place of `given`, in the same history entry."""
    # The id makes the element differ from the last run's, so that the browser runs it again.
    view = escape(json.dumps({"given": given, "whole": whole, "id": uuid4().hex}))
    st.session_state["script"].html(
        f'<script data-view="{view}">{SCRIPT}</script>', unsafe_allow_javascript=True
    )
