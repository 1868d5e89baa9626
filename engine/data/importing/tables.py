"""A file as a table of text. Nothing is interpreted here, so that `007` and `NA` arrive as typed."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice, zip_longest
from typing import Any

import chardet
import pandas as pd

from engine.data import limits
from engine.data.importing.columns import KNOWN, plain
from engine.data.importing.files import File, kind, open_table
from engine.data.importing.options import ImportOptions
from engine.data.importing.typed import parquet_cells, sheet_rows
from engine.errors import PalateError

DELIMITERS = ",;\t|"
TITLE_ROWS = 30
FOOTER_ROWS = 5
TOTAL = r"(?i)(grand )?(totals?|sum|average|mean):?"
BATCH = 20_000
PREVIEW_BYTES = 2**25
UNICODE = ("utf-8", "utf-8-sig", "utf-16")
POSITIONAL = ("user_id", "item_id", "rating", "date")


@dataclass(frozen=True)
class TableFile:
    """Where a table is, and whatever its publisher's format fixes. With `headers`, it has no header row."""

    file: File
    sheet: str | None = None
    headers: tuple[str, ...] = ()
    delimiter: str | None = None
    encoding: str | None = None

    @property
    def name(self) -> str:
        return self.file.name + ("" if self.sheet is None else f", sheet {self.sheet}")


@dataclass
class Table:
    """`cells` has a column for each header's position. Its index is the row number in a spreadsheet."""

    name: str
    headers: list[str]
    cells: pd.DataFrame
    typed: bool = False
    notes: list[str] = field(default_factory=list)


def read_table(source: TableFile, options: ImportOptions, limit: int | None = None) -> Table:
    """The whole table, or about its first `limit` rows."""
    known = KNOWN | {plain(header) for header in options.columns.values() if header}
    if kind(source.file) == ".parquet":
        table = Table(source.name, *parquet_cells(source.file, limit), typed=True)
    elif kind(source.file) == ".xlsx":
        with sheet_rows(source.file, source.sheet) as rows:
            table = _collect(source, rows, known, limit)
        table.typed = True
    else:
        with open_table(source.file) as stream:
            content = stream.read(-1 if limit is None else PREVIEW_BYTES)
        text = _text(content, options.encoding or source.encoding or "utf-8")
        table = _collect(source, _split(source, text, known), known, limit)
    table.cells = table.cells.apply(lambda column: column.str.strip())
    table.cells = table.cells[table.cells.ne("").any(axis=1) & table.cells.ne(table.headers).any(axis=1)]
    if not source.headers:
        _drop_footer(table)
    return table


def _text(content: bytes, named: str) -> io.TextIOWrapper:
    """A code page is never guessed: one accented byte is "è" in Paris and "č" in Prague."""
    found = chardet.detect(
        content, max_bytes=len(content) + 1, include_encodings=(*UNICODE, named), no_match_encoding=None
    )
    return io.TextIOWrapper(io.BytesIO(content), found["encoding"] or named, newline="")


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


def _split(source: TableFile, text: io.TextIOWrapper, known: frozenset[str]) -> Iterator[list[str]]:
    done = 0
    try:
        head = [line.removeprefix("\ufeff") for line in islice(text, TITLE_ROWS)]
        delimiter = source.delimiter or _delimiter(head, known)
        lines: Iterable[str] = chain(head, text)
        if delimiter in (":", "::"):  # MovieLens's, and the csv module takes one character only.
            lines, delimiter = (line.replace("::", "\t") for line in lines), "\t"
        quoting: Any = csv.QUOTE_NONE if source.delimiter else csv.QUOTE_MINIMAL
        for row in csv.reader(
            lines, delimiter=delimiter, skipinitialspace=True, strict=True, quoting=quoting
        ):
            yield row
            done += 1
    except UnicodeError as error:
        raise PalateError(
            f"{source.name} is neither Unicode nor in a code page that you named. Save it as CSV UTF-8, or "
            "name its --encoding: Excel on Western Windows writes cp1252."
        ) from error
    except csv.Error as error:
        cause = (
            f"a cell is over the limit of {limits.CELL_CHARACTERS:,} characters, or a"
            if "limit" in str(error)
            else "a"
        )
        raise PalateError(
            f"{source.name}, row {done + 1}: {cause} quotation mark is out of place. "
            'Put the whole cell in quotes, and write a quote inside it as "".'
        ) from error


