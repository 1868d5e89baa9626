"""A background job on a page: the button that starts it, its progress, and how it ended."""

from typing import Literal

import pandas as pd
import streamlit as st

from dashboard.components import palette
from dashboard.components.errors import guarded
from dashboard.components.text import note, plain
from dashboard.safety import read_only
from engine.api.types import Job, Request
from engine.api.workspace import Workspace

REFRESH = 1.0  # Seconds.
DEVICES = {"cpu": "CPU", "cuda": "GPU"}


def job_panel(request: Request, label: str | None = None, why: str = "") -> None:
    """Offer a job under `label`, and follow it. Without a label it starts by itself, unless it has stopped.

    why: a line beside the offer, for a job that the page can do without.
    """
    jobs = Workspace().jobs
    job = jobs.find(request)
    if job and job.running:
        _follow(job, why=why)
        return
    if read_only():
        note(f"{why} {request.title} is a job, and this dashboard is read-only. Its owner can run it.")
        return
    if label is None and job is None:
        show_job(jobs.start(request))
        return
    if label is None and job and job.status == "done" and st.session_state.get(request.key) != job.started:
        # It may have ended since the page looked for its result.
        st.session_state[request.key] = job.started
        st.rerun()
    _outcome(job)
    label = "Try again" if job and job.status == "failed" else label or plain(request.title)
    with st.container(horizontal=True, vertical_alignment="center"):
        kind: Literal["primary", "secondary"] = "secondary" if why else "primary"
        if st.button(label, f"start-{request.key}", type=kind, icon=":material/play_arrow:"):
            jobs.start(request)
            st.rerun()
        if why:
            note(why)


def show_job(job: Job) -> None:
    """Follow a job that has been started, or say why it stopped. Draws nothing once it is done."""
    if job.running:
        _follow(job)
    _outcome(job)


@st.fragment(run_every=REFRESH)
def keep_up_with(job: Job) -> None:
    """Draws nothing, and redraws the page whenever a running job has something new to show."""
    _latest(job)


def running_jobs() -> None:
    """For the page's header: work goes on when someone leaves the page that started it."""
    if running := [job for job in Workspace().jobs.all() if job.running]:
        label = f"{len(running)} running"
        with st.popover(label, icon=":material/progress_activity:", key="jobs", on_change="rerun") as popover:
            for job in running if popover.open else []:
                _follow(job, brief=True)


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.2g} s" if seconds < 10 else f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"


def _latest(drawn: Job) -> Job:
    """Redraws the page if, since it was drawn, the job has ended or finished one of its parts."""
    job = Workspace().jobs.find(drawn.request)
    if not (job and job.running and job.part == drawn.part):
        st.rerun()
    return job


@st.fragment(run_every=REFRESH)
def _follow(drawn: Job, brief: bool = False, why: str = "") -> None:
    jobs, request, job = Workspace().jobs, drawn.request, _latest(drawn)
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
        said = [job.part, f"{job.stage} · {job.fraction:.0%}" if job.total else f"{job.stage}…"]
        if job.seconds_left:
            said.append(f"{bound} {duration(max(1, job.seconds_left))} left in this step")
        st.progress(job.fraction, plain(" · ".join(filter(None, said))))
        if not brief:
            note(f"{why} This runs in the background. You can reload or leave the page.")
            _learning_curve(job)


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
    # Every page's header imports this file, and Home has no chart to wait for.
    import altair as alt

    from dashboard.components import charts

    line = alt.Chart().mark_line(color=palette.GREEN, point={"color": palette.GREEN}, tooltip=True)
    charts.draw(
        pd.DataFrame(values, columns=["epoch", "value"]),
        [line],
        f"Learning curve so far: {title} is {values[-1][1]:.3f} in epoch {values[-1][0]}.",
        height=190,
        x=alt.X("epoch:Q", title="Epoch", axis=alt.Axis(tickMinStep=1)),
        y=alt.Y("value:Q", title=title, scale=alt.Scale(zero=False)),
    )
