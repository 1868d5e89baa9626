"""SCHGN's two knobs. Every pair of their settings is a checkpoint of its own."""

from contextlib import suppress
from functools import partial

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dashboard.components import intervals, measuring
from dashboard.components.jobs import job_panel
from dashboard.components.text import answer, count, note
from dashboard.state import selection
from dashboard.state.view import View
from dashboard.tune import charts, grid_detail, outcome
from engine.api import sweep
from engine.api.measurements import Measurements
from engine.api.tasks import training
from engine.api.tuning import Cell, Grid, cell_of

KNOBS = {
    "Calorie levels": "Into how many bands of kcal the model sorts the recipes. Off hides calories from it.",
    "Self-supervised α": "How much weight training gives to guessing a recipe's hidden ingredients, which "
    "teaches the model what goes with what. 0 turns that off. This is SCHGN's α, not BC-PMLP's fusion α.",
}
SHARED = "The setting chosen here is used on every page."
AXES = ("levels_label", "weight_label")


def show(view: View, measurements: Measurements, metric: str, k: int, headline: DeltaGenerator) -> None:
    grid = Grid(measurements, view.checkpoint.spec)
    cell = _wanted(grid)
    spec, default = grid.cells[cell], grid.cells[grid.default]
    if spec in measurements.checkpoints and "levels" in st.query_params:
        _select(grid, cell)
        st.rerun()
    key = measurements.key(grid.relevant), default.key, len(grid.relevant), metric
    table = _labelled(measuring.kept(key, partial(grid.table, metric)), cell, grid.default)
    row = table[table["current"]].iloc[0].to_dict()
    setting = _describe(cell) if view.data.has_calories else f"self-supervised α {cell[1]:g}"
    # Each knob's settings, with the other knob where it stands.
    lines = [table[table[other] == row[other]] for other in reversed(AXES)]

    with st.grid(2, min_column_width=320):
        for axis, line in enumerate(lines):
            with st.container(border=True, gap=None, height="stretch", key=f"pl-knob-{axis}"):
                _knob(grid, cell, axis, line, metric)
    if spec not in measurements.checkpoints:
        with headline:
            answer(
                f"SCHGN with {setting} is not trained yet.",
                "Each setting is trained by itself; none is estimated from its neighbours.",
            )
        job_panel(training(view.context.name, spec), "Train this setting")
    specs = sweep.grid(view.data, spec.model, **default.config.model_dump())
    measuring.offer_sweep(measurements, specs, "the rest of the grid")
    measuring.measure(measurements, grid.relevant)
    if evaluation := measurements.evaluation(spec):
        with headline:
            answer(outcome.sentence(setting, row, metric), _overview(table))
        view = outcome.with_judged_diner(view, evaluation)
        baseline = measurements.checkpoints.get(default) if spec != default else None
        before = view.of(baseline).outcome().items[:k] if baseline else None
        outcome.diner_list(view, view.outcome().items[:k], before)
        st.subheader("Is the change real?", anchor=False)
        best = next(
            iter(table.loc[table["best"], ["levels", "alpha_ssl"]].itertuples(index=False, name=None)), None
        )
        use_best = partial(_select, grid, best) if best and best != cell else None
        outcome.tiles(row, metric, best and _short(best), use_best)
        _changes(lines, row, metric)
    elif spec in measurements.checkpoints:
        with headline:
            answer(f"SCHGN with {setting} is trained, and has yet to be measured this way.")
    grid_detail.show(grid, table, spec, metric)
    if evaluation:
        measuring.sample_note(evaluation)


def _wanted(grid: Grid) -> Cell:
    """The selected checkpoint's cell, unless the URL names one that had no checkpoint."""
    if "levels" in st.query_params:
        with suppress(ValueError):
            if (
                cell := (int(st.query_params["levels"]), float(st.query_params.get("ssl", "")))
            ) in grid.cells:
                return cell
        st.warning(
            "This link names a setting outside the grid. Showing the selected one.",
            icon=":material/link_off:",
        )
        selection.choose(levels=None, ssl=None)
    return cell_of(grid.chosen)


def _select(grid: Grid, cell: Cell) -> None:
    if grid.cells[cell] in grid.measurements.checkpoints:
        selection.choose(model=grid.cells[cell].key, levels=None, ssl=None)
    else:
        selection.choose(model=grid.chosen.key, levels=cell[0], ssl=cell[1])


def _knob(grid: Grid, cell: Cell, axis: int, line: pd.DataFrame, metric: str) -> None:
    (label, meaning), key = list(KNOBS.items())[axis], f"tune-{AXES[axis]}"
    cells = dict(zip(line[AXES[axis]], zip(line["levels"], line["alpha_ssl"], strict=True), strict=True))
    if axis == 0 and not grid.measurements.data.has_calories:
        st.markdown(f"This data set has no calories, so {label.lower()} have nothing to sort.")
        return
    st.session_state[key] = next(stop for stop in cells if cells[stop] == cell)
    st.select_slider(
        f"**{label}**",
        list(cells),
        key=key,
        help=meaning,
        on_change=lambda: _select(grid, cells[st.session_state[key]]),
    )
    if line["mean"].count():
        charts.curve(line.assign(setting=line[AXES[axis]]), charts.steps(list(cells)), metric, "schgn")
    else:
        note("Nothing along this slider has been measured yet.")


def _changes(lines: list[pd.DataFrame], row: outcome.Row, metric: str) -> None:
    measured = [line[line["verdict"] != ""] for line in lines]
    if shown := {label: line for label, line in zip(KNOBS, measured, strict=True) if len(line) > 1}:
        with st.grid(len(shown), min_column_width=320):
            for label, line in shown.items():
                with st.card(f"{label}, against the default"):
                    names = [_short(cell) for cell in zip(line["levels"], line["alpha_ssl"], strict=True)]
                    intervals.changes(line.assign(label=names), metric, "the default")
        intervals.explain_changes([row["spread_to_clear"]], metric)


def _labelled(table: pd.DataFrame, current: Cell, default: Cell) -> pd.DataFrame:
    cells = list(zip(table["levels"], table["alpha_ssl"], strict=True))
    return table.assign(
        levels_label=[str(levels or "Off") for levels, _ in cells],
        weight_label=[f"{weight:g}" for _, weight in cells],
        current=[cell == current for cell in cells],
        default=[cell == default for cell in cells],
    )


def _describe(cell: Cell) -> str:
    return (
        f"{count(cell[0], 'calorie level') if cell[0] else 'no calories'} and self-supervised α {cell[1]:g}"
    )


def _short(cell: Cell) -> str:
    return f"{count(cell[0], 'level') if cell[0] else 'No calories'}, α {cell[1]:g}"


def _overview(table: pd.DataFrame) -> str:
    verdicts = table.loc[~table["verdict"].isin(["", "reference"]), "verdict"]
    if verdicts.empty:
        return "No other setting has been compared with the default yet: each has to be trained first."
    others = count(len(verdicts), "other setting")
    return f"Of {others} compared with the default, {intervals.tally(verdicts)}. {SHARED}"
