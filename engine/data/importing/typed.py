"""Workbooks and Parquet, whose cells have types, written out as the text that a CSV file would hold."""

import io
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

import pandas as pd

from engine.data import limits
from engine.data.importing.files import File, open_archive, open_table, readable, require_size
from engine.errors import PalateError


def sheets(file: File) -> list[str]:
    with _workbook(file) as book:
        return [sheet.title for sheet in book.worksheets if sheet.sheet_state == "visible"]


@contextmanager
def sheet_rows(file: File, name: str | None) -> Iterator[Iterator[list[str]]]:
    with _workbook(file) as book:
        sheet = book[name or sheets(file)[0]]
        sheet.reset_dimensions()  # Some programs declare a size that would cut rows off.
        yield ([_shown(cell) for cell in row] for row in sheet.iter_rows())


@contextmanager
def _workbook(file: File) -> Iterator[Any]:
    from openpyxl import load_workbook

    with open_table(file) as stream, readable(file.name, (Exception,)):
        content = io.BytesIO(stream.read())
        open_archive(content, file.name, limits.TABLE_BYTES)
        with closing(load_workbook(content, read_only=True, data_only=True)) as book:
            yield book


def parquet_cells(source: File, limit: int | None) -> tuple[list[str], pd.DataFrame]:
    """The headers, and the rows numbered from 1."""
    import pyarrow as pa
    from pyarrow.parquet import ParquetFile

    with open_table(source) as stream, readable(source.name, (pa.ArrowException, OSError)):
        file = ParquetFile(pa.BufferReader(stream.read()))
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        require_size(f"{source.name}, unpacked,", sum(g.total_byte_size for g in groups), limits.TABLE_BYTES)
        if file.metadata.num_rows > limits.ROWS:
            raise PalateError(
                f"{source.name} is over the limit of {limits.ROWS:,} rows. Import a part of it."
            )
        content = file.read().slice(0, limit)
        columns = [_column(column) for column in content.columns]
    cells = pd.DataFrame(dict(enumerate(columns)), dtype="str")
    return content.column_names, cells.set_axis(cells.index + 1)


def _column(column: Any) -> pd.Series:
    import pyarrow as pa

    plainly = (pa.types.is_integer, pa.types.is_string, pa.types.is_large_string, pa.types.is_temporal)
    if any(test(column.type) for test in plainly):
        return column.cast(pa.large_string()).fill_null("").to_pandas()
    if pa.types.is_float32(column.type):  # By way of text, or 4.1 would become 4.0999999.
        column = column.cast(pa.string()).cast(pa.float64())
    return pd.Series(map(_text, column.to_pylist()), dtype="str")


def _shown(cell: Any) -> str:
    """The id 007 can be the number 7 in the format 000."""
    padded = isinstance(cell.value, int) and set(cell.number_format) == {"0"}
    return _text(cell.value).zfill(len(cell.number_format) if padded else 0)


def _text(cell: object) -> str:
    """A spreadsheet holds the id 7 as the number 7.0."""
    if isinstance(cell, float):
        exact = cell.is_integer() and abs(cell) < 2**53  # Beyond, its last digits are lost.
        return str(int(cell)) if exact else "" if pd.isna(cell) else repr(cell)
    if isinstance(cell, bytes):  # Hive and Impala write text so.
        return cell.decode(errors="backslashreplace")
    return "" if cell is None else str(cell)
