"""What a user can say about their files, beyond what the files say themselves."""

from dataclasses import dataclass, field
from typing import Any, Literal, get_args

import chardet

from engine.data.importing.columns import FIELDS
from engine.data.options import BuildOptions
from engine.errors import PalateError

Decimal = Literal["point", "comma"]
DateOrder = Literal["day-first", "month-first", "year-first"]


@dataclass(frozen=True)
class ImportOptions(BuildOptions):
    """Each of these is worked out from the files when it is left unset.

    tables: the file or sheet for a role, as {"recipes": "menu.csv"}; "" leaves it out.
    columns: a header for a field, as {"rating": "Sterne"} or {"recipes.item_id": "SKU"}; "" leaves it out.
    """

    tables: dict[str, str] = field(default_factory=dict)
    columns: dict[str, str] = field(default_factory=dict)
    encoding: str | None = None
    decimal: Decimal | None = None
    date_order: DateOrder | None = None
    ingredient_separator: str | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        names = dict.fromkeys(name for fields in FIELDS.values() for name in fields)
        known = {*names, *(f"{role}.{name}" for role, fields in FIELDS.items() for name in fields)}
        if unknown := sorted(set(self.columns) - known):
            raise PalateError(f"--column does not know {unknown[0]!r}. Choose from {', '.join(names)}.")
        if unknown := sorted(self.tables.keys() - FIELDS):
            raise PalateError(f"--table does not know {unknown[0]!r}. Choose from {', '.join(FIELDS)}.")
        for flag, value, kind in (
            ("decimal", self.decimal, Decimal),
            ("date-order", self.date_order, DateOrder),
        ):
            if value is not None and value not in get_args(kind):
                raise PalateError(f"--{flag} cannot be {value!r}. Choose from {', '.join(get_args(kind))}.")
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

    def columns_of(self, role: str) -> dict[str, str]:
        chosen = {name: self.columns.get(f"{role}.{name}", self.columns.get(name)) for name in FIELDS[role]}
        return {name: header for name, header in chosen.items() if header is not None}
