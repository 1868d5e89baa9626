"""Do calories help? SCHGN's Table 5, live."""

import streamlit as st

from dashboard.audit.state import Choices
from dashboard.components import charts
from dashboard.components.jobs import job_panel
from dashboard.components.tables import table
from dashboard.components.text import answer, note
from dashboard.state import selection
from dashboard.state.view import View
from engine.analysis.audit import charts as figures
from engine.analysis.audit.ablation import CAVEAT, Cell, ablation_sentence, ablation_table
from engine.analysis.audit.result import Audit
from engine.api import ablations
from engine.api.tasks import evaluating, training
from engine.api.workspace import Workspace

QUESTION = "Does knowing calories help the model, and for whom?"


def show(view: View, audit: Audit, chosen: Choices) -> None:
    workspace, name = Workspace(), view.context.name
    if view.checkpoint.spec.model != ablations.MODEL:
        _offer_schgn(view)
        return
    if not audit.judged:
        answer("No group here is large enough to judge.", "Choose another rule above.")
        return
    recommender, protocol = view.recommender, audit.measures.evaluation.protocol
    pair = {spec: workspace.find(name, spec) for spec in ablations.calorie_pair(recommender)}
    missing = [spec for spec, checkpoint in pair.items() if checkpoint is None]
    trained = [workspace.open(name, checkpoint) for checkpoint in pair.values() if checkpoint]
    unmeasured = [side for side in trained if not side.is_evaluated(protocol)]
    if missing:
        answer(QUESTION, f"The answer needs a second checkpoint: {missing[0].label}.")
        job_panel(training(name, missing[0]), "Train it")
    elif unmeasured:
        answer(QUESTION, "Both checkpoints have to be measured on the same diners first.")
        job_panel(evaluating(name, unmeasured, protocol), "Measure them")
    else:
        cells = ablations.whole_data(workspace, name, recommender, audit)
        answer(
            ablation_sentence(cells),
            "The same model was trained on everyone twice: with calories, and without.",
        )
        _cells(audit, cells, "whole")
    st.subheader("Trained on each group apart", anchor=False)
    if ablations.is_trained_apart(recommender, audit):
        cells = ablations.apart(recommender, audit)
        answer(ablation_sentence(cells))
        _cells(audit, cells, "apart")
    else:
        why = "The SCHGN paper’s Table 5 trains both models again on each group’s diners alone."
        request = ablations.training_apart(name, recommender, audit, chosen._asdict())
        job_panel(request, f"Train {2 * len(audit.judged)} models", why)


def _cells(audit: Audit, cells: list[Cell], key: str) -> None:
    left, right = st.columns([1, 1.6], gap="medium")
    with left:
        charts.plotly(figures.gains(audit, cells), ablation_sentence(cells), key=f"audit-gains-{key}")
        note(f"A bar that crosses 0 is no clear gain. {CAVEAT}")
    with right:
        table(ablation_table(cells))


def _offer_schgn(view: View) -> None:
    answer(QUESTION, f"This compares SCHGN with and without calories, and {view.label} is selected.")
    if any(checkpoint.spec.model == ablations.MODEL for checkpoint in view.context.checkpoints):
        st.button(
            "Switch to SCHGN", type="primary", on_click=selection.choose, kwargs={"model": ablations.MODEL}
        )
    else:
        spec = Workspace().spec(view.context.name, ablations.MODEL)
        job_panel(training(view.context.name, spec), "Train SCHGN")
