"""A file of the dishes on today's menu."""

from pathlib import Path

import pandas as pd

from engine.data.dataset import Dataset
from engine.data.importing import cells
from engine.data.importing.columns import candidates
from engine.data.importing.options import ImportOptions
from engine.data.importing.tables import TableFile, read_table
from engine.errors import PalateError
from engine.paths import typed_path


def read_menu(path: str | Path, data: Dataset) -> tuple[str, ...]:
    """The dishes' ids, from a table with a column of ids or of names, or from a bare list of either.

    An entry that is no dish of `data` comes back as typed. Raises PalateError if none is, or if the file
    cannot be read.
    """
    file = typed_path(path)
    if not file.is_file():
        raise PalateError(f"There is no file at {file}. Name a table or list of the dishes on the menu.")
    head = read_table(TableFile(file), ImportOptions(), limit=0)
    headers = [] if head.header_row == 0 else head.headers  # Headers given by position suit interactions.
    columns = [at for field in ("item_id", "name") for at in candidates(headers, "recipes", field)]
    # In a bare list, a line is one dish, whatever spaces and commas it has.
    source = TableFile(file) if columns else TableFile(file, headers=("dish",), delimiter="\t")
    table = read_table(source, ImportOptions())
    ids_by_name = data.items.groupby(_plain(data.items["name"]))["item_id"].agg(list)
    for at in columns or [0]:
        typed = table.cells[at].str.strip('"')
        entries = cells.ids(cells.Column(table.name, table.headers[at], typed[typed != ""]))
        named = _plain(entries).map(ids_by_name).astype(object)
        dishes = named.where(named.notna() & ~entries.isin(data.items["item_id"]), entries).explode()
        if dishes.isin(data.items["item_id"]).any():
            return tuple(dishes.unique())
    raise PalateError(
        f"{table.name} names no dish of this data set. List ids such as {data.items['item_id'].iloc[0]!r}, "
        "or names, one to a line or under the header item_id or name."
    )


def _plain(names: pd.Series) -> pd.Series:
    return names.str.casefold().str.replace("’", "'").str.replace(r"\s+", " ", regex=True)
