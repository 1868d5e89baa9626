"""Reading a whole source, or enough of it to show what would be read."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from engine.data.build import build_dataset
from engine.data.dataset import Dataset
from engine.data.importing.columns import FIELDS, candidates
from engine.data.importing.files import FORMS, File, open_source, other_tables, typed_path
from engine.data.importing.layouts import recognise, tables_in
from engine.data.importing.options import ImportOptions
from engine.data.importing.parsing import parse
from engine.data.importing.public import Part
from engine.data.importing.tables import Table, read_table
from engine.progress import Progress, Report, silent

PREVIEW_ROWS = 6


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
    root, files = open_source(typed_path(path))
    layout = recognise(files, options)
    names = dict.fromkeys(part.table.name for part in layout.parts)
    notes = [f"Read {', '.join(names)} in {layout.label} format."]
    if layout.unread:
        notes.append(f"Not read: {', '.join(layout.unread)}.")
    if files != [typed_path(path)] and (others := other_tables(root)):
        notes.append(f"Not read: {', '.join(others[:8])}. Tables must be saved as {FORMS}.")
    if len(files) == 1 and files[0].name != "recipes.csv" and (root / "recipes.csv").is_file():
        notes.append("The recipes.csv beside it was not read. Import the whole folder to include it.")
    found: dict[str, list[pd.DataFrame]] = {role: [] for role in FIELDS}
    unused: dict[str, list[str]] = {}
    for done, part in enumerate(layout.parts):
        report(Progress("Reading the tables", done, len(layout.parts) + 1))
        table = _table(part, options)
        frame, others = parse(root, part, table, options)
        found[part.role].append(frame)
        unused[table.name] = [header for header in unused.get(table.name, others) if header in others]
        notes += [note for note in table.notes if note not in notes]
    notes += [
        f"Columns of {name} that are not used: {', '.join(rest)}." for name, rest in unused.items() if rest
    ]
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


def table_names(path: str | Path) -> list[str]:
    """What `ImportOptions.tables` can choose from."""
    return [table.name for table in tables_in(open_source(typed_path(path))[1])]


def preview_source(path: str | Path, options: ImportOptions | None = None) -> list[Preview]:
    options = options or ImportOptions()
    layout = recognise(open_source(typed_path(path))[1], options)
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
