"""Headline figures. They come from stored results, so that Home never waits for torch."""

import streamlit as st

from dashboard import navigation
from dashboard.components import metrics
from dashboard.components.jobs import job_panel
from dashboard.components.measuring import run_of
from dashboard.components.text import count, note, noun, plain
from dashboard.state.view import View
from engine.api.comparison import Comparison
from engine.api.measurements import Measurements
from engine.api.tasks import evaluating
from engine.api.types import Evaluation, Run

SHOWN = ("hit@10", "ndcg@10", "coverage@10", "cer")
RANKING = "ndcg@10"
VERDICTS = {
    "gain": "beats {}",
    "loss": "trails {}",
    "ahead, one seed": "is ahead of {}, though on one training run only",
    "behind, one seed": "is behind {}, though on one training run only",
}


def headline(view: View) -> str:
    evaluation = _measured(view)
    if evaluation is None:
        return f"{view.context.name} holds the choices of {_size(view)}."
    share = evaluation.estimate("hit@10").mean
    things = f"{noun(view.data)}s"
    sentence = (
        f"{view.model_name} picks ten {things} for each diner. "
        f"{share:.0%} of diners went on to choose at least one of theirs"
    )
    for other in _standings(view)[1]:
        if other.model == "popularity":
            return f"{sentence}, against {other.mean('hit@10'):.0%} for the ten most popular."
    return f"{sentence}."


def tiles(view: View) -> None:
    data, evaluation = view.data, _measured(view)
    choices = count(len(data.rows), "choice")
    note(f"{choices} by {_size(view)}. {metrics.HELD_OUT}")
    if not data.test.nnz:
        note("This data set has no test rows, so no model can be measured on it.")
    elif evaluation is None:
        job_panel(evaluating(view.context.name, [view.selected], view.quick()))
    else:
        names = [name for name in SHOWN if name != "cer" or data.has_calories]
        with st.grid(len(names), min_column_width=165):
            for name in names:
                metrics.tile(name, evaluation.estimate(name))
        if evaluation.protocol.max_users:
            note(f"Measured on a seeded sample of {count(len(evaluation.users), 'diner')}.")
        for warning in view.selected.warnings:
            note(warning)
        _standing(view)


def _size(view: View) -> str:
    return f"{count(view.data.n_users, 'diner')} among {count(view.data.n_items, noun(view.data))}"


def _standing(view: View) -> None:
    own, others = _standings(view)
    if own and others:
        verdict = VERDICTS.get(own.against(others[0], RANKING).verdict, "is level with {}")
        figure = metrics.formatted(RANKING, others[0].mean(RANKING))
        with st.container(horizontal=True, vertical_alignment="center"):
            standing = verdict.format(f"the best other model, {others[0].label} ({figure})")
            st.markdown(plain(f"On ranking quality, {view.model_name} {standing}."))
            navigation.link("compare", "Compare the models")


def _measured(view: View) -> Evaluation | None:
    return view.evaluation() if view.data.test.nnz and not view.needs_job(view.selected) else None


def _standings(view: View) -> tuple[Run | None, list[Run]]:
    """The selected one and the other models, best first, as on Compare. None unless measured alike."""
    measurements, selected = Measurements(view.context), view.selected
    if measurements.protocol != view.quick() or not measurements.of(selected):
        return None, []
    runs = Comparison(measurements, view.checkpoint.spec if view.checkpoint else None, view.alpha).runs(
        RANKING
    )
    own = run_of(selected, runs)
    return own, [
        run for run in runs if run is not own and not (view.checkpoint and run.model == selected.kind)
    ]
