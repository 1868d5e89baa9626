"""The rows of a CSV file, or of one with another delimiter."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

import chardet

from engine.data import limits
from engine.data.importing.files import File, open_table, require_rows, require_size
from engine.data.importing.headers import evident_header
from engine.errors import PalateError

DELIMITERS = ",;\t|"
TITLE_ROWS = 30
PREVIEW_BYTES = 2**22
UNICODE = ("utf-8", "utf-8-sig", "utf-16")


def require_within_limits(file: File) -> None:
    """Count bytes and lines without keeping or parsing them, so that a refusal is quick."""
    size = feeds = returns = 0
    with open_table(file) as stream:
        while block := stream.read(limits.LINE_BYTES):
            found = block.count(b"\n"), block.count(b"\r")
            if len(block) == limits.LINE_BYTES and not any(found):
                raise PalateError(
                    f"{file.name} has a line over the limit of {limits.LINE_BYTES // 10**6} MB. A table may "
                    f"have {limits.COLUMNS:,} columns, and a cell {limits.CELL_CHARACTERS:,} characters."
                )
            size, feeds, returns = size + len(block), feeds + found[0], returns + found[1]
            require_size(f"{file.name}, unpacked,", size, limits.TABLE_BYTES)
            require_rows(file.name, max(feeds, returns) - 1)


def open_text(file: File, named: str, whole: bool) -> io.TextIOWrapper:
    """A code page is never guessed: one accented byte is "è" in Paris and "č" in Prague."""
    with open_table(file) as stream:
        content = stream.read(-1 if whole else PREVIEW_BYTES)
    found = chardet.detect(
        content, max_bytes=len(content) + 1, include_encodings=(*UNICODE, named), no_match_encoding=None
    )
    return io.TextIOWrapper(io.BytesIO(content), found["encoding"] or named, newline="")


def text_rows(
    name: str, text: io.TextIOWrapper, fixed: str | None, known: frozenset[str], header_row: int | None
) -> Iterator[list[str]]:
    """`fixed` is the delimiter of a publisher's format, in which quotes mean nothing."""
    done = 0
    try:
        head = [line.removeprefix("\ufeff") for line in islice(text, TITLE_ROWS + (header_row or 0))]
        delimiter = fixed or _delimiter(head[max((header_row or 0) - 1, 0) :], known)
        lines: Iterable[str] = chain(head, text)
        if delimiter in (":", "::"):  # MovieLens's, and the csv module takes one character only.
            lines, delimiter = (line.replace("::", "\t") for line in lines), "\t"
        elif delimiter != " " and not fixed:
            # Aligned columns have spaces after a closing quote, which a strict reader refuses.
            padded = re.compile(rf'(?<!")((?:"")*"|(?<![^ {delimiter}])"") +(?=[{delimiter}\r\n]|$)')
            lines = (padded.sub(r"\1", line) if '" ' in line else line for line in lines)
        quoting: Any = csv.QUOTE_NONE if fixed else csv.QUOTE_MINIMAL
        for row in csv.reader(
            lines, delimiter=delimiter, skipinitialspace=True, strict=True, quoting=quoting
        ):
            yield row
            done += 1
    except UnicodeError as error:
        raise PalateError(
            f"{name} is neither Unicode nor in a code page that you named. Save it as CSV UTF-8, or name its "
            "code page with --encoding: Excel on Western Windows writes cp1252."
        ) from error
    except csv.Error as error:
        long = f"a cell is over the limit of {limits.CELL_CHARACTERS:,} characters, or "
        raise PalateError(
            f"{name}, row {done + 1}: {long * ('limit' in str(error))}a quotation mark is out of place. "
            'Put the whole cell in quotes, and write a quote inside it as "".'
        ) from error


def _delimiter(head: list[str], known: frozenset[str]) -> str:
    """Sniffed from the header alone, where no list of ingredients or decimal comma can mislead."""
    lines = [line[: limits.CELL_CHARACTERS] for line in head if line.strip()] or [""]
    at = evident_header([re.split(f"[{DELIMITERS}]", line) for line in lines], known)
    marks = DELIMITERS
    if at is None:  # It may be a row of data, in which a time has colons and a rating may have a comma.
        common = {mark for mark in DELIMITERS if 2 * sum(mark in line for line in lines) > len(lines)}
        at = next((number for number, line in enumerate(lines) if common & {*line}), 0)
        if re.match(r" *\d+ +\d+ ", lines[0]):
            at, marks = 0, " "
        elif re.search(r"\d", lines[at]):
            marks += " " + ":" * ("::" in lines[at])
    sniffer = csv.Sniffer()
    sniffer.preferred = list("\t;:,| ")
    try:
        return sniffer.sniff(re.sub("[\"']", "", lines[at]).strip("\r\n"), marks).delimiter
    except csv.Error:
        return ","  # One column.
