"""Taking a data set to another machine or another tool."""

from pathlib import Path
from tempfile import TemporaryDirectory

import streamlit as st

from dashboard.components.downloads import download
from dashboard.components.text import note, plain
from dashboard.safety import read_only
from engine.api.context import DatasetContext
from engine.api.tables import to_csv
from engine.api.workspace import Workspace


def show(context: DatasetContext) -> None:
    if read_only():
        note("This dashboard is read-only, so whole data sets cannot be exported here.")
        return
    with st.grid(2, min_column_width=300):
        _downloads(context.name)
    problems: list[str] = []
    context.contents(problems)
    for problem in problems:
        st.warning(plain(f"The zip leaves this out. {problem}"), icon=":material/broken_image:")


def _downloads(name: str) -> None:
    def zipped() -> bytes:
        with TemporaryDirectory() as folder:
            Workspace().export(name, path := Path(folder) / "export.zip")
            return path.read_bytes()

    with st.card(plain(f"All of {name}")):
        st.markdown("Its tables, pictures, recommenders and results, to restore on any machine under Import.")
        download("Download the zip", zipped, f"{name}.zip", icon=":material/download:")
    with st.card("Its rows"):
        st.markdown("Every choice with its split, to train your own recommender on the liked train rows.")
        download(
            "Download the rows",
            lambda: to_csv(Workspace().rows(name)),
            f"{name}-rows.csv",
            icon=":material/download:",
        )