def _delimiter(head: list[str], known: frozenset[str]) -> str:
    """Sniffed from the header alone, where no list of ingredients or decimal comma can mislead."""
    at = _header_row([re.split(f"[{DELIMITERS}]", line) for line in head], known)
    sample = head[at] if at is not None else next((line for line in head if line.strip()), "")
    sniffer = csv.Sniffer()
    sniffer.preferred = list("\t;:,| ")
    marks = DELIMITERS
    if at is None:  # A row of data, in which a time has colons and a rating may have a comma.
        marks = " " if re.match(r" *\d+ +\d+ ", sample) else DELIMITERS + " " + ":" * ("::" in sample)
    try:
        return sniffer.sniff(sample.replace('"', "").strip("\r\n"), marks).delimiter
    except csv.Error:
        return ","  # One column.


def _header_row(head: Sequence[Sequence[str]], known: frozenset[str]) -> int | None:
    """The first row with the most headers that Palate knows. Whatever is above it is a title."""
    counts = [len({plain(cell) for cell in row} & known) for row in head]
    return counts.index(max(counts)) if any(counts) else None


def _collect(source: TableFile, rows: Iterator[list[str]], known: frozenset[str], limit: int | None) -> Table:
    head = list(islice(rows, TITLE_ROWS))
    headers, start, notes = _headers(source, head, known)
    width, batches = len(headers), []
    short: list[int] = []
    rows = islice(chain(head[start:], rows), limit)
    while batch := list(islice(rows, BATCH)):
        numbers = pd.RangeIndex(start + 1, start + 1 + len(batch))
        if numbers[-1] > limits.ROWS:
            raise PalateError(
                f"{source.name} is over the limit of {limits.ROWS:,} rows. Import a part of it."
            )
        if set(map(len, batch)) != {width}:
            short += [
                number
                for number, row in zip(numbers, batch, strict=True)
                if 1 < len(row) < width and any(row)
            ]
            batch = [
                _fit(source.name, number, row, width) for number, row in zip(numbers, batch, strict=True)
            ]
        batches.append(pd.DataFrame(dict(enumerate(zip_longest(*batch))), index=numbers, dtype="str"))
        start += len(batch)
    if short:  # Typed by hand, or cut off.
        notes.append(
            f"Rows of {source.name} that end early, read with blanks: {len(short):,}, from row {short[0]}."
        )
    cells = pd.concat(batches) if batches else pd.DataFrame(columns=range(width), dtype="str")
    return Table(source.name, headers, cells, notes=notes)


def _headers(
    source: TableFile, head: list[list[str]], known: frozenset[str]
) -> tuple[list[str], int, list[str]]:
    """The headers, the number of rows that come before the data, and any note on them."""
    if source.headers:
        return list(source.headers), 0, []
    widths = [sum(bool(cell.strip()) for cell in row) for row in head]
    if not any(widths):
        raise PalateError(f"{source.name} is empty. Save it again with a header and rows.")
    at = _header_row(head, known)
    if at is None:
        first = next(number for number, width in enumerate(widths) if width)
        if any(re.fullmatch(r"[\d.,]+", cell.strip()) for cell in head[first]) and widths[first] > 1:
            width = max(
                n + 1 for row in head for n, cell in enumerate(row[: len(head[first])]) if cell.strip()
            )
            headers = [*POSITIONAL, *(f"column {n + 1}" for n in range(4, width))][:width]
            return headers, first, [f"{source.name} has no header: read it as {', '.join(headers)}."]
        at = widths.index(max(widths))
    if len(head[at]) > limits.COLUMNS:
        raise PalateError(f"{source.name} is over the limit of {limits.COLUMNS:,} columns. Leave some out.")
    titles = sum(map(bool, widths[:at]))
    notes = [f"Skipped what stands above the header in row {at + 1} of {source.name}."] * bool(titles)
    return [cell.strip() for cell in head[at]], at + 1, notes


def _fit(name: str, number: int, row: list[str], width: int) -> list[str]:
    if "".join(row[width:]).strip():
        raise PalateError(
            f"{name}, row {number}: {len(row)} cells where {width} are expected. "
            "Put quotes round any cell that holds the separator."
        )
    return row[:width] + [""] * (width - len(row))
