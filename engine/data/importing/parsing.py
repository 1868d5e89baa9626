"""From a table of text to the typed columns that `build_dataset` takes."""

from collections import Counter
from dataclasses import replace

import pandas as pd

from engine.data.importing import cells
from engine.data.importing.cells import Column
from engine.data.importing.columns import match
from engine.data.importing.dates import dates
from engine.data.importing.files import File
from engine.data.importing.ingredients import ingredients
from engine.data.importing.options import ImportOptions
from engine.data.importing.pictures import listed_photos, photos_by_id
from engine.data.importing.public import Part
from engine.data.importing.tables import Table
from engine.errors import PalateError


def parse(root: File, part: Part, table: Table, options: ImportOptions) -> tuple[pd.DataFrame, list[str]]:
    """The columns, and the headers that were not used. The rest of the report goes in `table.notes`."""
    options = replace(options, ingredient_separator=options.ingredient_separator or part.ingredient_separator)
    positions = match(table.name, table.headers, part.role, options.columns_of(part.role))
    if table.cells.empty and part.role == "interactions" and part.split is None:
        raise PalateError(f"{table.name} has a header and no rows. Add a row for each choice or rating.")
    if part.role == "recipes":  # Before parsing, since an export of orders repeats each recipe many times.
        copies = table.cells.duplicated(list(positions.values()))
        table.cells = table.cells[~copies]
        table.notes += [f"Merged rows of {table.name} that repeat a recipe: {copies.sum():,}."] * bool(
            copies.any()
        )
    columns = {name: Column(table.name, table.headers[at], table.cells[at]) for name, at in positions.items()}
    table.notes += [
        f"The column {column.header} of {table.name} is empty."
        for name, column in columns.items()
        if name in ("calories", "ingredients") and column.filled.empty
    ]
    frame = pd.DataFrame(index=table.cells.index)
    for name, column in columns.items():
        values = _values(root, name, column, table, options)
        frame = frame.join(values if isinstance(values, pd.DataFrame) else values.rename(name))
    others = {
        at: header for at, header in enumerate(table.headers) if header and at not in positions.values()
    }
    if part.role == "users":
        if twice := [header for header, count in Counter([*others.values(), "user_id"]).items() if count > 1]:
            raise PalateError(f"{table.name} has two columns called {twice[0]!r}. Rename one.")
        for at, header in others.items():
            frame[header], notes = cells.groups(Column(table.name, header, table.cells[at]))
            table.notes += notes
        others = {}
    if part.split is not None and "split" not in frame:
        frame["split"] = part.split.value
    if part.photo_folders:
        frame["image"] = photos_by_id(root, part.photo_folders, frame["item_id"])
        if frame["image"].isna().all():
            table.notes.append(f"Found no photos in {part.photo_folders[-1]}/ beside {table.name}.")
    if part.role != "interactions":
        frame = _described_once(frame, next(iter(columns.values())), table)
    return frame, list(others.values())


def _values(root: File, name: str, column: Column, table: Table, options: ImportOptions) -> pd.Series:
    notes: list[str] = []
    match name:
        case "user_id" | "item_id":
            values = cells.ids(column)
        case "order_id":
            values = column.filled.reindex(column.text.index)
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
            values = cells.names(column)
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
