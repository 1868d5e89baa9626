"""What every part of the page works from: the models in order, the reference, and tables that are kept."""

from collections.abc import Callable, Sequence
from functools import partial

import pandas as pd
import streamlit as st

from dashboard.components import measuring, palette
from dashboard.components.text import plain
from engine.analysis.comparison import standings
from engine.analysis.comparison.standings import Entrant
from engine.data.export import to_csv
from engine.errors import PalateError
from engine.workspace.comparison import Comparison

FIRST_SHOWN = 4


class Contest:
    def __init__(self, comparison: Comparison, metric: str) -> None:
        self.comparison, self.metric, self.measurements = comparison, metric, comparison.measurements
        self.data = self.measurements.data
        self.entrants = comparison.entrants(metric)
        self.labels = {entrant.key: entrant.label for entrant in self.entrants}
        self.colours = {entrant.label: palette.model_colour(entrant.model) for entrant in self.entrants}
        self.reference = self.named("versus", self.entrants[0])
        self._key = self.measurements.key(comparison.relevant), tuple(self.labels), metric

    def named(self, param: str, default: Entrant) -> Entrant:
        """The model that the URL names. A stale link says so, and does not pass another off as it."""
        if param not in st.query_params:
            return default
        try:
            return standings.find(self.entrants, st.query_params[param])
        except PalateError as error:
            st.warning(plain(f"{error} Showing {default.label}."), icon=":material/link_off:")
            return default

    def choose_shown(self, among: Sequence[Entrant] = (), key: str = "shown") -> list[Entrant]:
        """The few models that a chart can tell apart: at first the best, the reference and popularity."""
        among = among or self.entrants
        notable = [
            one.label
            for place, one in enumerate(among)
            if place < FIRST_SHOWN or one is self.reference or one.model == "popularity"
        ]
        if len(notable) < len(among):
            labels = [entrant.label for entrant in among]
            chosen = st.multiselect("Models shown", labels, notable, key=key, bind="query-params")
            notable = chosen or notable
        return [entrant for entrant in among if entrant.label in notable]

    def table(
        self, make: Callable[..., pd.DataFrame], *subjects: Entrant | Sequence[Entrant]
    ) -> pd.DataFrame:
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
