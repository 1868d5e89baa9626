"""Which file of a source holds what: in a publisher's format, or else by its name or headers."""

import re
from dataclasses import dataclass, field

from engine.data.importing import public
from engine.data.importing.cells import SPLITS
from engine.data.importing.columns import has_recipe_details, role_of
from engine.data.importing.files import File, kind, stem
from engine.data.importing.options import ImportOptions
from engine.data.importing.public import Part
from engine.data.importing.tables import TableFile, read_table
from engine.data.importing.typed import sheets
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
        if not options.tables and (parts := parts_of(files)):
            return Layout(label, parts)
    tables = tables_in(files)
    parts = [Part(role, _find(tables, name)) for role, name in options.tables.items() if name]
    if len(tables) == 1 and not options.tables and _role_by_name(tables[0]) != "recipes":
        parts = [Part("interactions", tables[0])]
    # Each way of telling fills the roles that the surer ways before it left open.
    for guess in (_by_name, _by_split, _by_headers):
        if vacant := NAMES.keys() - options.tables.keys() - {part.role for part in parts}:
            guesses = (guess(table, options) for table in _unread(tables, parts))
            parts += [part for part in guesses if part and part.role in vacant]
    for role in NAMES:
        rivals = [part for part in parts if part.role == role]
        if len({part.split for part in rivals}) < len(rivals):
            names = " and ".join(part.table.name for part in rivals)
            raise PalateError(f"{names} could each hold the {role}. Choose one with --table {role}=FILE.")
    if all(part.role != "interactions" for part in parts):
        raise PalateError(
            f"Found no table of who chose what among {_listed(tables)}. Import a folder with an "
            "interactions.csv, or name the table with --table interactions=FILE."
        )
    if "recipes" not in options.tables and len(parts) == 1 and _describes_recipes(parts[0].table, options):
        parts.append(Part("recipes", parts[0].table))
    parts.sort(key=lambda part: (list(NAMES).index(part.role), part.split or 0))
    return Layout("Palate's own", parts, [table.name for table in _unread(tables, parts)])


def tables_in(files: list[File]) -> list[TableFile]:
    """Each file, or each sheet of a workbook that has several."""
    found = []
    for file in files:
        names = sheets(file) if kind(file) == ".xlsx" else []
        found += [TableFile(file, name) for name in names] if len(names) > 1 else [TableFile(file)]
    return found


def _find(tables: list[TableFile], name: str) -> TableFile:
    for table in tables:
        if name in (table.name, table.sheet):
            return table
    raise PalateError(f"There is no table called {name!r}. Choose from {_listed(tables)}.")


def _unread(tables: list[TableFile], parts: list[Part]) -> list[TableFile]:
    return [table for table in tables if all(table is not part.table for part in parts)]


def _listed(tables: list[TableFile]) -> str:
    return "; ".join(table.name for table in tables[:8])


def _title(table: TableFile) -> str:
    return (table.sheet or stem(table.file)).strip().lower()


def _role_by_name(table: TableFile) -> str | None:
    spellings = {_title(table), _title(table) + "s"}
    return next((role for role, names in NAMES.items() if spellings & {*names}), None)


def _describes_recipes(table: TableFile, options: ImportOptions) -> bool:
    """An export of orders often repeats each recipe's details in every row."""
    return has_recipe_details(read_table(table, options, limit=0).headers) or bool(
        {"calories", "ingredients"} & options.columns_of("recipes").keys()
    )


def _by_name(table: TableFile, options: ImportOptions) -> Part | None:
    role = _role_by_name(table)
    return Part(role, table) if role else None


def _by_split(table: TableFile, options: ImportOptions) -> Part | None:
    """Such as `train.csv` or `yelp.test.rating`."""
    words = re.split(r"[\W_]+", _title(table))
    split = next((SPLITS[word] for word in words if word in SPLITS), None)
    found = None if split is None else _by_headers(table, options)
    return Part("interactions", table, split) if found and found.role == "interactions" else None


def _by_headers(table: TableFile, options: ImportOptions) -> Part | None:
    try:
        found = read_table(table, options, limit=0)
    except PalateError:
        return None  # It is listed as not read.
    chosen = {header: name.rpartition(".")[2] for name, header in options.columns.items()}
    role = role_of([chosen.get(header, header) for header in found.headers])
    return Part(role, table) if role else None
