"""Downloading public data sets, with their source and terms in sight."""

import streamlit as st

from dashboard.components.errors import guarded
from dashboard.components.text import note, plain
from dashboard.data import arrivals
from dashboard.safety import read_only
from engine.api.constants import PUBLISHED
from engine.api.data_tasks import fetch, fetching
from engine.api.workspace import Workspace


def show() -> None:
    note("Each is downloaded from its publisher when you press its button. A stopped download resumes.")
    with guarded():
        arrivals.show(fetch)
    with st.grid(3, min_column_width=330):
        for key in PUBLISHED:
            card(key)


def on_home() -> None:
    """Allrecipes' real photos, one click from the demo."""
    card("allrecipes")
    with guarded():
        arrivals.show(fetch)


def card(key: str) -> None:
    source = PUBLISHED[key]
    with st.card(plain(source.label)), guarded():
        st.markdown(plain(source.summary))
        st.caption(f"[{plain(source.credit)}]({source.page}) · {plain(source.terms)}")
        if key in Workspace().names():
            st.button(f"Open {key}", f"open-{key}", on_click=arrivals.open_dataset, args=(key,))
        elif read_only():
            note("This dashboard is read-only, so nothing can be fetched here.")
        else:
            _buttons(key)


def _buttons(key: str) -> None:
    source = PUBLISHED[key]
    requests = fetching(key), fetching(key, photos=False)
    busy = any(job.running and job.request in requests for job in arrivals.jobs_of(fetch))
    with st.container(horizontal=True):
        label = plain(f"Fetch {source.label}{' with photos' if source.photos else ''}")
        if st.button(label, f"fetch-{key}", icon=":material/cloud_download:", disabled=busy):
            arrivals.start(requests[0], fetch)
        quicker = "A much smaller download: only the tables."
        if source.photos and st.button(
            "Without photos", f"bare-{key}", quicker, type="tertiary", disabled=busy
        ):
            arrivals.start(requests[1], fetch)
