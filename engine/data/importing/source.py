"""Reading a whole source, or enough of it to show what would be read."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from engine.data.build import build_dataset
from engine.data.dataset import Dataset
from engine.data.importing import cells
from engine.data.importing.cells import Column
from engine.data.importing.columns import FIELDS, candidates, match
from engine.data.importing.dates import dates
from engine.data.importing.files import File, open_source
from engine.data.importing.ingredients import ingredients
from engine.data.importing.layouts import recognise
from engine.data.importing.options import ImportOptions
from engine.data.importing.pictures import listed_photos, photos_by_id
from engine.data.importing.public import Part
from engine.data.importing.tables import Table, read_table
from engine.errors import PalateError
from engine.progress import Progress, Report, silent

PREVIEW_ROWS = 8


@dataclass(frozen=True, eq=False)
class Source:
    """`notes` says what was kept, merged and dropped. `photos` maps items to unopened files."""

    data: Dataset
    notes: list[str]
    photos: dict[int, File]


@dataclass(frozen=True, eq=False)
class Preview:
    """A table's first rows as typed, and the header that each of its fields would be read from, or ""."""

    format: str
    role: str
    name: str
    rows: pd.DataFrame
    columns: dict[str, str]


def read_source(path: str | Path, options: ImportOptions | None = None, report: Report = silent) -> Source:
    """Read a folder, a zip or a file."""
    options = options or ImportOptions()
    root, files = open_source(Path(path).expanduser())
    layout = recognise(files, options)
    notes = [f"Read {', '.join(part.table.name for part in layout.parts)} in {layout.label} format."]
    if layout.unread:
        notes.append(f"Not read: {', '.join(layout.unread)}.")
    found: dict[str, list[pd.DataFrame]] = {role: [] for role in FIELDS}
    for done, part in enumerate(layout.parts):
        report(Progress("Reading the tables", done, len(layout.parts) + 1))
        table = _table(part, options)
        found[part.role].append(_parse(root, part, table, options))
        notes += table.notes
    report(Progress("Reading the tables", len(layout.parts), len(layout.parts) + 1))
    interactions, recipes, users = (
        pd.concat(frames, ignore_index=True) if frames else None for frames in found.values()
    )
    data, changes = build_dataset(interactions, recipes, users, options)
    photos = {}
    if recipes is not None and "image" in recipes:
        files_by_item = recipes.set_index("item_id")["image"].reindex(data.items["item_id"])
        photos = files_by_item.reset_index(drop=True).dropna().to_dict()
    return Source(data, notes + changes, photos)


def preview_source(path: str | Path, options: ImportOptions | None = None) -> list[Preview]:
    options = options or ImportOptions()
    layout = recognise(open_source(Path(path).expanduser())[1], options)
    previews = []
    for part in layout.parts:
        table = _table(part, options, PREVIEW_ROWS)
        fits = {name: candidates(table.headers, part.role, name) for name in FIELDS[part.role]}
        columns = {name: table.headers[at[0]] if len(at) == 1 else "" for name, at in fits.items()}
        rows = table.cells.set_axis(table.headers, axis=1)
        rows = rows.loc[:, ~rows.columns.duplicated() & (rows.columns != "")]
        previews.append(Preview(layout.label, part.role, table.name, rows, columns))
    return previews


def _table(part: Part, options: ImportOptions, limit: int | None = None) -> Table:
    table = read_table(part.table, options, limit)
    if part.adjust:
        part.adjust(table)
    return table


def _parse(root: File, part: Part, table: Table, options: ImportOptions) -> pd.DataFrame:
    """The table as `build_dataset` takes it. What there is to say of it is added to its notes."""
    positions = match(table.name, table.headers, part.role, options.columns_of(part.role))
    if table.cells.empty and part.role == "interactions" and part.split is None:
        raise PalateError(f"{table.name} has a header and no rows. Add a row for each choice or rating.")
    columns = {name: Column(table.name, table.headers[at], table.cells[at]) for name, at in positions.items()}
    frame = pd.DataFrame(
        {name: _values(root, name, column, table, options) for name, column in columns.items()},
        table.cells.index,
    )
    others = {
        at: header for at, header in enumerate(table.headers) if header and at not in positions.values()
    }
    if part.role == "users":
        if twice := [header for header, count in Counter([*others.values(), "user_id"]).items() if count > 1]:
            raise PalateError(f"{table.name} has two columns called {twice[0]!r}. Rename one.")
        for at, header in others.items():
            values = cells.text(Column(table.name, header, table.cells[at]))
            frame[header] = values.mask(values == "")
    elif others:
        table.notes.append(f"Columns of {table.name} that are not used: {', '.join(others.values())}.")
    if part.split is not None and "split" not in frame:
        frame["split"] = part.split.value
    if part.photo_folders:
        frame["image"] = photos_by_id(root, part.photo_folders, frame["item_id"])
    if part.role == "interactions":
        return frame
    return _described_once(frame, columns["user_id" if part.role == "users" else "item_id"], table)


def _values(root: File, name: str, column: Column, table: Table, options: ImportOptions) -> pd.Series:
    notes: list[str] = []
    match name:
        case "user_id" | "item_id":
            values = cells.ids(column)
        case "rating":
            values = cells.ratings(column)
        case "date":
            values = dates(column, options.date_order)
        case "split":
            values = cells.splits(column)
        case "calories":
            values = cells.calories(column, options.decimal, table.typed)
        case "calories_estimated":
            values = cells.flags(column)
        case "ingredients":
            values, notes = ingredients(column, options.ingredient_separator)
        case "image":
            values, notes = listed_photos(root, column)
        case _:
            values = cells.text(column).str.replace(r"\s*[\r\n]\s*", " ", regex=True).mask(column.text == "")
    table.notes += notes
    return values


def _described_once(frame: pd.DataFrame, ids: Column, table: Table) -> pd.DataFrame:
    key = frame.iloc[:, 0]
    repeated = frame[key.duplicated(keep=False)]
    copies = repeated.map(str).duplicated()
    ids.refuse(
        key[repeated.index].duplicated() & ~copies,
        "is in an earlier row too, with other details. Keep one of them.",
    )
    if copies.any():
        table.notes.append(f"Merged identical rows of {table.name}: {copies.sum():,}.")
    return frame[~key.duplicated()]
