"""Do calories help? The SCHGN paper's Table 5, live, for any model that can leave calories out."""

import streamlit as st

from dashboard.audit.controls import way_on
from dashboard.audit.state import Choices
from dashboard.components import charts
from dashboard.components.jobs import job_panel
from dashboard.components.tables import table
from dashboard.components.text import answer, note, plain
from dashboard.state import selection
from dashboard.state.view import View
from engine.api import ablations
from engine.api.tasks import evaluating, training
from engine.api.types import Ablation, Audit

QUESTION = "Does knowing calories help the model, and for whom?"


def show(view: View, audit: Audit, chosen: Choices) -> None:
    context, recommender = view.context, view.selected
    pair = {spec: context.find(spec) for spec in ablations.calorie_pair(context, recommender)}
    if not pair:
        _offer_another(view)
        return
    if not audit.judged:
        answer("No group here is large enough to judge.", "Choose another rule above.")
        return
    protocol = audit.measures.evaluation.protocol
    missing = [spec for spec, checkpoint in pair.items() if checkpoint is None]
    trained = [context.open(checkpoint) for checkpoint in pair.values() if checkpoint]
    if missing:
        answer(QUESTION, f"The answer needs a second checkpoint: {missing[0].label}.")
        job_panel(training(context.name, missing[0], selection.state().device), "Train it")
    elif ablation := ablations.whole_data(context, recommender, audit):
        answer(
            ablation.sentence(), "The same model was trained on everyone twice: with calories, and without."
        )
        _draw(audit, ablation, "whole")
    else:
        answer(QUESTION, "Both checkpoints have to be measured on the same diners first.")
        job_panel(evaluating(context.name, trained, protocol), "Measure them")
    st.subheader("Trained on each group apart", anchor=False)
    if ablations.is_trained_apart(recommender, audit):
        ablation = ablations.apart(context, recommender, audit)
        answer(ablation.sentence())
        _draw(audit, ablation, "apart")
    else:
        why = "The SCHGN paper’s Table 5 trains both models again on each group’s diners alone."
        request = ablations.training_apart(context.name, recommender, audit, chosen._asdict())
        job_panel(request, f"Train {2 * len(audit.judged)} models", why)


def _draw(audit: Audit, ablation: Ablation, key: str) -> None:
    left, right = st.columns([1, 1.6], gap="medium")
    with left:
        charts.plotly(audit.charts.gains(ablation), ablation.sentence(), key=f"audit-gains-{key}")
        note(f"A bar that crosses 0 is no clear gain. {ablation.caption}")
    with right:
        table(ablation.table())


def _offer_another(view: View) -> None:
    context = view.context
    answer(
        QUESTION,
        f"This compares one model with and without calories, and {view.selected.name} has no such pair.",
    )
    if found := ablations.default_spec(context):
        if checkpoint := context.find(found):
            way_on(
                plain(f"Switch to {context.open(checkpoint).name}"), "swap_horiz", True, model=checkpoint.key
            )
        else:
            job_panel(training(context.name, found, selection.state().device), plain(f"Train {found.label}"))
