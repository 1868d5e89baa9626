"""BC-PMLP's fusion α, which needs no retraining: one sweep measures every setting exactly."""

import math
from dataclasses import asdict
from functools import partial

import numpy as np
import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dashboard.components import intervals, measuring
from dashboard.components.jobs import job_panel
from dashboard.components.text import answer
from dashboard.state import selection
from dashboard.state.view import View
from dashboard.tune import charts, outcome
from engine.analysis.comparison import settings
from engine.analysis.comparison.change import seed_spread
from engine.analysis.outcome import Outcome
from engine.api.measurements import Measurements
from engine.api.tasks import fusing
from engine.evaluation.fusion import ALPHAS, FusionSweep, best_alpha

KEY = "tune-alpha"
LANDMARKS = (0.0, 0.25, 0.5, 0.75, 0.9, 1.0)
MEANING = (
    "The score is α times how well something matches the diner's taste, plus 1 − α times the rating that "
    "they are expected to give it. This is BC-PMLP's α, not SCHGN's self-supervised α."
)


def show(view: View, measurements: Measurements, metric: str, k: int, headline: DeltaGenerator) -> None:
    spec = view.checkpoint.spec
    default = measurements.recommender(spec).fusion_alpha
    if default is None:
        with headline:
            answer(f"{spec.label} has only one score, so there is nothing to fuse.")
        st.button("Use the whole BC-PMLP", on_click=selection.choose, kwargs={"knobs": "bcpmlp"})
        return
    if view.is_small and not measurements.fusion_sweep(spec):
        with st.spinner("Measuring every fusion α, once…"):
            view.of(view.checkpoint).recommender.fusion_sweep(measurements.protocol)
    if not (sweep := measurements.fusion_sweep(spec)):
        with headline:
            answer("Every fusion α is measured once, and then the slider reads the result.")
        request = fusing(view.context.name, spec, measurements.protocol)
        job_panel(request, "Measure every α" if measurements.is_large else None)
        return

    def select(alpha: float) -> None:
        selection.choose(model=spec.key, alpha=None if alpha == default else f"{alpha:g}")

    alpha = round(default if view.alpha is None else view.alpha, 2)
    if view.alpha not in (None, alpha):
        select(alpha)
        st.rerun()
    seeds, start = measurements.reseeded(spec), round(default, 2)
    best = best_alpha(view.checkpoint.valid_by_alpha, metric)
    key = measurements.key(seeds), view.of(view.checkpoint).key, metric
    spread = seed_spread(measurements.seeds(spec), metric)

    def row_at(value: float) -> pd.DataFrame:
        return measuring.kept((*key, value), partial(_row, sweep, value, start, metric, spread))

    row = row_at(alpha).iloc[0].to_dict()
    with headline:
        expected = "rating" if view.data.has_ratings else "interest"
        mix = f"Taste match has weight {alpha:g}, and expected {expected} {1 - alpha:.2g}."
        mix += "" if alpha == start else f" The default is α {start:g}."
        answer(
            outcome.sentence(f"fusion α {alpha:g}", row, metric),
            f"{mix} The α chosen here is used on every page.",
        )
    with st.container(border=True, gap=None, key="pl-knob-fusion"):
        st.session_state[KEY] = alpha
        st.slider(
            "**Fusion α**",
            0.0,
            1.0,
            step=0.01,
            key=KEY,
            help=MEANING,
            on_change=lambda: select(round(st.session_state[KEY], 2)),
        )
        line = pd.DataFrame(map(asdict, sweep.curve(metric))).assign(setting=ALPHAS)
        marks = {"current": alpha, "default": start, "best": math.nan if best is None else best}
        x = {
            "type": "quantitative",
            "title": f"← Expected {expected} alone · Taste match alone →",
            "axis": {"tickCount": 10, "grid": False},
        }
        charts.curve(
            line.assign(**{role: line["setting"] == at for role, at in marks.items()}),
            x,
            metric,
            "bcpmlp",
            230,
        )
    view = outcome.with_judged_diner(view, sweep.at(alpha))
    listing = Measurements(measurements.context).fusion_sweep(spec)

    def top(value: float) -> np.ndarray:
        stored = listing and Outcome.stored(listing.at(value), view.user)
        return (stored or view.of(view.checkpoint, value).outcome()).items[:k]

    outcome.diner_list(view, top(alpha), None if alpha == start else top(start))

    st.subheader("Is the change real?", anchor=False)
    measuring.measure(measurements, seeds if len(seeds) > 1 else [])
    use_best = None if best is None or best == alpha else partial(select, best)
    outcome.tiles(row, metric, None if best is None else f"α {best:g}", use_best)
    with st.card("Fusion α, against the default"):
        intervals.changes(
            pd.concat(map(row_at, sorted({*LANDMARKS, alpha, start})), ignore_index=True),
            metric,
            "the default",
        )
    intervals.explain_changes([spread], metric)
    if len(seeds) < 2:
        measuring.offer_essentials(measurements, spec)
    measuring.sample_note(sweep.at(alpha))


def _row(sweep: FusionSweep, alpha: float, default: float, metric: str, spread: float) -> pd.DataFrame:
    reference = sweep.at(default)
    found = reference if alpha == default else sweep.at(alpha)
    return pd.DataFrame([{"label": f"α {alpha:g}", **settings.outcome(found, reference, metric, spread)}])
