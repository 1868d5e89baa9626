"""Headline figures. They come from stored results, so that Home never waits for torch."""

import streamlit as st

from dashboard import navigation
from dashboard.components import metrics
from dashboard.components.jobs import job_panel
from dashboard.components.text import count, note, noun, plain
from dashboard.state.view import View
from engine.evaluation.result import Evaluation
from engine.workspace.jobs.tasks import evaluating

SHOWN = ("hit@10", "ndcg@10", "coverage@10", "cer")
INSTANT_PAIRS = 2_000_000  # Of diner and recipe: scoring so few is quicker than starting a job.


def headline(view: View) -> str:
    evaluation = _measured(view)
    if evaluation is None:
        return f"{view.kitchen.name} holds the choices of {_size(view)}."
    share = evaluation.estimate("hit@10").mean
    sentence = f"{share:.0%} of diners really went on to choose something from {view.model_name}'s top ten."
    for other, found in _rivals(view, evaluation):
        if other.checkpoint.spec.model == "popularity":
            sentence += f" With the ten most popular, it is {found.estimate('hit@10').mean:.0%}."
    return sentence


def tiles(view: View) -> None:
    data, evaluation = view.data, _measured(view)
    choices = count(len(data.rows), "choice")
    note(f"{choices} by {_size(view)}. {metrics.HELD_OUT}")
    if not data.test.nnz:
        note("This data set has no test rows, so no model can be measured on it.")
    elif evaluation is None:
        job_panel(evaluating(view.kitchen.name, [view.recommender], view.quick()))
    else:
        names = [name for name in SHOWN if name != "cer" or data.has_calories]
        with st.grid(len(names)):
            for name in names:
                metrics.tile(name, evaluation.estimate(name))
        if evaluation.protocol.max_users:
            note(f"Measured on a seeded sample of {count(len(evaluation.users), 'diner')}.")
        _standing(view, evaluation)


def _size(view: View) -> str:
    return f"{count(view.data.n_users, 'diner')} among {count(view.data.n_items, noun(view.data))}"


def _standing(view: View, evaluation: Evaluation) -> None:
    if rivals := _rivals(view, evaluation):
        rival, found = max(rivals, key=lambda pair: pair[1].estimate("ndcg@10").mean)
        lead = evaluation.minus(found, "ndcg@10")
        verb = "is level with" if not lead.excludes_zero else "beats" if lead.mean > 0 else "trails"
        figure = metrics.formatted("ndcg@10", found.estimate("ndcg@10").mean)
        with st.container(horizontal=True, vertical_alignment="center"):
            standing = f"{view.model_name} {verb} the best other model, {rival.label} ({figure})"
            st.markdown(plain(f"On ranking quality, {standing}."))
            navigation.link("compare", "Compare the models")


def _measured(view: View) -> Evaluation | None:
    data = view.data
    ready = view.is_evaluated(view.quick()) or data.n_users * data.n_items <= INSTANT_PAIRS
    return view.evaluation() if ready and data.test.nnz else None


def _rivals(view: View, evaluation: Evaluation) -> list[tuple[View, Evaluation]]:
    """The plainest checkpoint of each other model, where it has been measured in the same way."""
    models = dict.fromkeys(found.spec.model for found in view.kitchen.checkpoints)
    others = [view.of(view.kitchen.find(model)) for model in models if model != view.checkpoint.spec.model]
    return [
        (other, other.evaluation(evaluation.protocol))
        for other in others
        if other.is_evaluated(evaluation.protocol)
    ]
