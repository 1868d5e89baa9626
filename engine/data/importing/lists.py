"""Another recommender's lists: a user, an item, and a rank or a score in each row."""

from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd

from engine.data.importing import cells
from engine.data.importing.cells import Column
from engine.data.importing.columns import match
from engine.data.importing.files import open_source
from engine.data.importing.layouts import frame_table, tables_in
from engine.data.importing.options import ImportOptions
from engine.data.importing.tables import TableFile, read_table
from engine.errors import PalateError
from engine.paths import typed_path


def read_lists(source: str | Path | pd.DataFrame, options: ImportOptions | None = None) -> pd.DataFrame:
    """The rows as they come: `user_id` and `item_id` as categories of text, and `rank`, `score` or both.

    source: a data frame, or the path of one table in any form that an import reads.
    options: of these, `columns`, `header_rows`, `encoding` and `decimal` apply.

    Raises PalateError if a column is missing, or a row has no id or no number to order it by.
    """
    options = options or ImportOptions()
    table = read_table(_only_table(source), options)
    if table.header_row == 0:  # A third column could be a rank or a score, which run in opposite ways.
        table.headers[2:] = [f"column {at + 1}" for at in range(2, len(table.headers))]
    positions = match(table.name, table.headers, "lists", options.columns_of("lists"))
    if table.cells.empty:
        raise PalateError(f"{table.name} has no rows. Add one for each recipe in each diner's list.")
    lists = pd.DataFrame(index=table.cells.index)
    for name, at in positions.items():
        column = table.column(at)
        if name.endswith("_id"):
            lists[name] = column.by_value(lambda distinct: cells.ids(distinct).astype("category"))
        elif (column.text != "").any():
            lists[name] = _numbers(column, options.decimal, table.typed)
    order = next((name for name in ("rank", "score") if name in lists), None)
    if order is None:
        raise PalateError(
            f"{table.name} has neither a rank nor a score among {', '.join(map(repr, table.headers[:20]))}. "
            "Name one with --column rank=HEADER (1 is best) or --column score=HEADER (highest is best)."
        )
    table.column(positions[order]).refuse(lists[order].isna(), "is blank. Fill it in, or delete the row.")
    return lists.reset_index(drop=True)


def _only_table(source: str | Path | pd.DataFrame) -> TableFile:
    if not isinstance(source, str | PathLike):
        return frame_table("lists", source)
    first, *others = tables_in(open_source(typed_path(Path(source)))[1])
    if others:
        raise PalateError(
            f"{source} holds several tables, such as {first.name}. Give the lists by themselves."
        )
    return first


def _numbers(column: Column, decimal: str | None, typed: bool) -> pd.Series:
    """Programs write plain numbers, `-inf` among them, and Arrow reads those many times faster."""
    try:
        if decimal != "comma":
            return column.text.astype("float64[pyarrow]").astype(np.float64)
    except ValueError:
        pass
    return cells.amounts(column, column.filled, decimal, typed)
