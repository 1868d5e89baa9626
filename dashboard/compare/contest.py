"""What every part of the page works from: the models in order, the reference, and tables that are kept."""

from collections.abc import Callable, Sequence
from functools import partial

import pandas as pd
import streamlit as st

from dashboard.components import measuring, palette
from dashboard.components.text import plain
from engine.analysis.comparison import standings
from engine.analysis.comparison.standings import Run
from engine.api.comparison import Comparison
from engine.data.export import to_csv
from engine.errors import PalateError

FIRST_SHOWN = 4


class Contest:
    def __init__(self, comparison: Comparison, metric: str) -> None:
        self.comparison, self.metric, self.measurements = comparison, metric, comparison.measurements
        self.data = self.measurements.data
        self.runs = comparison.runs(metric)
        self.labels = {run.key: run.label for run in self.runs}
        self.colours = {run.label: palette.model_colour(run.model) for run in self.runs}
        self.reference = self.named("versus", self.runs[0])
        self._key = self.measurements.key(comparison.relevant), tuple(self.labels), metric

    def named(self, param: str, default: Run) -> Run:
        """The model that the URL names. A stale link says so, and does not pass another off as it."""
        if param not in st.query_params:
            return default
        try:
            return standings.find(self.runs, st.query_params[param])
        except PalateError as error:
            st.warning(plain(f"{error} Showing {default.label}."), icon=":material/link_off:")
            return default

    def choose_shown(self, among: Sequence[Run] = (), key: str = "shown") -> list[Run]:
        """The few models that a chart can tell apart: at first the best, the reference and popularity."""
        among = among or self.runs
        notable = [
            one.label
            for place, one in enumerate(among)
            if place < FIRST_SHOWN or one is self.reference or one.model == "popularity"
        ]
        if len(notable) < len(among):
            labels = [run.label for run in among]
            chosen = st.multiselect("Models shown", labels, notable, key=key, bind="query-params")
            notable = chosen or notable
        return [run for run in among if run.label in notable]

    def table(self, make: Callable[..., pd.DataFrame], *subjects: Run | Sequence[Run]) -> pd.DataFrame:
        """`make(*subjects, metric)`, worked out once."""
        keys = tuple(tuple(e.key for e in (s if isinstance(s, Sequence) else [s])) for s in subjects)
        return measuring.kept((self._key, make.__name__, keys), partial(make, *subjects, self.metric))

    def download(self, name: str, table: pd.DataFrame) -> None:
        protocol = self.measurements.protocol.name
        st.download_button(
            "Download as CSV",
            lambda: to_csv(table.assign(protocol=protocol)).encode("utf-8-sig"),
            f"{self.measurements.name}-{name}-{protocol}.csv",
            "text/csv",
            key=f"download-{name}",
            on_click="ignore",
            type="tertiary",
            icon=":material/download:",
        )
