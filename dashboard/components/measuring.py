"""For pages that read many evaluations: how to measure, getting it measured, and keeping the tables."""

from collections.abc import Callable, Hashable, Sequence
from statistics import fmean
from typing import TypeVar

import numpy as np
import streamlit as st

from dashboard.components import metrics
from dashboard.components.jobs import DEVICES, duration, job_panel, keep_up_with
from dashboard.components.text import count, note
from dashboard.state import selection
from dashboard.state.widgets import bind, one_of
from engine.api import tasks
from engine.api.browsing import diner_notes
from engine.api.constants import KS, METRICS_AT_K, METRICS_WITHOUT_K, MODELS, NEW_NDCG, new_items
from engine.api.context import DatasetContext
from engine.api.measurements import Measurements
from engine.api.recommender import Recommender
from engine.api.sweep import essentials
from engine.api.types import Evaluation, Protocol, Run, Spec
from engine.api.workspace import Workspace

T = TypeVar("T")
PROTOCOLS = {"full": "Whole catalogue", "sampled": "Among 500"}
PROTOCOL_HELP = (
    "This is what a diner's held-out choices are ranked against. The full protocol uses the whole catalogue. "
    "The sampled protocol, the SCHGN paper's, uses 500 others drawn by popularity, and its figures are not "
    "comparable with the full one's."
)


def controls(context: DatasetContext, new: bool = False) -> tuple[str, int, Measurements]:
    """The metric, the length of a list, and the evaluations under the chosen protocol. Draw them in a row.

    new: also offer the ranking among new recipes, where test rows hold any.
    """
    data = context.data
    kinds = [kind for kind in (*METRICS_AT_K, *METRICS_WITHOUT_K) if kind != "cer" or data.has_calories]
    kinds += [NEW_NDCG] * bool(new and new_items(data)[data.test.indices].any())
    kind = _select("Metric", "metric", {kind: metrics.label(_metric(kind, 10)) for kind in kinds}, 210)
    k, protocol = 10, "full"  # The only way in which new recipes are ranked.
    if kind != NEW_NDCG:
        k = _select("Length of a list", "k", {k: f"Top {k}" for k in KS}, 110, k)
        protocol = _select("Ranked against", "protocol", PROTOCOLS, 170)
    metric = _metric(kind, k)
    with st.popover("What is measured?", type="tertiary", icon=":material/help:"):
        st.markdown(f"**{metrics.label(metric)}** is {metrics.tooltip(metric)} {metrics.HELD_OUT}")
        if kind != NEW_NDCG:
            st.markdown(f"**{PROTOCOLS[protocol]}.** {PROTOCOL_HELP}")
    if protocol == "sampled" and data.n_items <= Protocol().negatives:
        note(f"With only {data.n_items:,} to draw from, that is the whole catalogue.")
    return metric, k, Measurements(context, protocol)


def measure(measurements: Measurements, specs: list[Spec]) -> None:
    """Have a job evaluate whichever of these trained checkpoints needs it."""
    if waiting := measurements.unmeasured(specs):
        measure_all(measurements, [measurements.recommender(spec) for spec in specs], len(waiting))


def measure_all(measurements: Measurements, recommenders: Sequence[Recommender], waiting: int) -> None:
    """Have a job evaluate the `waiting` ones among these. On large data it asks first."""
    # The request names them all, so that it stays the same job as it works through them.
    request = tasks.evaluating(measurements.name, recommenders, measurements.protocol)
    running = [job for job in Workspace().jobs.all() if job.running]
    others = [job for job in running if job.request.arguments.get("name") == measurements.name]
    if others and request not in [job.request for job in running]:
        # A job evaluates what it trains, so a second might only do the same work.
        note(f"{others[0].request.title} is under way. More figures will follow.")
        keep_up_with(others[0])
    else:
        job_panel(request, f"Measure {count(waiting, 'model')}" if measurements.is_large else None)


def offer_sweep(measurements: Measurements, specs: list[Spec], what: str) -> None:
    """A button for those of `specs` that are not trained. The first of them is the default."""
    trained = [measurements.checkpoints[spec] for spec in specs if spec in measurements.checkpoints]
    if missing := len(specs) - len(trained):
        cost = ""
        if trained:
            each = fmean(found.seconds for found in trained if found.device == trained[0].device)
            cost = f", roughly {duration(missing * each)} on a {DEVICES[trained[0].device]}"
        why = f"Still to train: {missing} of {len(specs)} checkpoints{cost}. Each is kept as it finishes."
        job_panel(tasks.sweeping(measurements.name, specs, selection.state().device), f"Train {what}", why)


def offer_essentials(measurements: Measurements, default: Spec) -> None:
    what = f"{MODELS[default.model].label}’s ablations and extra seeds"
    offer_sweep(measurements, essentials(measurements.data, default), what)


def sample_note(evaluation: Evaluation, metric: str = "") -> None:
    judged = f"Figures are means over {count(len(evaluation.users), 'diner')}."
    if metric == NEW_NDCG:
        diners = count(int(np.isfinite(evaluation.per_user(metric)).sum()), "diner")
        judged = f"The leaderboard's figures are means over the {diners} who went on to like a new dish."
    note(" ".join([judged, *diner_notes(evaluation)]))


@st.cache_resource(max_entries=128, show_spinner=False)
def kept(key: Hashable, _table: Callable[[], T]) -> T:
    """Start `key` with `Measurements.key`, which changes with the data, the weights and the protocol."""
    return _table()


def _metric(kind: str, k: int) -> str:
    return f"{kind}@{k}" if kind in METRICS_AT_K else kind


def _select(label: str, param: str, options: dict[T, str], width: int, default: T | None = None) -> T:
    chosen = one_of(param, options, default)
    st.selectbox(
        label,
        list(options),
        format_func=options.__getitem__,
        label_visibility="collapsed",
        width=width,
        **bind(param, chosen),
    )
    return chosen


def run_of(recommender: Recommender, runs: Sequence[Run]) -> Run | None:
    wanted = recommender.key, recommender.alpha
    return next((run for run in runs if (run.checkpoint, run.alpha) == wanted), None)
