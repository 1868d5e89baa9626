"""Getting the knobs' settings trained and measured."""

import streamlit as st

from dashboard.components import measuring
from dashboard.components.jobs import job_panel, keep_up_with
from dashboard.components.text import note
from dashboard.state import selection
from dashboard.state.view import View
from engine.api.tasks import fusing, training
from engine.api.tuning import Tuning
from engine.api.workspace import Workspace


def measure_knob(view: View, tuning: Tuning) -> None:
    """A knob that needs no retraining is measured at every value at once: on small data, here and now."""
    spec = tuning.current.spec
    if tuning.current.alpha is None:
        return
    for measurements in dict.fromkeys([tuning.measurements, tuning.full]):
        if measurements.fusion_sweep(spec):
            continue
        if not view.is_small:
            request = fusing(view.context.name, spec, measurements.protocol)
            job_panel(request, "Measure every setting" if measurements.is_large else None)
            return
        with st.spinner("Measuring every setting, once…"):
            view.of(measurements.checkpoints[spec]).trained.fusion_sweep(measurements.protocol)


def train_current(tuning: Tuning) -> None:
    """Where the setting has no checkpoint: an offer, unless a sweep that is under way will reach it."""
    measurements = tuning.measurements
    if tuning.current.spec in measurements.checkpoints or not tuning.can_train:
        return
    request = training(measurements.name, tuning.current.spec, selection.state().device)
    for job in Workspace().jobs.all():
        is_among = request.arguments["settings"] in job.request.arguments.get("each", [])
        if job.running and job.request.dataset == measurements.name and is_among:
            note("The sweep that is under way will train this setting. Its figures appear when that is done.")
            keep_up_with(job)
            return
    job_panel(request, "Train this setting")


def train_the_rest(tuning: Tuning) -> None:
    if tuning.can_train:
        what = "the rest of the grid" if tuning.grid.axes else "the ablations and extra seeds"
        measuring.offer_sweep(tuning.measurements, tuning.sweep, what)
    else:
        note("This checkpoint has earlier defaults. To add settings, train the model under today's first.")
    measuring.measure(tuning.measurements, tuning.trained)
