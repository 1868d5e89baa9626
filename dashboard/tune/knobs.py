"""Whose knobs the page shows."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dashboard.components.jobs import job_panel
from dashboard.components.text import answer
from dashboard.state import selection
from dashboard.state.view import View
from engine.api.tasks import training
from engine.models.registry import MODELS
from engine.store.checkpoints import Checkpoint, Spec

KNOBS = {"schgn": "SCHGN: levels and α", "bcpmlp": "BC-PMLP: fusion α"}


def choose_model(view: View) -> str:
    """The selected model if it has knobs, else one that has. `knobs` in the URL names an untrained one."""
    offered = list(KNOBS) if view.data.has_recipes else ["bcpmlp"]
    wanted = [st.query_params.get("knobs"), view.checkpoint.spec.model]
    wanted += [checkpoint.spec.model for checkpoint in view.context.checkpoints]
    model = next((model for model in wanted if model in offered), offered[0])
    if st.query_params.get("knobs") and _plainest(view, model):
        _switch(view, model)
        st.rerun()
    if len(offered) > 1:
        st.session_state["tune-model"] = model
        st.segmented_control(
            "Whose knobs",
            offered,
            format_func=KNOBS.__getitem__,
            key="tune-model",
            on_change=lambda: _switch(view, st.session_state["tune-model"]),
            required=True,
            label_visibility="collapsed",
        )
        st.space("stretch")
    return model


def tunable(view: View, model: str, headline: DeltaGenerator) -> View | None:
    """The view of that model or, where it has no checkpoint, an offer to train one."""
    if view.checkpoint.spec.model == model:
        return view
    label = MODELS[model].label
    if checkpoint := _plainest(view, model):
        st.caption(f"{view.label} has no knobs here, so these are {label}'s. Moving one selects {label}.")
        return view.of(checkpoint)
    with headline:
        answer(f"These knobs belong to {label}, which has not been trained on {view.context.name} yet.")
    job_panel(training(view.context.name, Spec.of(view.data, model)), f"Train {label}")
    return None


def _plainest(view: View, model: str) -> Checkpoint | None:
    return next((found for found in view.context.checkpoints if found.spec.model == model), None)


def _switch(view: View, model: str) -> None:
    checkpoint = _plainest(view, model)
    selection.choose(**({"model": checkpoint.key, "knobs": None} if checkpoint else {"knobs": model}))
