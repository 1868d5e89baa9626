"""Workbooks, Parquet and data frames, whose cells have types, as the text that a CSV file would hold."""

import io
import json
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from engine.data import limits
from engine.data.importing.files import (
    File,
    open_archive,
    open_table,
    partitions,
    readable,
    require_columns,
    require_rows,
    require_size,
)
from engine.errors import PalateError

MEASURED_ROWS = 1024


def sheets(file: File) -> list[str]:
    with _workbook(file) as book:
        return [sheet.title for sheet in book.worksheets if sheet.sheet_state == "visible"]


@contextmanager
def sheet_rows(file: File, name: str | None) -> Iterator[Iterator[list[str]]]:
    with _workbook(file) as book:
        sheet = book[name or sheets(file)[0]]
        sheet.reset_dimensions()  # Some programs declare a size that would cut rows off.
        yield (_sheet_row(file.name, number, row) for number, row in enumerate(sheet.iter_rows(), 1))


def _sheet_row(name: str, number: int, row: tuple[Any, ...]) -> list[str]:
    require_rows(name, number, limits.SHEET_ROWS)
    cells = [_shown(cell) for cell in row]
    _require_cell(f"{name}, row {number}:", max(map(len, cells), default=0))
    return cells


@contextmanager
def _workbook(file: File) -> Iterator[Any]:
    from openpyxl import load_workbook

    with open_table(file) as stream, readable(file.name, (Exception,)):
        content = io.BytesIO(stream.read())
        open_archive(content, file.name, limits.TABLE_BYTES)
        with closing(load_workbook(content, read_only=True, data_only=True)) as book:
            yield book


def parquet_cells(source: File, limit: int | None) -> tuple[list[str], pd.DataFrame]:
    """The headers, and the rows numbered from 1, of a file or of a folder of partitions."""
    parts = partitions(source)
    _require_within_limits(source.name, [file for file, _ in parts], whole=limit is None)
    tables = []
    for file, given in parts[: None if limit is None else 1]:
        with _parquet(file) as opened:
            first = opened.iter_batches(MEASURED_ROWS)
            content = opened.read() if limit is None else next(first, opened.schema_arrow.empty_table())
            columns = [_column(column) for column in content.slice(0, limit).columns]
        table = pd.DataFrame(dict(enumerate(columns)), dtype="str").set_axis(content.column_names, axis=1)
        tables.append(table.assign(**{key: value for key, value in given.items() if key not in table}))
    cells = pd.concat(tables, ignore_index=True).fillna("")
    return list(cells.columns), cells.set_axis(range(cells.shape[1]), axis=1).set_axis(cells.index + 1)


def frame_cells(name: str, frame: pd.DataFrame) -> tuple[list[str], pd.DataFrame]:
    """The headers, and the rows numbered from 1. An index with a name counts as a column."""
    require_rows(name, len(frame))
    require_columns(name, frame.shape[1])
    frame = frame.reset_index([level for level in frame.index.names if level and level not in frame])
    columns = [
        pd.Series(map(_text, column), dtype="str") if column.dtype == object else _column(pa.array(column))
        for _, column in frame.items()
    ]
    _require_cell(f"{name}:", max((column.str.len().max() for column in columns), default=0))
    cells = pd.DataFrame(dict(enumerate(columns)), dtype="str")
    return [str(header).strip() for header in frame.columns], cells.set_axis(cells.index + 1)


@contextmanager
def _parquet(file: File) -> Iterator[Any]:
    from pyarrow.parquet import ParquetFile

    with open_table(file) as stream, readable(file.name, (pa.ArrowException, OSError)):
        # Arrow seeks to and fro, and a zip or gzip would unpack from the start each time.
        yield ParquetFile(stream if isinstance(stream, io.BufferedReader) else pa.BufferReader(stream.read()))


def _require_within_limits(name: str, files: list[File], whole: bool) -> None:
    """From the footers and then batch by batch, since a small file can repeat one long cell without end."""
    rows = stored = unpacked = 0
    for file in files:
        with _parquet(file) as opened:
            rows += opened.metadata.num_rows
            stored += sum(opened.metadata.row_group(n).total_byte_size for n in range(opened.num_row_groups))
            require_columns(name, len(opened.schema_arrow))
        require_rows(name, rows)
        require_size(f"{name}, unpacked,", stored, limits.TABLE_BYTES)
    for file in files if whole else []:
        with _parquet(file) as opened:
            varying = [field.name for field in opened.schema_arrow if not pa.types.is_primitive(field.type)]
            for batch in opened.iter_batches(MEASURED_ROWS, columns=varying) if varying else []:
                for column in map(_decoded, batch.columns):
                    unpacked += column.nbytes
                    if column.type in (pa.string(), pa.large_string()):
                        _require_cell(f"{name}:", pc.max(pc.utf8_length(column)).as_py() or 0)
                require_size(f"{name}, unpacked,", unpacked, limits.TABLE_BYTES)


def _require_cell(place: str, length: int) -> None:
    if length > limits.CELL_CHARACTERS:
        raise PalateError(
            f"{place} a cell is over the limit of {limits.CELL_CHARACTERS:,} characters. Shorten it."
        )


def _decoded(column: Any) -> Any:
    return column.cast(column.type.value_type) if pa.types.is_dictionary(column.type) else column


def _column(column: Any) -> pd.Series:
    column = _decoded(column)
    plainly = (pa.types.is_integer, pa.types.is_string, pa.types.is_large_string, pa.types.is_temporal)
    if any(test(column.type) for test in plainly):
        return column.cast(pa.large_string()).fill_null("").to_pandas()
    if pa.types.is_floating(column.type):  # Arrow writes a float32 as 4.1, and not as 4.0999999.
        cells = column.cast(pa.large_string()).fill_null("").to_pandas().replace("nan", "")
        numbers = column.to_numpy(zero_copy_only=False)
        long = (abs(numbers) >= 1e9) & (abs(numbers) < 2**53)  # Arrow would write these ids with an exponent.
        cells[long] = [_text(float(number)) for number in numbers[long]]
        return cells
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
    if isinstance(cell, list | tuple | np.ndarray):
        return json.dumps(np.asarray(cell, object).tolist(), ensure_ascii=False, default=str)
    return "" if cell is None or cell is pd.NA or cell is pd.NaT else str(cell)
