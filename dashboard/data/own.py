"""Importing someone's own files: choose them, check how they are read, and start the job."""

import re
from pathlib import Path
from typing import Any

import streamlit as st

from dashboard.components.downloads import download
from dashboard.components.errors import guarded
from dashboard.components.text import note, plain
from dashboard.data import arrivals, mapping, settings
from dashboard.safety import read_only
from engine.api.constants import UPLOAD_MEGABYTES
from engine.api.data_tasks import import_data, importing
from engine.api.uploads import (
    ImportOptions,
    Preview,
    is_export,
    preview_source,
    save_uploads,
    table_names,
    template,
    typed_path,
)
from engine.api.workspace import Workspace
from engine.errors import PalateError

WAYS = ("Upload files", "Name a folder")


def show() -> None:
    note(
        "You need one table of who chose what. A second, of recipes with calories, ingredients and photos, "
        "unlocks the rest. Exports of orders from Shopify and WooCommerce work as they are, and so do the "
        "files of Allrecipes, Food.com, MovieLens, FilmTrust, Netflix and RecBole."
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        way = None if read_only() else _way()
        download("Download a template", template, "palate-template.zip", icon=":material/download:")
    if read_only():
        note("This dashboard is read-only, so nothing can be imported here.")
        return
    source, progress = st.container(), st.container()
    with guarded():
        with source:
            path = _uploaded() if way == WAYS[0] else _named()
        if path and is_export(path):
            st.subheader("An export from Palate", anchor=False)
            note("It is restored as it was, with its recommenders.")
            _submit(path, path.stem, {})
        elif path:
            _form(path, uploaded=way == WAYS[0])
    with progress, guarded():
        arrivals.show(import_data)


def _way() -> str:
    return st.segmented_control(
        "Source", WAYS, default=WAYS[0], required=True, label_visibility="collapsed", **settings.kept("way")
    )


def _uploaded() -> Path | None:
    """The session holds the files, since the uploader forgets them once it is out of sight."""
    state = st.session_state
    key = f"uploader-{state.get(arrivals.UPLOADS_ENDED, 0)}"
    in_sight = st.file_uploader(
        "Tables (CSV, TSV, gzipped, Parquet or xlsx) and their photos, or one zip",
        accept_multiple_files=True,
        max_upload_size=UPLOAD_MEGABYTES,
        key=key,
        on_change=lambda: state.update({arrivals.UPLOAD: (state[key], None)}),
    )
    files, path = state.get(arrivals.UPLOAD, ([], None))
    if not files:
        return None
    if not in_sight:
        with st.container(horizontal=True, vertical_alignment="center"):
            more = f" and {len(files) - 5:,} more" * (len(files) > 5)
            note(f"Uploaded: {', '.join(file.name for file in files[:5])}{more}.")
            st.button("Remove", on_click=arrivals.end_upload, icon=":material/close:")
    if path is None or not path.exists():  # A finished import removes its copy, and may yet be corrected.
        path = save_uploads(Workspace().home, [(file.name, file.getvalue()) for file in files])
        state[arrivals.UPLOAD] = files, path
    return path


def _named() -> Path | None:
    typed = st.text_input(
        "A folder, zip or file on the machine that runs Palate",
        placeholder="~/Downloads/my-export",
        **settings.kept("path"),
    )
    # "Copy as path" on Windows adds the quotes.
    return typed_path(typed.strip().strip('"')).absolute() if typed.strip() else None


@st.cache_data(max_entries=8, ttl=30, show_spinner="Reading the first rows…")
def _previews(path: str, encoding: str | None, tables: dict[str, Any]) -> list[Preview]:
    return preview_source(path, ImportOptions(encoding=encoding, **tables))


def _form(path: Path, uploaded: bool) -> None:
    # The button comes first, since most files need nothing corrected, but it is drawn last.
    top = st.container()
    tables = mapping.tables(str(path), table_names(path))
    cards = st.container()
    options = settings.ask(str(path))  # Drawn even if the preview fails, since it may hold the remedy.
    with top, guarded():
        try:
            previews = _previews(str(path), options["encoding"], tables)
        except PalateError as error:
            raise PalateError(settings.worded(str(error))) from error
        with cards:
            columns = mapping.columns(str(path), previews, options["ingredient_separator"])
        suggested = path.stem if path.is_file() or not uploaded else "my-data"
        if missing := mapping.missing(previews, columns["columns"]):
            st.subheader("Say which column holds what", anchor=False)
            note(f"Choose {' and '.join(missing)} below, and any other fields that your table has.")
            return
        st.subheader(plain(f"Read in {previews[0].format} format"), anchor=False)
        note("If a table or a column has been taken for the wrong thing, correct it below before you import.")
        _submit(path, suggested, options | tables | columns)


def _submit(path: Path, suggested: str, options: dict[str, Any]) -> None:
    workspace, suggested = Workspace(), re.sub(r"[^\w.-]+", "-", suggested).strip("-._")[:64]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input("Call it", suggested, width=260, **settings.kept(f"{path}-name")).strip()
        replace = name in workspace.names() and st.checkbox(
            plain(f"Replace the data set called {name}"), key=f"replace-{name}"
        )
        clicked = st.button("Import", type="primary", icon=":material/upload:")
    if clicked:
        try:
            workspace.check_name(name, replace)
        except PalateError as error:
            raise PalateError(settings.worded(str(error))) from error
        arrivals.start(importing(path, name, replace=replace, **options), import_data)
