"""A file or a data frame as a table of text. Nothing is interpreted, so `007` and `NA` arrive as typed."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, islice

import numpy as np
import pandas as pd
import pyarrow as pa

from engine.data.importing.cells import Column
from engine.data.importing.columns import KNOWN, RECBOLE_TYPE, plain
from engine.data.importing.delimited import TITLE_ROWS, open_text, require_within_limits, text_rows
from engine.data.importing.files import File, kind, require_columns
from engine.data.importing.headers import extent, find_header, positional_headers
from engine.data.importing.options import ImportOptions
from engine.data.importing.typed import frame_cells, parquet_cells, sheet_rows
from engine.errors import PalateError

FOOTER_ROWS = 5
TOTAL = r"(?i)(grand )?(totals?|sum|average|mean):?"
BATCH_CELLS = 500_000


class EmptyTableError(PalateError):
    """A file or sheet has nothing in it."""


@dataclass(frozen=True, eq=False)
class TableFile:
    """Where a table is, and whatever its publisher's format fixes. With `headers`, it has no header row.

    frame: the table itself, for which `file` is only a name.
    """

    file: File
    sheet: str | None = None
    headers: tuple[str, ...] = ()
    delimiter: str | None = None
    encoding: str | None = None
    frame: pd.DataFrame | None = None

    @property
    def name(self) -> str:
        return self.file.name + ("" if self.sheet is None else f", sheet {self.sheet}")


@dataclass
class Table:
    """`cells` has a column for each header's position. Its index is the row number in a spreadsheet.

    header_row: its number, 0 where there is none, and None where the format leaves no choice.
    guests: the user ids that were found to stand for guests.
    """

    name: str
    headers: list[str]
    cells: pd.DataFrame
    typed: bool = False
    notes: list[str] = field(default_factory=list)
    header_row: int | None = None
    guests: set[str] = field(default_factory=set)

    def column(self, at: int) -> Column:
        return Column(self.name, self.headers[at], self.cells[at])


def read_table(source: TableFile, options: ImportOptions, limit: int | None = None) -> Table:
    """The whole table, or about its first `limit` rows. Raises PalateError if it cannot be read."""
    known = KNOWN | {plain(header) for header in options.columns.values() if header}
    header_row = options.header_row_of(source.name)
    if source.frame is not None:
        table = Table(source.name, *frame_cells(source.name, source.frame), typed=True)
    elif kind(source.file) == ".parquet":
        table = Table(source.name, *parquet_cells(source.file, limit), typed=True)
    elif kind(source.file) == ".xlsx":
        with sheet_rows(source.file, source.sheet) as rows:
            table = _collect(source, rows, known, header_row, limit)
        table.typed = True
    else:
        if limit is None:
            require_within_limits(source.file)
            read_table(source, options, limit=0)  # Refuses a bad header before the whole file is in memory.
        text = open_text(source.file, options.encoding or source.encoding or "utf-8", whole=limit is None)
        rows = text_rows(source.name, text, source.delimiter, known, header_row)
        table = _collect(source, rows, known, header_row, limit)
    table.cells = table.cells.apply(lambda column: column.str.strip())
    wanted = table.cells.ne("").any(axis=1) & table.cells.ne(table.headers).any(axis=1)
    table.cells = table.cells if wanted.all() else table.cells[wanted]
    table.headers = [RECBOLE_TYPE.sub("", header) for header in table.headers]
    if not source.headers:
        _drop_footer(table)
    return table


def _drop_footer(table: Table) -> None:
    """Last rows of totals, or closing remarks, would pass for recipes or users."""
    width, footer = len(table.headers), []
    for row in table.cells.tail(FOOTER_ROWS)[::-1].to_numpy().tolist() if width > 1 else []:
        filled = [cell for cell in row if cell]
        totals = len(filled) < width and re.fullmatch(TOTAL, filled[0])
        if not (totals or (len(filled) == 1 and re.search(r"\s|^\W+$", filled[0]))):
            break
        footer.append(repr(filled[0][:40]))
    if footer:
        table.notes.append(f"Skipped {' and '.join(footer[::-1])} at the end of {table.name}.")
        table.cells = table.cells.iloc[: -len(footer)]


def _collect(
    source: TableFile, rows: Iterator[list[str]], known: frozenset[str], chosen: int | None, limit: int | None
) -> Table:
    head = []
    for row in islice(rows, TITLE_ROWS + (chosen or 0)):
        require_columns(source.name, extent(row))
        head.append(row)
    table, start = _headed(source, head, known, chosen)
    width, batches = len(table.headers), []
    short: list[int] = []
    flat: list[str] = []  # Lists of rows would keep the garbage collector busy for a third of the time.
    for number, row in enumerate(islice(chain(head[start:], rows), limit), start + 1):
        if len(row) == width:
            flat += row
        else:
            short += [number] * (1 < len(row) < width and any(row))
            flat += _fit(source.name, number, row, width)
        if len(flat) >= BATCH_CELLS:
            batches.append(_batch(flat, width))
            flat.clear()
    cells = pd.concat([*batches, _batch(flat, width)], ignore_index=True)
    table.cells = cells.set_axis(cells.index + start + 1)
    if short:  # Typed by hand, or cut off.
        table.notes.append(
            f"Rows of {source.name} that end early, read with blanks: {len(short):,}, from row {short[0]}."
        )
    return table


def _batch(flat: list[str], width: int) -> pd.DataFrame:
    cells = pa.array(flat, pa.large_string())
    return pd.DataFrame({at: cells.take(np.arange(at, len(flat), width)).to_pandas() for at in range(width)})


def _headed(
    source: TableFile, head: list[list[str]], known: frozenset[str], chosen: int | None
) -> tuple[Table, int]:
    """The table as yet without cells, and the number of rows that come before its data."""
    table = Table(source.name, list(source.headers), pd.DataFrame())
    if source.headers:
        return table, 0
    filled = [number for number, row in enumerate(head) if extent(row)]
    if not filled:
        raise EmptyTableError(f"{source.name} is empty. Save it again with a header and rows.")
    if chosen and chosen - 1 not in filled:
        raise PalateError(f"{source.name} has nothing in row {chosen}. Choose another with --header-row.")
    if chosen is None:
        at, start = find_header(head, known)
    else:
        at, start = (chosen - 1, chosen) if chosen else (None, filled[0])
    if at is None:
        rows = [head[number] for number in filled if number >= start] or [head[filled[0]]]
        table.headers, table.header_row = positional_headers(rows), 0
        above = f"no header above row {start + 1}" if start > filled[0] else "no header"
        table.notes.append(f"{source.name} has {above}: read it as {', '.join(table.headers)}.")
    else:
        table.headers, table.header_row = [cell.strip() for cell in head[at]], at + 1
        if filled[0] < at:
            table.notes.append(f"Skipped what stands above the header in row {at + 1} of {source.name}.")
    return table, start


def _fit(name: str, number: int, row: list[str], width: int) -> list[str]:
    if "".join(row[width:]).strip():
        raise PalateError(
            f"{name}, row {number}: {len(row)} cells where {width} are expected. "
            "Put quotes round any cell that holds the separator."
        )
    return row[:width] + [""] * (width - len(row))
