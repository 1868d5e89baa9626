"""Reading a whole source: a folder, a zip, a file or data frames."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from engine.data.build import build_dataset
from engine.data.dataset import ITEM_COLUMNS, Dataset
from engine.data.importing.columns import ROLES, called
from engine.data.importing.files import (
    FORMS,
    OTHER_WORKBOOKS,
    File,
    kind,
    open_source,
    other_tables,
)
from engine.data.importing.layouts import Layout, frames_layout, recognise, role_by_name
from engine.data.importing.options import ImportOptions
from engine.data.importing.orders import guests_note
from engine.data.importing.parsing import parse
from engine.data.importing.public import Part
from engine.data.importing.shared import shared_fields, shared_roles
from engine.data.importing.tables import Table, TableFile, read_table
from engine.data.personal import tells_apart
from engine.errors import PalateError
from engine.paths import typed_path
from engine.progress import Progress, Report, silent

Importable: TypeAlias = str | Path | pd.DataFrame | Mapping[str, pd.DataFrame]


@dataclass(frozen=True, eq=False)
class Source:
    """`notes` says what was kept, merged and dropped. `photos` maps items to unopened files."""

    data: Dataset
    notes: list[str]
    photos: dict[int, File]


def read_source(source: Importable, options: ImportOptions | None = None, report: Report = silent) -> Source:
    """Read a source into a Dataset, without storing it.

    source: the path of a folder, a zip or a file; a data frame of interactions; or data frames by role, as
        {"interactions": ..., "recipes": ..., "users": ...}. Their photos' paths start in the working folder.

    Raises PalateError, with the table, row and cause, for whatever cannot be read or could mean two things.
    """
    options = options or ImportOptions()
    root, layout, notes = _open(source, options)
    found: dict[str, list[pd.DataFrame]] = {role: [] for role in ROLES}
    unused: dict[str, list[str]] = {}
    guests: set[str] = set()
    for part, table in _tables(layout, options, report):
        frame, others = parse(root, part, table, options)
        found[part.role].append(frame)
        unused[table.name] = [header for header in unused.get(table.name, others) if header in others]
        notes += table.notes
        guests |= table.guests
    notes += [
        f"Columns of {name} that are not used: {', '.join(rest)}." for name, rest in unused.items() if rest
    ]
    for header in options.leave_out:
        if not any(called(rest, header) for rest in unused.values()):
            raise PalateError(f"--leave-out found no column {header!r}, other than one that holds a field.")
    interactions = _interactions(found["interactions"], layout, guests, notes)
    recipes, users = (
        _described(found[role], key) for role, key in (("recipes", "item_id"), ("users", "user_id"))
    )
    if users is not None:
        users = users[~users["user_id"].isin(guests)]
    if options.group_by and "users" not in shared_roles(layout, options):
        raise PalateError(
            "--group-by is for a source without a table of users. Add the column to that table."
        )
    report(Progress("Splitting the rows", 0, 0))
    data, changes = build_dataset(interactions, recipes, users, options)
    photos = {}
    if recipes is not None and "image" in recipes:
        files_by_item = recipes.set_index("item_id")["image"].reindex(data.items["item_id"])
        photos = files_by_item.reset_index(drop=True).dropna().to_dict()
    return Source(data, [*dict.fromkeys(notes), *changes, *_further_columns(data)], photos)


def table_of(part: Part, options: ImportOptions, limit: int | None = None) -> Table:
    """In Palate's own columns, whatever the publisher's are."""
    table = read_table(part.table, options, limit)
    if part.adjust:
        part.adjust(table)
    return table


def _open(source: Importable, options: ImportOptions) -> tuple[File, Layout, list[str]]:
    """The folder that photos are in, the tables, and notes on what is read and what is not."""
    if isinstance(source, pd.DataFrame | Mapping):
        frames = {"interactions": source} if isinstance(source, pd.DataFrame) else source
        return Path.cwd(), frames_layout(frames), []
    if not isinstance(source, str | PathLike):
        raise PalateError(f"A {type(source).__name__} cannot be imported. Give a path or a pandas DataFrame.")
    root, files = open_source(path := typed_path(Path(source)))
    layout = recognise(files, options)
    notes = [f"Read {', '.join(part.table.name for part in layout.parts)} in {layout.label} format."]
    if layout.unread:
        notes.append(f"Not read: {', '.join(layout.unread)}.")
    if files != [path] and (others := other_tables(root)):
        for file in others:
            role = role_by_name(TableFile(file)) or ("recipes" if kind(file) in OTHER_WORKBOOKS else None)
            if role in shared_roles(layout, options):
                raise PalateError(
                    f"{file.name} may hold the {role}, and Palate does not read {kind(file)} files. "
                    f"Save it as {FORMS}, or go without: --table {role}="
                )
        notes.append(f"Not read: {', '.join(file.name for file in others[:8])}. Tables must be {FORMS}.")
    if len(files) == 1 and files[0].name != "recipes.csv" and (root / "recipes.csv").is_file():
        notes.append("The recipes.csv beside it was not read. Import the whole folder to include it.")
    return root, layout, notes


def _tables(layout: Layout, options: ImportOptions, report: Report) -> Iterator[tuple[Part, Table]]:
    """Each part with its table, read one at a time."""
    for done, part in enumerate(layout.parts):
        report(Progress("Reading the tables", done, len(layout.parts)))
        table = table_of(part, options)
        yield part, table
        for role in shared_roles(layout, options) if part.role == "interactions" else []:
            fields = shared_fields(table.headers, role, options)
            if "image" not in options.columns_of(role):
                fields.pop("image", None)  # By itself it may be a reviewer's photo.
            key, *details = fields.values()
            if {*details} - {"", key} or (role == "users" and options.group_by):
                yield replace(part, role=role, split=None, shared=True), table


def _interactions(
    frames: list[pd.DataFrame], layout: Layout, guests: set[str], notes: list[str]
) -> pd.DataFrame:
    """All files' rows. An id that stands for guests in one month's file does so in the others too."""
    rows = pd.concat(frames, ignore_index=True)
    if (guest := rows["user_id"].isin(guests)).any():
        notes.append(guests_note(rows["user_id"][guest], "the other files"))
        rows = rows[~guest].reset_index(drop=True)
    names = ", ".join(part.table.name for part in layout.parts if part.role == "interactions")
    if rows.empty:
        dropped = "".join(f"{note} " for note in notes if note.startswith("Dropped"))
        raise PalateError(f"{dropped}{names} has no rows to import. Add a row for each choice or rating.")
    if "split" in rows and rows["split"].isna().any():
        raise PalateError(f"Only some of {names} say which split a row is in. Say it in all, or in none.")
    return rows


def _described(frames: list[pd.DataFrame], key: str) -> pd.DataFrame | None:
    """Of several files that describe one recipe or user, the last that says anything on a column wins."""
    if len(frames) > 1:
        return pd.concat(frames).groupby(key, as_index=False).last()
    return frames[0] if frames else None


def _further_columns(data: Dataset) -> list[str]:
    further = data.items.drop(columns=list(ITEM_COLUMNS), errors="ignore")
    about = [name for name in list(data.users)[1:] if name != "restrictions"]
    personal = [name for name in about if tells_apart(data.users[name])]
    kinds = {
        "Attributes of recipes": list(further.select_dtypes("number")),
        "Texts that can group recipes": list(further.select_dtypes(exclude="number")),
        "Columns that can group diners": [name for name in about if name not in personal],
        "Stored, but no grouping, since they tell diners apart (--leave-out drops one)": personal,
    }
    return [f"{title}: {', '.join(map(str, names))}." for title, names in kinds.items() if names]
