"""Which file of a source holds what: in a publisher's format, or else by its name or headers."""

import re
from dataclasses import dataclass, field

from engine.data.dataset import Split
from engine.data.importing import public
from engine.data.importing.cells import SPLITS
from engine.data.importing.columns import role_of
from engine.data.importing.files import File, kind, stem
from engine.data.importing.options import ImportOptions
from engine.data.importing.public import Part
from engine.data.importing.tables import TableFile, read_table, sheets
from engine.errors import PalateError

NAMES = {
    "interactions": ("interactions", "ratings", "reviews", "orders"),
    "recipes": ("recipes", "items", "dishes", "movies"),
    "users": ("users", "diners", "customers"),
}


@dataclass(frozen=True)
class Layout:
    label: str
    parts: list[Part]
    unread: list[str] = field(default_factory=list)


def recognise(files: list[File], options: ImportOptions) -> Layout:
    for label, parts_of in public.FORMATS.items():
        if parts := parts_of(files):
            return Layout(label, parts)
    tables = [table for file in files for table in _tables(file)]
    if len(tables) == 1:
        if _role_by_name(tables[0]) == "recipes":
            raise _no_interactions(tables)
        return Layout("Palate's own", [Part("interactions", tables[0])])
    named = [Part(role, table) for table in tables if (role := _role_by_name(table))]
    split = [Part("interactions", table, at) for table in tables if (at := _split_by_name(table)) is not None]
    parts = named if any(part.role == "interactions" for part in named) else named + split
    if missing := NAMES.keys() - {part.role for part in parts}:
        rest = [table for table in tables if all(table is not part.table for part in parts)]
        roles = [(_role_by_headers(table, options), table) for table in rest]
        parts = parts + [Part(role, table) for role, table in roles if role in missing and role]
    for role in NAMES:
        rivals = [part for part in parts if part.role == role]
        if len({part.split for part in rivals}) < len(rivals):
            names = " and ".join(part.table.name for part in rivals)
            raise PalateError(f"{names} could each hold the {role}. Keep one, and call it {role}.")
    if all(part.role != "interactions" for part in parts):
        raise _no_interactions(tables)
    unread = [table.name for table in tables if all(table is not part.table for part in parts)]
    return Layout("Palate's own", parts, unread)


def _tables(file: File) -> list[TableFile]:
    names = sheets(file) if kind(file) == ".xlsx" else []
    return [TableFile(file, name) for name in names] if len(names) > 1 else [TableFile(file)]


def _title(table: TableFile) -> str:
    return (table.sheet or stem(table.file)).strip().lower()


def _role_by_name(table: TableFile) -> str | None:
    return next(
        (role for role, names in NAMES.items() if {_title(table), _title(table) + "s"} & {*names}), None
    )


def _split_by_name(table: TableFile) -> Split | None:
    """Such as `train.csv` or `yelp.test.rating`."""
    return next((SPLITS[word] for word in re.split(r"[\W_]+", _title(table)) if word in SPLITS), None)


def _role_by_headers(table: TableFile, options: ImportOptions) -> str | None:
    try:
        found = read_table(table, options, limit=0)
    except PalateError:
        return None  # It is listed as not read.
    chosen = {header: name.rpartition(".")[2] for name, header in options.columns.items()}
    return role_of([chosen.get(header, header) for header in found.headers])


def _no_interactions(tables: list[TableFile]) -> PalateError:
    return PalateError(
        f"Found no table of who chose what in {', '.join(table.name for table in tables[:8])}. "
        "Import a folder with an interactions.csv that has the columns user_id and recipe_id."
    )
