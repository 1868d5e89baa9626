"""The part of the import form that says which table, row and column holds what."""

from typing import Any

import streamlit as st

from dashboard.components.errors import guarded
from dashboard.components.text import note, plain
from dashboard.data.settings import AUTOMATIC, FIELDS, OPTIONS, ROLES, kept, worded
from engine.api.uploads import REQUIRED, Preview, preview_ingredients
from engine.errors import PalateError

MOST_HEADER_ROWS = 24
SHOWN_RECIPES = 3
SHARED = {
    "recipes": "There is no table of recipes. These can come from the table above.",
    "users": "There is no table of diners. These can come from the table above.",
}


def tables(source: str, names: list[str]) -> dict[str, Any]:
    """The user's own choices of `tables` and `header_rows`. A blank table leaves its role out."""
    roles: dict[str, str | None] = {}
    headed = [name for name in names if not name.endswith(".parquet")][:MOST_HEADER_ROWS]
    if len(names) > 1:
        with st.grid(3, min_column_width=200):
            for role, label in ROLES.items():
                offered = names if role == "interactions" else [*names, ""]
                roles[role] = st.selectbox(
                    label, offered, None, _or_none, placeholder=AUTOMATIC, **kept(f"{source}-table-{role}")
                )
    with (
        st.expander("Header rows") if len(headed) > 1 else st.container(),
        st.grid(4, min_column_width=200),
    ):
        rows = {
            name: st.number_input(
                OPTIONS["header-row"] + plain(f" of {name}") * (len(names) > 1),
                0,
                value=None,
                placeholder=AUTOMATIC,
                help="Its number as a spreadsheet shows it, or 0 if the table has no header.",
                **kept(f"{source}-header-{name}"),
            )
            for name in headed
        }
    return {
        "tables": {role: name for role, name in roles.items() if name is not None},
        "header_rows": {name: row for name, row in rows.items() if row is not None},
    }


def columns(source: str, previews: list[Preview], separator: str | None) -> dict[str, Any]:
    """A card for each role. Returns `group_by`, `leave_out`, and the `columns` that were corrected."""
    options: dict[str, Any] = {"columns": {}, "group_by": [], "leave_out": []}
    for preview in previews:
        role, headers = preview.role, list(preview.rows.columns)
        key = f"{source}-{role}-{preview.names[0]}-{preview.header_row}"
        with st.card(ROLES[role], caption=plain(_caption(preview))):
            if not preview.shared:
                st.dataframe(preview.rows, hide_index=True, alt=f"The first rows of {preview.names[0]}")
            with st.grid(6 if role != "users" else 3, min_column_width=140):
                chosen = {
                    field: st.selectbox(
                        FIELDS[field],
                        ["", *headers],
                        ["", *headers].index(found),
                        _or_none,
                        **kept(f"{key}-{field}"),
                    )
                    for field, found in preview.columns.items()
                }
                if role == "users":
                    options |= _diner_columns(key, preview, headers)
            if chosen.get("ingredients"):
                with guarded():
                    _ingredients(preview, chosen["ingredients"], separator)
        options["columns"] |= {
            f"{role}.{field}": header for field, header in chosen.items() if header != preview.columns[field]
        }
    return options


def missing(previews: list[Preview], chosen: dict[str, str]) -> list[str]:
    """The required fields that have no column yet, as the form names them."""
    return [
        f"“{FIELDS[field]}” under “{ROLES[preview.role]}”"
        for preview in previews
        for field, found in preview.columns.items()
        if field in REQUIRED and not chosen.get(f"{preview.role}.{field}", found)
    ]


def _caption(preview: Preview) -> str:
    if preview.shared:
        return SHARED[preview.role]
    row = preview.header_row
    return ", ".join(preview.names) + (
        "" if row in (None, 1) else f" · header in row {row}" if row else " · no header"
    )


def _diner_columns(key: str, preview: Preview, headers: list[str]) -> dict[str, list[str]]:
    if preview.shared:
        flag, offered, help_ = "group-by", headers, "Columns that describe the diner, such as a site."
    else:
        offered = [header for header in headers if header not in preview.columns.values()]
        flag, help_ = "leave-out", "These are never stored. Choose any that tell people apart, such as email."
    chosen = st.multiselect(OPTIONS[flag], offered, placeholder="(none)", help=help_, **kept(f"{key}-{flag}"))
    return {flag.replace("-", "_"): chosen}


def _ingredients(preview: Preview, header: str, separator: str | None) -> None:
    try:
        found = preview_ingredients(preview, header, separator)
    except PalateError as error:
        raise PalateError(worded(str(error))) from error
    for typed, names in found.head(SHOWN_RECIPES).itertuples(index=False):
        shown = typed if len(typed) <= 160 else f"{typed[:160]}…"
        note(f"“{shown}” is read as: {' · '.join(names) or 'no ingredients'}")


def _or_none(name: str) -> str:
    return name or "(none)"
