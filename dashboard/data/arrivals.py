"""Imports and fetches that are under way, or that have ended and not yet been seen to."""

from collections.abc import Callable

import streamlit as st

from dashboard.components.jobs import show_job
from dashboard.components.text import note, plain
from dashboard.safety import read_only
from dashboard.state import selection
from engine.api.workspace import Workspace
from engine.jobs.job import Job, Request


def jobs_of(task: Callable[..., str]) -> list[Job]:
    """Found on disk, so that they outlast a reload. Their arguments can hold paths, which are the owner's."""
    wanted = Request.of(task, "").task
    return [] if read_only() else [job for job in Workspace().jobs.all() if job.request.task == wanted]


def start(request: Request, task: Callable[..., str]) -> None:
    """Start a job in place of the failures that led up to it."""
    for job in jobs_of(task):
        if job.status in ("failed", "cancelled"):
            Workspace().jobs.dismiss(job.request)
    Workspace().jobs.start(request)
    st.rerun()


def show(task: Callable[..., str]) -> None:
    workspace = Workspace()
    for job in jobs_of(task):
        key = job.request.key
        if job.status != "done":
            show_job(job)
            if not job.running:
                st.button("Dismiss", f"dismiss-{key}", on_click=workspace.jobs.dismiss, args=(job.request,))
        elif job.result in workspace.names():
            with st.card(plain(f"{job.result} is ready"), icon=":material/check_circle:"):
                report(workspace.stored(job.result).notes)
                st.button(
                    plain(f"Open {job.result}"), f"open-{key}", type="primary", on_click=_open, args=(job,)
                )


def report(notes: tuple[str, ...]) -> None:
    if notes:
        st.markdown("\n".join(f"- {plain(line)}" for line in notes))
    else:
        note("This data set was stored without a report.")


def open_dataset(name: str) -> None:
    selection.choose(data=name, tab=None)


def open_import() -> None:
    selection.choose(tab="Import")


def _open(job: Job) -> None:
    Workspace().jobs.dismiss(job.request)
    open_dataset(job.result)
