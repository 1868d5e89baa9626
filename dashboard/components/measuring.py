"""For pages that read many evaluations: how to measure, getting it measured, and keeping the tables."""

from collections.abc import Callable, Hashable
from typing import TypeVar

import pandas as pd
import streamlit as st

from dashboard.components import metrics
from dashboard.components.jobs import DEVICES, duration, job_panel, rerun_after
from dashboard.components.text import count, note
from dashboard.state.selection import Kitchen
from engine.evaluation.metrics import KS, METRICS_AT_K, METRICS_WITHOUT_K
from engine.evaluation.result import Evaluation
from engine.models.registry import entry
from engine.workspace.checkpoints import Spec
from engine.workspace.jobs import tasks
from engine.workspace.measurements import Measurements
from engine.workspace.sweep import essentials
from engine.workspace.workspace import Workspace

T = TypeVar("T")
PROTOCOLS = {"full": "Whole catalogue", "sampled": "Among 500"}
PROTOCOL_HELP = (
    "This is what a diner's held-out choices are ranked against. The full protocol uses the whole catalogue. "
    "The sampled protocol, the SCHGN paper's, uses 500 others drawn by popularity, and its figures are not "
    "comparable with the full one's."
)


def controls(kitchen: Kitchen) -> tuple[str, int, Measurements]:
    """The metric, the length of a list, and the evaluations under the chosen protocol. Draw them in a row."""
    kinds = [
        kind for kind in (*METRICS_AT_K, *METRICS_WITHOUT_K) if kind != "cer" or kitchen.data.has_calories
    ]
    kind = _select("Metric", "metric", {kind: metrics.label(_metric(kind, 10)) for kind in kinds}, 190)
    k = _select("Length of a list", "k", {k: f"Top {k}" for k in KS}, 110, KS.index(10))
    protocol = _select("Ranked against", "protocol", PROTOCOLS, 170)
    metric = _metric(kind, k)
    with st.popover("What is measured?", type="tertiary", icon=":material/help:"):
        st.markdown(f"**{metrics.label(metric)}** is {metrics.tooltip(metric)} {metrics.HELD_OUT}")
        st.markdown(f"**{PROTOCOLS[protocol]}.** {PROTOCOL_HELP}")
    return metric, k, Measurements(Workspace(), kitchen.name, protocol)


def measure(measurements: Measurements, specs: list[Spec]) -> None:
    """Have a job evaluate whichever of these trained checkpoints needs it. On large data it asks first."""
    if not (waiting := measurements.unmeasured(specs)):
        return
    # The request names them all, so that it stays the same job as it works through them.
    recommenders = [measurements.recommender(spec) for spec in specs]
    request = tasks.evaluating(measurements.name, recommenders, measurements.protocol)
    running = [job.request for job in Workspace().jobs.all() if job.running]
    others = [other for other in running if other.arguments.get("name") == measurements.name]
    if others and request not in running:
        # A job evaluates what it trains, so a second might only do the same work.
        note(f"{others[0].title} is under way. More figures will follow when it ends.")
        rerun_after(others[0])
    else:
        job_panel(request, f"Measure {count(len(waiting), 'checkpoint')}" if measurements.is_large else None)


def offer_sweep(measurements: Measurements, specs: list[Spec], what: str) -> None:
    """A button for those of `specs` that are not trained. The first of them is the default."""
    if missing := sum(spec not in measurements.checkpoints for spec in specs):
        label = f"Train {what}: {count(missing, 'checkpoint')}"
        if trained := measurements.checkpoints.get(specs[0]):
            label += f", roughly {duration(missing * trained.seconds)} on a {DEVICES[trained.device]}"
        job_panel(tasks.sweeping(measurements.name, specs), label)


def offer_essentials(measurements: Measurements, default: Spec) -> None:
    what = f"{entry(default.model).label}’s ablations and extra seeds"
    offer_sweep(measurements, essentials(measurements.data, default), what)


def sample_note(evaluation: Evaluation) -> None:
    judged = f"Figures are means over {count(len(evaluation.users), 'diner')}."
    note(" ".join([judged, *evaluation.notes]).replace("User", "Diner").replace("user", "diner"))


@st.cache_resource(max_entries=128, show_spinner=False)
def kept(key: Hashable, _table: Callable[[], pd.DataFrame]) -> pd.DataFrame:
    """Start `key` with `Measurements.key`, which changes with the data, the weights and the protocol."""
    return _table()


def _metric(kind: str, k: int) -> str:
    return kind if kind in METRICS_WITHOUT_K else f"{kind}@{k}"


def _select(label: str, key: str, options: dict[T, str], width: int, index: int = 0) -> T:
    return st.selectbox(
        label,
        list(options),
        index,
        options.__getitem__,
        key,
        label_visibility="collapsed",
        width=width,
        bind="query-params",
    )
