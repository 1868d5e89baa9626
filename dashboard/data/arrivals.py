"""Imports and fetches that are under way, or that have ended and not yet been seen to."""

from collections.abc import Callable
from dataclasses import replace

import streamlit as st

from dashboard.components.jobs import show_job
from dashboard.components.text import note, plain
from dashboard.data.settings import worded
from dashboard.safety import read_only
from dashboard.state import selection
from engine.api.data_tasks import WOULD_STRAND
from engine.api.types import Job, Request
from engine.api.uploads import discard_upload
from engine.api.workspace import Workspace

# Keys of the session: the uploaded files with the path of their copy, and how many uploads it is done with.
UPLOAD, UPLOADS_ENDED = "upload", "uploads-ended"


def jobs_of(task: Callable[..., object]) -> list[Job]:
    """Found on disk, so that they outlast a reload. Their arguments can hold paths, which are the owner's."""
    wanted = Request.of(task, "").task
    return [] if read_only() else [job for job in Workspace().jobs.all() if job.request.task == wanted]


def start(request: Request, task: Callable[..., object]) -> None:
    """Start a job in place of the failures that led up to it, and of earlier imports under its name."""
    for job in jobs_of(task):
        namesake = request.dataset and job.request.dataset == request.dataset
        if job.status in ("failed", "cancelled") or (namesake and not job.running):
            Workspace().jobs.dismiss(job.request)
    Workspace().jobs.start(request)
    st.rerun()


def show(task: Callable[..., str]) -> None:
    workspace = Workspace()
    for job in jobs_of(task):
        key = job.request.key
        if job.status != "done":
            show_job(replace(job, reason=worded(job.reason)))
            with st.container(horizontal=True):
                strands = job.reason.startswith(WOULD_STRAND)
                if strands and st.button("Replace anyway", f"strand-{key}", type="primary"):
                    start(replace(job.request, arguments=job.request.arguments | {"strand": True}), task)
                if not job.running:
                    st.button("Dismiss", f"dismiss-{key}", on_click=_dismiss, args=(job,))
        elif job.result in workspace.names():
            with st.card(plain(f"{job.result} is ready"), icon=":material/check_circle:"):
                report(workspace.stored(job.result).notes)
                with st.container(horizontal=True):
                    label = plain(f"Open {job.result}")
                    st.button(label, f"open-{key}", type="primary", on_click=_open, args=(job,))
                    st.button("Dismiss", f"dismiss-{key}", on_click=_dismiss, args=(job,))


def report(notes: tuple[str, ...]) -> None:
    if notes:
        st.markdown("\n".join(f"- {plain(worded(line))}" for line in notes))
    else:
        note("This data set was stored without a report.")


def open_dataset(name: str) -> None:
    selection.choose(data=name, tab=None)


def open_import() -> None:
    selection.choose(tab="Import")


def end_upload() -> None:
    """Empty the uploader, and remove the copy of its files."""
    if path := st.session_state.pop(UPLOAD, ([], None))[1]:
        discard_upload(Workspace().home, path)
    st.session_state[UPLOADS_ENDED] = st.session_state.get(UPLOADS_ENDED, 0) + 1


def _dismiss(job: Job) -> None:
    Workspace().jobs.dismiss(job.request)


def _open(job: Job) -> None:
    _dismiss(job)
    if str(st.session_state.get(UPLOAD, ([], None))[1]) == job.request.arguments.get("path"):
        end_upload()
    open_dataset(job.result)
