"""From a table of text to the typed columns that `build_dataset` takes."""

from collections import Counter
from dataclasses import replace

import pandas as pd

from engine.data.importing import cells
from engine.data.importing.cells import Column
from engine.data.importing.columns import match, plain
from engine.data.importing.dates import dates
from engine.data.importing.details import details
from engine.data.importing.files import File
from engine.data.importing.ingredients import ingredients
from engine.data.importing.options import ImportOptions
from engine.data.importing.orders import complete_lines, refuse_authors, without_guests
from engine.data.importing.pictures import listed_photos, photos_by_id
from engine.data.importing.public import Part
from engine.data.importing.shared import one_row_each
from engine.data.importing.tables import Table
from engine.errors import PalateError


def parse(root: File, part: Part, table: Table, options: ImportOptions) -> tuple[pd.DataFrame, list[str]]:
    """The columns, and the headers that were not used. The rest of the report goes in `table.notes`.

    A shared part takes the table as the interactions left it.
    """
    options = replace(options, ingredient_separator=options.ingredient_separator or part.ingredient_separator)
    if part.shared:
        table, positions, others = one_row_each(table, part.role, options)
    else:
        positions = match(table.name, table.headers, part.role, options.columns_of(part.role))
        others = [at for at, header in enumerate(table.headers) if header and at not in positions.values()]
    if part.role == "interactions":
        refuse_authors(table, positions)
        complete_lines(table, positions)
        table, others = replace(table, cells=without_guests(table, positions, options)), []
    elif part.role == "recipes" and (copies := table.cells.duplicated(list(positions.values()))).any():
        table = replace(table, cells=table.cells[~copies])
        table.notes.append(f"Kept the first of rows of {table.name} that repeat a recipe: {copies.sum():,}.")
    frame = pd.DataFrame(index=table.cells.index)
    for name, at in positions.items():
        values = _values(root, name, table.column(at), table, options)
        frame = frame.join(values if isinstance(values, pd.DataFrame) else values.rename(name))
    unwanted = {plain(header) for header in options.leave_out}
    others = [at for at in others if plain(table.headers[at]) not in unwanted]
    further = _groups(table, others) if part.role == "users" else details(table, others, options.decimal)
    frame = frame.assign(**{str(values.name): values for values in further.values()})
    if part.split is not None and "split" not in frame:
        frame["split"] = part.split.value
    if part.photo_folders:
        frame["image"] = photos_by_id(root, part.photo_folders, frame["item_id"])
        if frame["image"].isna().all():
            table.notes.append(f"Found no photos in {part.photo_folders[-1]}/ beside {table.name}.")
    if part.role != "interactions":
        frame = _described_once(frame, table.column(next(iter(positions.values()))), table)
    used = {*positions.values(), *further}
    return frame, [header for at, header in enumerate(table.headers) if header and at not in used]


def _values(
    root: File, name: str, column: Column, table: Table, options: ImportOptions
) -> pd.Series | pd.DataFrame:
    values: pd.Series | pd.DataFrame
    notes: list[str] = []
    if name in ("calories", "ingredients") and column.filled.empty:
        table.notes.append(f"The column {column.header} of {table.name} is empty.")
    match name:
        case "user_id" | "item_id":
            values = column.by_value(cells.ids)
        case "order_id":
            values = column.filled[column.filled != "0"]
        case "rating":
            values = column.by_value(cells.ratings)
        case "date":
            values = column.by_value(lambda distinct: dates(distinct, options.date_order))
        case "split":
            values = column.by_value(cells.splits)
        case "calories":
            values = cells.calories(column, options.decimal, table.typed)
        case "calories_estimated":
            values = cells.flags(column)
        case "ingredients":
            values, notes = ingredients(column, options.ingredient_separator)
        case "image":
            values, notes = listed_photos(root, column)
        case "restrictions":
            values = cells.text(column).mask(column.text == "")
        case _:
            values = cells.names(column)
    table.notes += notes
    return values


def _groups(table: Table, positions: list[int]) -> dict[int, pd.Series]:
    headers = Counter([*(table.headers[at] for at in positions), "user_id"])
    if twice := [header for header, count in headers.items() if count > 1]:
        raise PalateError(f"{table.name} has two columns called {twice[0]!r}. Rename one.")
    found = {}
    for at in positions:
        values, notes = cells.groups(table.column(at))
        found[at] = values.rename(table.headers[at])
        table.notes += notes
    return found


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
