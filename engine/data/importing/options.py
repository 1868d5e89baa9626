"""What a user can say about their files, beyond what the files say themselves."""

import inspect
from dataclasses import dataclass, field
from typing import Any, Literal

import chardet
from pydantic import TypeAdapter, ValidationError

from engine.data.importing.columns import FIELDS, ROLES
from engine.data.options import BuildOptions
from engine.errors import PalateError

Decimal = Literal["point", "comma"]
DateOrder = Literal["day-first", "month-first", "year-first"]


@dataclass(frozen=True)
class ImportOptions(BuildOptions):
    """Each of these is worked out from the files when it is left unset.

    tables: the file or sheet for a role, as {"recipes": "menu.csv"}; "" leaves it out.
    columns: a header for a field, as {"rating": "Sterne"} or {"recipes.item_id": "SKU"}; "" leaves it out.
    header_rows: the number of a table's header row, as {"menu.csv": 2}, or {"": 2} for all; 0 for none.
    leave_out: headers of further columns that are not to be stored, such as a diner's email address.
    group_by: headers in the interactions that describe the diner, where there is no table of users.
    guests: the user ids that stand for guests, whose rows are left out. [] takes every id for a diner.
    """

    tables: dict[str, str] = field(default_factory=dict)
    columns: dict[str, str] = field(default_factory=dict)
    encoding: str | None = None
    decimal: Decimal | None = None
    date_order: DateOrder | None = None
    ingredient_separator: str | None = None
    header_rows: dict[str, int] = field(default_factory=dict)
    leave_out: list[str] = field(default_factory=list)
    group_by: list[str] = field(default_factory=list)
    guests: list[str] | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        for name, hint in inspect.get_annotations(ImportOptions).items():
            try:
                TypeAdapter(hint).validate_python(getattr(self, name))
            except ValidationError as error:
                raise PalateError(
                    f"The option {name} cannot be {getattr(self, name)!r}. {error.errors()[0]['msg']}."
                ) from None
        if not all(isinstance(row, int) and row >= 0 for row in self.header_rows.values()):
            raise PalateError("--header-row takes a row's number, or 0 for a table without a header.")
        names = dict.fromkeys(name for fields in FIELDS.values() for name in fields)
        known = {*names, *(f"{role}.{name}" for role, fields in FIELDS.items() for name in fields)}
        if unknown := sorted(set(self.columns) - known):
            raise PalateError(f"--column does not know {unknown[0]!r}. Choose from {', '.join(names)}.")
        if unknown := sorted(self.tables.keys() - ROLES):
            raise PalateError(f"--table does not know {unknown[0]!r}. Choose from {', '.join(ROLES)}.")
        try:
            chardet.detect(b"", include_encodings=["utf-8", self.encoding or "utf-8"], no_match_encoding=None)
        except ValueError:
            raise PalateError(
                f"There is no encoding called {self.encoding!r}. Name one such as utf-8, cp1250 or shift_jis."
            ) from None

    @classmethod
    def of(cls, options: dict[str, Any]) -> "ImportOptions":
        known = cls.__dataclass_fields__
        if unknown := sorted(options.keys() - known):
            raise PalateError(f"An import has no option {unknown[0]!r}. Choose from {', '.join(known)}.")
        return cls(**options)

    def header_row_of(self, table: str) -> int | None:
        return self.header_rows.get(table, self.header_rows.get(""))

    def columns_of(self, role: str) -> dict[str, str]:
        chosen = {name: self.columns.get(f"{role}.{name}", self.columns.get(name)) for name in FIELDS[role]}
        return {name: header for name, header in chosen.items() if header is not None}
