"""Importing someone's own files: choose them, check how they are read, and start the job."""

import re
from pathlib import Path
from typing import Any

import streamlit as st

from dashboard.components.errors import guarded
from dashboard.components.text import note, plain
from dashboard.data import arrivals, settings
from dashboard.safety import read_only
from engine.api.data_tasks import import_data, importing
from engine.api.workspace import Workspace
from engine.data import limits
from engine.data.importing import ImportOptions, Preview, preview_source, table_names
from engine.data.importing.files import typed_path
from engine.data.importing.template import template
from engine.store.uploads import save_uploads

WAYS = ("Upload files", "Name a folder")
ROLES = {"interactions": "Who chose what", "recipes": "Recipes", "users": "Diners"}
FIELDS = {
    "user_id": "Diner id",
    "item_id": "Recipe id",
    "calories": "Calories (kcal)",
    "calories_estimated": "Calories are estimated",
    "image": "Photo file",
}


def show() -> None:
    note(
        "You need one table of who chose what. A second, of recipes with calories, ingredients and photos, "
        "unlocks the rest. Allrecipes, Food.com, MovieLens, FilmTrust and Netflix files work as they are."
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        way = None if read_only() else _way()
        st.download_button(
            "Download a template",
            template,
            "palate-template.zip",
            "application/zip",
            icon=":material/download:",
        )
    if read_only():
        note("This dashboard is read-only, so nothing can be imported here.")
        return
    source, progress = st.container(), st.container()
    with guarded():
        with source:
            path = _uploaded() if way == WAYS[0] else _named()
        if path:
            _form(path, uploaded=way == WAYS[0])
    with progress, guarded():
        arrivals.show(import_data)


def _way() -> str:
    return st.segmented_control("Source", WAYS, default=WAYS[0], required=True, label_visibility="collapsed")


def _uploaded() -> Path | None:
    files = st.file_uploader(
        "Tables (CSV, TSV, gzipped, Parquet or xlsx) and their photos, or one zip",
        accept_multiple_files=True,
        max_upload_size=limits.UPLOAD_MEGABYTES,
    )
    if not files:
        return None
    ids = [file.file_id for file in files]
    saved_ids, path = st.session_state.get("upload", (None, None))
    if ids != saved_ids:
        path = save_uploads(Workspace().home, [(file.name, file.getvalue()) for file in files])
        st.session_state["upload"] = ids, path
    return path if path.exists() else None  # A finished import has removed it.


def _named() -> Path | None:
    typed = st.text_input(
        "A folder, zip or file on the machine that runs Palate", placeholder="~/Downloads/my-export"
    )
    # "Copy as path" on Windows adds the quotes.
    return typed_path(typed.strip().strip('"')).absolute() if typed.strip() else None


@st.cache_data(max_entries=8, ttl=30, show_spinner="Reading the first rows…")
def _previews(path: str, encoding: str | None, tables: dict[str, str]) -> list[Preview]:
    return preview_source(path, ImportOptions(encoding=encoding, tables=tables))


def _roles(path: Path) -> dict[str, str]:
    """The user's own choice of a table for each role. A blank leaves the role out."""
    names = table_names(path)
    if len(names) == 1:
        return {}
    with st.grid(3, min_column_width=200):
        chosen = {
            role: st.selectbox(
                label,
                names if role == "interactions" else [*names, ""],
                None,
                _or_none,
                f"table-{path}-{role}",
                placeholder=settings.AUTOMATIC,
            )
            for role, label in ROLES.items()
        }
    return {role: name for role, name in chosen.items() if name is not None}


def _form(path: Path, uploaded: bool) -> None:
    # The button comes first, since most files need nothing corrected, but it is drawn last.
    top = st.container()
    roles = _roles(path)
    tables = st.container()
    options = settings.ask()  # Drawn even if the preview fails, since the encoding may be the remedy.
    with tables:
        previews = _previews(str(path), options["encoding"], roles)
        first_of_role = {preview.role: preview for preview in reversed(previews)}
        columns: dict[str, str] = {}
        for role in dict.fromkeys(preview.role for preview in previews):
            names = ", ".join(preview.name for preview in previews if preview.role == role)
            with st.card(ROLES[role], caption=plain(names)):
                columns |= _mapping(path, first_of_role[role])
    suggested = path.stem if path.is_file() or not uploaded else "my-data"
    name = re.sub(r"[^\w.-]+", "-", suggested).strip("-._")[:64]
    with top:
        st.subheader(plain(f"Read in {previews[0].format} format"), anchor=False)
        with guarded():
            _submit(path, name, {**options, "tables": roles, "columns": columns})
        note("If a table or a column has been taken for the wrong thing, correct it below before you import.")


def _mapping(path: Path, preview: Preview) -> dict[str, str]:
    """The choices that differ from Palate's own."""
    st.dataframe(preview.rows, hide_index=True, alt=f"The first rows of {preview.name}")
    headers, chosen = ["", *preview.rows.columns], {}
    with st.grid(6, min_column_width=140):
        for field, found in preview.columns.items():
            header = st.selectbox(
                FIELDS.get(field, field.capitalize()),
                headers,
                headers.index(found),
                format_func=_or_none,
                key=f"column-{path}-{preview.name}-{preview.role}-{field}",
            )
            if header != found:
                chosen[f"{preview.role}.{field}"] = header
    return chosen


def _or_none(name: str) -> str:
    return name or "(none)"


def _submit(path: Path, suggested: str, options: dict[str, Any]) -> None:
    workspace = Workspace()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input("Call it", suggested, width=260).strip()
        replace = name in workspace.names() and st.checkbox(
            plain(f"Replace the data set called {name}"), key=f"replace-{name}"
        )
        clicked = st.button("Import", type="primary", icon=":material/upload:")
    if clicked:
        workspace.check_name(name, replace)
        arrivals.start(importing(path, name, replace=replace, **options), import_data)
