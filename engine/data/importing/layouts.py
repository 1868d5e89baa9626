"""Which file of a source holds what: in a publisher's format, or else by its name or headers."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path

import pandas as pd

from engine.data.dataset import Split
from engine.data.importing import public
from engine.data.importing.cells import SPLITS
from engine.data.importing.columns import ROLES, role_of
from engine.data.importing.files import File, kind, stem
from engine.data.importing.options import ImportOptions
from engine.data.importing.public import Part
from engine.data.importing.tables import EmptyTableError, TableFile, read_table
from engine.data.importing.typed import sheets
from engine.errors import PalateError

OWN = "Palate's own"
RECBOLE = {".item": "recipes", ".user": "users"}
PERIOD = r"\d+|q|(jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec)(r?uary|ch|il|e|y|ust|ember|ober)?"


@dataclass(frozen=True)
class Layout:
    label: str
    parts: list[Part]
    unread: list[str] = field(default_factory=list)


def recognise(files: list[File], options: ImportOptions) -> Layout:
    """Raises PalateError if a role is in doubt, or a table that might fill one cannot be read."""
    for label, parts_of in public.FORMATS.items():
        if not options.tables and (parts := parts_of(files)):
            return Layout(label, parts)
    tables = tables_in(files)
    parts = [
        Part(role, table) for role, name in options.tables.items() if name for table in _find(tables, name)
    ]
    if "interactions" not in options.tables and not parts and _are_one_table(tables, options):
        parts = [
            Part("interactions", table, _split_by_name(table) if tables[1:] else None) for table in tables
        ]
    # Each way of telling fills the roles that the surer ways before it left open.
    for guess in (_by_name, _by_split, _by_headers):
        if vacant := ROLES.keys() - options.tables.keys() - {part.role for part in parts}:
            guesses = (guess(table, options) for table in _unread(tables, parts))
            parts += [part for part in guesses if part and part.role in vacant]
    if "interactions" not in options.tables:
        series = {_series(part.table) for part in parts if part.role == "interactions"}
        later = (_by_headers(table, options) for table in _unread(tables, parts) if _series(table) in series)
        parts += [part for part in later if part and part.role == "interactions"]
    for role in ROLES:
        rivals = [part for part in parts if part.role == role]
        monthly = role == "interactions" and len({_series(part.table) for part in rivals}) == 1
        if len({part.split for part in rivals}) < len(rivals) and not (monthly or role in options.tables):
            names = " and ".join(part.table.name for part in rivals)
            raise PalateError(f"{names} could each hold the {role}. Choose one with --table {role}=FILE.")
    if all(part.role != "interactions" for part in parts):
        raise PalateError(
            f"Found no table of who chose what among {_listed(tables)}. It needs a row for each order or "
            "rating, with a diner and a recipe. Choose one with --table interactions=FILE."
        )
    chosen = [part.table for part in parts if part.role == "interactions"]
    parts = [part for part in parts if part.role == "interactions" or part.table not in chosen]
    parts.sort(key=lambda part: (list(ROLES).index(part.role), part.split or 0))
    return Layout(OWN, parts, [table.name for table in _unread(tables, parts)])


def frames_layout(frames: Mapping[str, pd.DataFrame]) -> Layout:
    if "interactions" not in frames or frames.keys() - ROLES:
        raise PalateError(
            f"The data frames are called {', '.join(map(repr, frames)) or 'nothing'}. "
            "Give 'interactions' and, if you have them, 'recipes' and 'users'."
        )
    given = {role: frame for role, frame in frames.items() if frame is not None or role == "interactions"}
    return Layout(OWN, [Part(role, frame_table(role, frame)) for role, frame in given.items()])


def frame_table(role: str, frame: pd.DataFrame) -> TableFile:
    if not isinstance(frame, pd.DataFrame):
        raise PalateError(f"The {role} are a {type(frame).__name__}. Give a pandas DataFrame.")
    return TableFile(Path(f"the {role} frame"), frame=frame)


def tables_in(files: list[File]) -> list[TableFile]:
    """Each file, or each sheet of a workbook that has several."""
    found = []
    for file in files:
        names = sheets(file) if kind(file) == ".xlsx" else []
        found += [TableFile(file, name) for name in names] if len(names) > 1 else [TableFile(file)]
    return found


def role_by_name(table: TableFile) -> str | None:
    spellings = {_title(table), _title(table) + "s"}
    named = (role for role, names in ROLES.items() if spellings & {*names})
    return RECBOLE.get(kind(table.file)) or next(named, None)


def _find(tables: list[TableFile], name: str) -> list[TableFile]:
    exact = [table for table in tables if name in (table.name, table.sheet)]
    if found := exact[:1] or [table for table in tables if fnmatchcase(table.name, name)]:
        return found
    raise PalateError(f"There is no table called {name!r}. Choose from {_listed(tables)}.")


def _unread(tables: list[TableFile], parts: list[Part]) -> list[TableFile]:
    return [table for table in tables if all(table is not part.table for part in parts)]


def _listed(tables: list[TableFile]) -> str:
    return "; ".join(table.name for table in tables[:8])


def _title(table: TableFile) -> str:
    return (table.sheet or stem(table.file)).strip().lower()


def _words(table: TableFile) -> list[str]:
    return re.findall(r"\d+|[^\W\d_]+", _title(table))


def _series(table: TableFile) -> tuple[str, ...]:
    """The same for `orders-2024-01.csv` and `Orders Feb 2024.csv`."""
    return tuple(word for word in _words(table) if not re.fullmatch(PERIOD, word))


def _are_one_table(tables: list[TableFile], options: ImportOptions) -> bool:
    """A lone table, or one for each month, holds the interactions whatever its headers are."""
    if len({_series(table) for table in tables}) > 1 or any(role_by_name(t) == "recipes" for t in tables):
        return False
    if len(tables) == 1:
        return True
    try:
        return len({tuple(read_table(table, options, limit=0).headers) for table in tables}) == 1
    except EmptyTableError:
        return False


def _split_by_name(table: TableFile) -> Split | None:
    """Such as `train.csv` or `yelp.test.rating`."""
    return next((SPLITS[word] for word in _words(table) if word in SPLITS), None)


def _by_name(table: TableFile, options: ImportOptions) -> Part | None:
    role = role_by_name(table)
    return Part(role, table) if role else None


def _by_split(table: TableFile, options: ImportOptions) -> Part | None:
    split = _split_by_name(table)
    found = None if split is None else _by_headers(table, options)
    return Part("interactions", table, split) if found and found.role == "interactions" else None


def _by_headers(table: TableFile, options: ImportOptions) -> Part | None:
    try:
        found = read_table(table, options, limit=0)
    except PalateError as error:
        if table.sheet is not None and isinstance(error, EmptyTableError):
            return None  # Workbooks come with blank sheets.
        raise PalateError(f"{error} If it is not to be imported, take it out.") from error
    chosen = {header: name.rpartition(".")[2] for name, header in options.columns.items()}
    role = role_of([chosen.get(header, header) for header in found.headers])
    return Part(role, table) if role else None
