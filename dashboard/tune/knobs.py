"""Whose knobs the page shows, and their sliders."""

from html import escape

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dashboard.components.jobs import job_panel
from dashboard.components.text import answer, note, plain
from dashboard.state import selection
from dashboard.state.params import BadLink, Value
from dashboard.state.view import View
from dashboard.state.widgets import showing
from dashboard.tune.words import stop_label
from engine.api.grid import Grid, has_knobs, plainest, tunable_models
from engine.api.measurements import Measurements
from engine.api.tasks import training
from engine.api.tuning import Knob, Setting, Tuning

NOT_YET = "<small>not yet</small>"


def choose_model(view: View) -> str:
    """The selected model if it has knobs, else one that has. `knobs` in the URL names an untrained one."""
    offered = tunable_models(view.data)
    beneath = [view.selected.beneath, *view.context.checkpoints]
    wanted = [selection.state().knobs, *(checkpoint.model for checkpoint in beneath if checkpoint)]
    model = next((model for model in wanted if model in offered), next(iter(offered)))

    def switch(chosen: str) -> None:
        checkpoint = plainest(view.context, chosen)
        selection.choose(**({"model": checkpoint.key, "knobs": None} if checkpoint else {"knobs": chosen}))

    if len(offered) > 1:
        st.segmented_control(
            "Whose knobs",
            list(offered),
            format_func=lambda name: plain(f"{offered[name].label}’s knobs"),
            required=True,
            label_visibility="collapsed",
            **showing("tune-model", model, switch),
        )
        st.space("stretch")
    return model


def tuning_of(
    view: View, model: str, measurements: Measurements, metric: str, headline: DeltaGenerator
) -> Tuning | None:
    """The knobs as the URL sets them. Where the model has no checkpoint, None and an offer to train one."""
    checkpoint, entry = view.checkpoint, tunable_models(view.data)[model]
    if not (checkpoint and checkpoint.model == model and has_knobs(checkpoint.spec, view.data)):
        if not (checkpoint := plainest(view.context, model)):
            with headline:
                answer(f"{entry.label} has not been trained with its knobs on {view.context.name} yet.")
            job_panel(
                training(view.context.name, entry.spec, selection.state().device), f"Train {entry.label}"
            )
            return None
        note(f"{view.label} has no knobs, so these are {checkpoint.label}’s. Moving one selects that.")
    grid, key = Grid(measurements, checkpoint.spec), selection.state().untrained
    spec = checkpoint.spec if key is None else next((spec for spec in grid.specs if spec.key == key), None)
    if spec is None:
        raise BadLink("untrained", "This link names a setting that the knobs do not have.")
    return Tuning(measurements, grid, spec, view.alpha if checkpoint is view.checkpoint else None, metric)


def select(tuning: Tuning, setting: Setting) -> None:
    """A trained setting becomes the model of every page. An untrained one is only shown here."""
    checkpoints = tuning.measurements.checkpoints
    trained = checkpoints.get(setting.spec)
    changes: dict[str, Value] = {
        "model": (trained or checkpoints[tuning.grid.chosen]).key,
        "untrained": None if trained else setting.spec.key,
        "alpha": None if setting == tuning.own(setting.spec) else setting.alpha,
    }
    selection.choose(**changes, knobs=None)


def slider(tuning: Tuning, knob: Knob) -> None:
    key, label = f"tune-{knob.title}", f"**{plain(knob.title)}**"
    if knob.retrains:
        stops = {stop_label(value): setting for value, setting in knob.stops.items()}
        st.select_slider(
            label,
            list(stops),
            help=plain(knob.meaning) or None,
            **showing(key, stop_label(knob.value), lambda stop: select(tuning, stops[stop])),
        )
        ticks = "".join(
            f"<span>{escape(stop)}{'' if setting.spec in tuning.measurements.checkpoints else NOT_YET}</span>"
            for stop, setting in stops.items()
        )
        st.html(f'<div class="pl-stops" aria-hidden="true">{ticks}</div>')
        return
    st.slider(
        label,
        0.0,
        1.0,
        step=0.01,
        **showing(key, knob.value, lambda at: select(tuning, Setting(tuning.current.spec, round(at, 2)))),
    )
    note(knob.meaning)
