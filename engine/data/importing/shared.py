"""Recipes and users without a table of their own, whose details an export repeats in every row."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from engine.data.importing import cells
from engine.data.importing.columns import ROLES, called, fits, match, plain
from engine.data.importing.layouts import OWN, Layout
from engine.data.importing.options import ImportOptions
from engine.data.importing.orders import without_guests
from engine.data.importing.tables import Table
from engine.errors import PalateError


def shared_roles(layout: Layout, options: ImportOptions) -> list[str]:
    """The roles that have no table, and that the user has not left out."""
    filled = {part.role for part in layout.parts} | {
        role for role, name in options.tables.items() if not name
    }
    return [role for role in ROLES if role not in filled and layout.label == OWN]


def shared_fields(headers: Sequence[str], role: str, options: ImportOptions) -> dict[str, str]:
    """The header, or "", of each field of `role` within a table of interactions."""
    own = fits(headers, "interactions", options.columns_of("interactions"))
    key = "item_id" if role == "recipes" else "user_id"
    taken = {at for name, found in own.items() if name != key for at in found}
    free = ["" if at in taken else header for at, header in enumerate(headers)]
    found = fits(free, role, options.columns_of(role)) | {key: own[key]}
    named = {name: headers[at[0]] if at else "" for name, at in found.items()}
    return named | {name: header for name, header in options.columns_of(role).items() if name != key}


def one_row_each(table: Table, role: str, options: ImportOptions) -> tuple[Table, dict[str, int], list[int]]:
    """The interactions cut down to a row for each recipe or user, its fields, and its further columns."""
    own = match(table.name, table.headers, "interactions", options.columns_of("interactions"))
    positions = match(table.name, table.headers, role, shared_fields(table.headers, role, options))
    if role == "users":
        table = replace(table, cells=without_guests(replace(table, notes=[]), own, options))
    text = table.cells.mask(table.cells == "")
    key = table.column(next(iter(positions.values()))).by_value(cells.ids)

    if role == "users":
        if absent := [header for header in options.group_by if not called(table.headers, header)]:
            raise PalateError(f"{table.name} has no column {absent[0]!r} for --group-by.")
        others = [called(table.headers, header)[0] for header in options.group_by]
    else:
        # A bare `Name` may be the reviewer's, and a `Title` the review's.
        bare = "name" in positions and plain(table.headers[positions["name"]]) in ("name", "title")
        diner = table.cells[own["user_id"]]
        if bare and "name" not in options.columns_of(role):
            the_diners = len(positions) == 2 and not _varies(text[positions["name"]], diner)
            if the_diners or _varies(text[positions["name"]], key):
                del positions["name"]
        free = {at for at, header in enumerate(table.headers) if header} - {
            *own.values(),
            *positions.values(),
        }
        others = [at for at in sorted(free) if _describes_recipes(text[at], key, diner)]
    for name in ("calories", "ingredients", "restrictions"):  # Any choice among these could be a wrong one.
        if name in positions:
            stated = text[positions[name]].dropna()
            table.column(positions[name]).refuse(
                stated != stated.groupby(key).transform("first"),
                f"differs from an earlier row of the same {role[:-1]}. Make them agree.",
            )
    wanted = list(dict.fromkeys([*positions.values(), *others]))
    table.notes += [
        f"Where {table.headers[at]} differs between the rows of one {role[:-1]}, the last was taken."
        for at in wanted
        if _varies(text[at], key)
    ]
    last = (
        text[wanted]
        .groupby(key.to_numpy(), sort=False)
        .last()
        .fillna("")
        .set_axis(key.index[~key.duplicated()])
    )
    return replace(table, cells=last), positions, others


def _describes_recipes(values: pd.Series, recipe: pd.Series, diner: pd.Series) -> bool:
    """Whether a column is about the dish, and not about the diner (an address) or the order (a voucher)."""
    if recipe.is_unique or _varies(values, recipe) or not _varies(values, diner):
        return False
    stated = values.notna()
    return bool(stated[recipe.isin(recipe[stated])].mean() > 0.5)


def _varies(values: pd.Series, within: pd.Series) -> bool:
    return bool(values.groupby(within).nunique().gt(1).any())
