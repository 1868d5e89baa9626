"""Enough of a source to show what would be read from it, and to let someone correct that."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from engine.data.importing.cells import Column
from engine.data.importing.columns import ROLES, fits
from engine.data.importing.files import open_source
from engine.data.importing.ingredients import ingredients
from engine.data.importing.layouts import recognise, tables_in
from engine.data.importing.options import ImportOptions
from engine.data.importing.shared import shared_fields, shared_roles
from engine.data.importing.source import table_of
from engine.data.importing.tables import Table
from engine.paths import typed_path

PREVIEW_ROWS = 6


@dataclass(frozen=True, eq=False)
class Preview:
    """The first rows, as typed, of the table that a role would be read from.

    names: its tables. The rows are the first one's.
    columns: the header that each field would be read from, or "".
    header_row: its number, 0 where there is none, and None where the format leaves no choice.
    shared: the role has no table of its own, so its fields can come from the interactions.
    """

    format: str
    role: str
    names: list[str]
    rows: pd.DataFrame
    columns: dict[str, str]
    header_row: int | None
    shared: bool
    ingredient_separator: str | None


def table_names(path: str | Path) -> list[str]:
    """What `ImportOptions.tables` can choose from. Raises PalateError if the path holds no table."""
    return [table.name for table in tables_in(open_source(typed_path(path))[1])]


def preview_source(path: str | Path, options: ImportOptions | None = None) -> list[Preview]:
    """A Preview for each role. Raises PalateError if the tables cannot be read or told apart."""
    options = options or ImportOptions()
    layout = recognise(open_source(typed_path(path))[1], options)
    previews = []
    tables: dict[str, Table] = {}
    for role in ROLES:
        shared = role in shared_roles(layout, options)
        parts = [p for p in layout.parts if p.role == ("interactions" if shared else role)]
        if not parts:
            continue
        table = tables[role] = tables["interactions"] if shared else table_of(parts[0], options, PREVIEW_ROWS)
        if shared:
            columns = dict(list(shared_fields(table.headers, role, options).items())[1:])
        else:
            found = fits(table.headers, role, options.columns_of(role))
            columns = {name: table.headers[at[0]] if len(at) == 1 else "" for name, at in found.items()}
        names, separator = [part.table.name for part in parts], parts[0].ingredient_separator
        previews.append(
            Preview(layout.label, role, names, _rows(table), columns, table.header_row, shared, separator)
        )
    return previews


def preview_ingredients(preview: Preview, header: str, separator: str | None = None) -> pd.DataFrame:
    """The first rows of a column of ingredients: each cell `as_typed`, and the `names` that it would give.

    Raises PalateError if they cannot be read as ingredients.
    """
    column = Column(preview.names[0], header, preview.rows[header].drop_duplicates())
    names = ingredients(column, separator or preview.ingredient_separator)[0]["ingredients"].dropna()
    return pd.DataFrame({"as_typed": column.text[names.index], "names": names})


def _rows(table: Table) -> pd.DataFrame:
    rows = table.cells.set_axis(table.headers, axis=1)
    return rows.loc[:, ~rows.columns.duplicated() & (rows.columns != "")]
