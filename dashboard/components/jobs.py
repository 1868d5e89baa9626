"""A background job on a page: the button that starts it, its progress, and how it ended."""

import pandas as pd
import streamlit as st

from dashboard.components import charts, palette
from dashboard.components.errors import guarded
from dashboard.components.text import note, plain
from dashboard.safety import read_only
from engine.workspace.jobs.job import Job, Request
from engine.workspace.workspace import Workspace

REFRESH = 1.0  # Seconds.
DEVICES = {"cpu": "CPU", "cuda": "GPU"}


def job_panel(request: Request, label: str | None = None) -> Job | None:
    """Offer a job under `label`, and follow it. Without a label it starts by itself, unless it has failed."""
    jobs = Workspace().jobs
    job = jobs.find(request)
    if job and job.running:
        _follow(request)
        return job
    if read_only():
        note(f"{request.title} is a job, and this dashboard is read-only. Its owner can run it.")
        return job
    if label is None and job is None:
        jobs.start(request)
        return show_job(request)
    if label is None and job and job.status == "done" and st.session_state.get(request.key) != job.started:
        # It may have ended since the page looked for its result.
        st.session_state[request.key] = job.started
        st.rerun()
    stopped = job is not None and job.status != "done"
    _outcome(job)
    label = "Try again" if stopped else label or plain(request.title)
    if st.button(label, f"start-{request.key}", type="primary", icon=":material/play_arrow:"):
        jobs.start(request)
        st.rerun()
    return job


def show_job(request: Request) -> Job | None:
    """Follow a job that was started some other way. Draws nothing if there is none, or once it is done."""
    job = Workspace().jobs.find(request)
    if job and job.running:
        _follow(request)
    _outcome(job)
    return job


@st.fragment(run_every=REFRESH)
def rerun_after(request: Request) -> None:
    """Draws nothing, and redraws the page when a running job ends."""
    if not ((job := Workspace().jobs.find(request)) and job.running):
        st.rerun()


def running_jobs() -> None:
    """For the page's header: work goes on when someone leaves the page that started it."""
    if running := [job for job in Workspace().jobs.all() if job.running]:
        label = f"{len(running)} running"
        with st.popover(label, icon=":material/progress_activity:", key="jobs", on_change="rerun") as popover:
            for job in running if popover.open else []:
                _follow(job.request, brief=True)


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.2g} s" if seconds < 10 else f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"


@st.fragment(run_every=REFRESH)
def _follow(request: Request, brief: bool = False) -> None:
    jobs = Workspace().jobs
    job = jobs.find(request)
    if not (job and job.running):
        st.rerun()
    with guarded(), st.container(border=not brief):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"**{plain(request.title)}**", width="stretch")
            if not read_only() and st.button(
                "Cancel", f"cancel-{request.key}-{brief}", icon=":material/close:"
            ):
                jobs.cancel(request)
                with st.spinner("Stopping…"):
                    jobs.wait(request)
                st.rerun()
        # Training stops early once it no longer improves, so its time left is an upper bound.
        bound = "at most" if job.curve and job.curve[-1].stage == job.stage else "about"
        left = f" · {bound} {duration(max(1, job.seconds_left))} left" if job.seconds_left else ""
        st.progress(job.fraction, plain(f"{job.stage}{f' · {job.fraction:.0%}' if job.total else '…'}{left}"))
        if not brief:
            _learning_curve(job)
            note("This runs in the background. You can reload or leave the page.")


def _outcome(job: Job | None) -> None:
    if job and job.status == "failed":
        st.error(plain(job.reason), title=plain(f"{job.request.title} failed"), icon=":material/error:")
    elif job and job.status == "cancelled":
        note(f"{job.request.title} was cancelled.")


def _learning_curve(job: Job) -> None:
    """The latest stage: its measure on valid rows once there are two, and its loss until then."""
    points = [point for point in job.curve if point.stage == job.curve[-1].stage]
    points = points[max((place for place, point in enumerate(points) if point.epoch == 1), default=0) :]
    validated = [(point.epoch, point.valid) for point in points if point.valid is not None]
    title = f"{points[-1].measure}, valid rows" if len(validated) > 1 else "Training loss"
    values = validated if len(validated) > 1 else [(point.epoch, point.loss) for point in points]
    if not values:
        return
    spec = {
        "data": {"values": pd.DataFrame(values, columns=["epoch", "value"])},
        "height": 190,
        "mark": {"type": "line", "color": palette.GREEN, "point": {"color": palette.GREEN}, "tooltip": True},
        "encoding": {
            "x": {"field": "epoch", "type": "quantitative", "title": "Epoch", "axis": {"tickMinStep": 1}},
            "y": {"field": "value", "type": "quantitative", "title": title, "scale": {"zero": False}},
        },
    }
    charts.vega(spec, f"Learning curve so far: {title} is {values[-1][1]:.3f} in epoch {values[-1][0]}.")
