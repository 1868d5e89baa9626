"""What every part of the page works from: the models in order, the reference, and tables that are kept."""

from collections.abc import Callable, Sequence
from functools import partial

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dashboard.components import intervals, measuring, metrics, palette
from dashboard.components.downloads import download
from dashboard.components.text import finding, plain
from dashboard.state import selection
from dashboard.state.widgets import bind
from engine.api.comparison import Comparison
from engine.api.recommender import Recommender
from engine.api.tables import standings, to_csv
from engine.api.types import Run
from engine.errors import PalateError

FIRST_SHOWN = 4
NONE_SHOWN = ("",)  # An empty list would leave the URL, and so mean the default.


class Scoreboard:
    """`selected` is the run of the recommender in the page's header, once it has been measured."""

    def __init__(self, comparison: Comparison, metric: str, selected: Recommender) -> None:
        self.comparison, self.metric, self.measurements = comparison, metric, comparison.measurements
        self.data = self.measurements.data
        self.runs = comparison.runs(metric)
        self.labels = {run.key: run.label for run in self.runs}
        self.colours = {run.label: palette.model_colour(run.model, run.checkpoint) for run in self.runs}
        self.selected = measuring.run_of(selected, self.runs)
        self.reference = self.named("versus", self.runs[0])
        self._key = comparison.key, metric

    def named(self, param: str, default: Run) -> Run:
        """The model that the URL names. A stale link says so, and does not pass another off as it."""
        if (name := getattr(selection.state(), param)) is None:
            return default
        try:
            return standings.find(self.runs, name)
        except PalateError as error:
            st.warning(plain(f"{error} Showing {default.label}."), icon=":material/link_off:")
            return default

    def choose_shown(self, among: Sequence[Run] = (), param: str = "shown") -> list[Run]:
        """The few models that a chart can tell apart. Until someone chooses, they follow the leaderboard.

        Raises PalateError where none is chosen.
        """
        among, asked = among or self.runs, getattr(selection.state(), param)
        keys = [run.key for run in among if run.key in asked]
        if not keys and asked != NONE_SHOWN:
            notable = (*among[:FIRST_SHOWN], self.reference, self.selected)
            keys = [run.key for run in among if run in notable or run.model == "popularity"]
        if asked or len(keys) < len(among):
            st.multiselect(
                "Models shown",
                [run.key for run in among],
                format_func=self.labels.__getitem__,
                **bind(param, keys, lambda chosen: chosen or NONE_SHOWN),
            )
        if not keys:
            raise PalateError("Choose a model to show.")
        return [run for run in among if run.key in keys]

    def table(self, make: Callable[..., pd.DataFrame], *subjects: Run | Sequence[Run]) -> pd.DataFrame:
        """`make(*subjects, metric)`, worked out once."""
        keys = tuple(tuple(run.key for run in (s if isinstance(s, Sequence) else [s])) for s in subjects)
        return measuring.kept((self._key, make.__name__, keys), partial(make, *subjects, self.metric))

    def state(self, place: DeltaGenerator, said: str, metric: str) -> None:
        """A tab's finding. It names `metric` where that stands in for the one asked for."""
        with place:
            finding(said)
        if (asked := metrics.label(self.metric)) != metrics.label(metric):
            place.caption(f"{asked} cannot be broken down this way, so this shows {intervals.named(metric)}.")

    def download(self, name: str, table: pd.DataFrame) -> None:
        protocol = self.measurements.protocol.name
        metric = table["metric"].iloc[0] if "metric" in table else "valid"
        download(
            "Download as CSV",
            lambda: to_csv(table.assign(protocol=protocol)),
            f"{self.measurements.name}-{name}-{metric}-{protocol}.csv",
            key=f"download-{name}",
            type="tertiary",
            icon=":material/download:",
        )
