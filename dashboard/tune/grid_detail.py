"""All of SCHGN's grid at a glance, and where the levels fall among the recipes."""

import pandas as pd
import streamlit as st

from dashboard.components import calories
from dashboard.components.text import count, note
from dashboard.tune import charts
from engine.api.tuning import NO_CALORIES, Grid, cell_of
from engine.data.levels import CalorieLevels
from engine.store.checkpoints import Spec


def show(grid: Grid, table: pd.DataFrame, spec: Spec, metric: str) -> None:
    data = grid.measurements.data
    cells = table[table["levels"] != NO_CALORIES]
    if mapped := int(cells["mean"].count()) > 1:
        st.subheader("The whole grid", anchor=False)
    with st.grid(1 + (mapped and data.has_calories), min_column_width=320):
        if mapped:
            with st.card("Every pair of settings"):
                charts.heat_map(cells, metric)
                note(
                    "▲ and blue are better than the default, ▼ and orange worse; among so many, a few may be "
                    "so by luck. ★ is best on valid rows. A dash is not measured."
                )
        if data.has_calories:
            with st.card("Where the calorie levels begin"):
                settings = spec.config.model_dump()
                levels = CalorieLevels.fit(data.calories, cell_of(spec)[0] or 1, settings["binning"])
                calories.histogram(data, {}, levels.edges)
                note(
                    _levels_note(levels, settings["binning"])
                    if cell_of(spec)[0]
                    else "This model does not see calories."
                )


def _levels_note(levels: CalorieLevels, binning: str) -> str:
    rule = (
        "Each spans the same range of kcal, as in the paper"
        if binning == "uniform"
        else "Each holds about as many recipes as the next"
    )
    return f"Dashed lines part the {count(levels.count, 'level')}. {rule}. {levels.note or ''}"
