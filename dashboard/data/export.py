"""Taking a data set to another machine or another tool, and restoring one."""

from pathlib import Path
from tempfile import TemporaryDirectory

import streamlit as st

from dashboard.components.downloads import download
from dashboard.components.errors import guarded
from dashboard.components.text import note, plain
from dashboard.data import arrivals
from dashboard.safety import read_only
from engine.api.context import DatasetContext
from engine.api.data_tasks import import_data, importing
from engine.api.tables import to_csv
from engine.api.types import UPLOAD_MEGABYTES
from engine.api.uploads import save_uploads
from engine.api.workspace import Workspace


def show(context: DatasetContext | None) -> None:
    if read_only():
        note("This dashboard is read-only, so whole data sets can be neither exported nor restored here.")
        return
    with st.grid(3, min_column_width=300):
        if context:
            _downloads(context.name)
        with st.card("Restore an export"), guarded():
            _restore()
    with guarded():
        arrivals.show(import_data)


def _downloads(name: str) -> None:
    def zipped() -> bytes:
        with TemporaryDirectory() as folder:
            Workspace().export(name, path := Path(folder) / "export.zip")
            return path.read_bytes()

    with st.card(plain(f"All of {name}")):
        st.markdown("Its tables, pictures, recommenders and results, to restore on another machine.")
        download("Download the zip", zipped, f"{name}.zip", icon=":material/download:")
    with st.card("Its rows"):
        st.markdown("Every choice with its split, to train your own recommender on the liked train rows.")
        download(
            "Download the rows",
            lambda: to_csv(Workspace().rows(name)),
            f"{name}-rows.csv",
            icon=":material/download:",
        )


def _restore() -> None:
    file = st.file_uploader("A zip that Palate exported", type="zip", max_upload_size=UPLOAD_MEGABYTES)
    if not file:
        return
    name = st.text_input("Restore it as", Path(file.name).stem, live=True).strip()
    if st.button("Restore", type="primary"):
        workspace = Workspace()
        if name in workspace.names():
            st.warning(plain(f"A data set called {name} already exists. Choose another name."))
            return
        workspace.check_name(name, replace=False)
        path = save_uploads(workspace.home, [(file.name, file.getvalue())])
        arrivals.start(importing(path, name), import_data)
