"""Which of a table's first rows is its header, if any is."""

import re
from collections.abc import Sequence
from statistics import median_high

from engine.data.importing.columns import plain

Rows = Sequence[Sequence[str]]
POSITIONAL = ("user_id", "item_id", "rating", "date")


def evident_header(head: Rows, known: frozenset[str]) -> int | None:
    """The first row with the most headers that Palate knows, if it has two or more and no number."""
    counts = [0 if _has_number(row) else len({plain(cell) for cell in row} & known) for row in head]
    return counts.index(max(counts)) if max(counts, default=0) > 1 else None


def find_header(head: Rows, known: frozenset[str]) -> tuple[int | None, int]:
    """The position of the header, or None, and of the first row of data. Whatever is above them is a title.

    One known word proves nothing, since `Member` may be a cell, so the header is then the first row that is
    as wide as most.
    """
    extents = [extent(row) for row in head]
    usual = median_high(filter(None, extents))
    wide = next(at for at, reach in enumerate(extents) if reach >= usual)
    evident = evident_header(head, known)
    if evident is not None and (evident <= wide or _share_known(head[evident], known) > 0.5):
        return evident, evident + 1
    if not _has_number(head[wide]) or usual == 1 or _share_known(head[wide], known):
        return wide, wide + 1
    first = next(at for at, row in enumerate(head) if extents[at] > 1 and _has_number(row))
    # pandas numbers the columns of a frame that has no names. A user 0 would go on in the next row.
    numbered = [cell.strip() for cell in head[first]] == [str(n) for n in range(len(head[first]))]
    return None, first + (numbered and [row[:1] for row in head[first + 1 : first + 2]] != [["0"]])


def positional_headers(rows: Rows) -> list[str]:
    """For a table without a header."""
    width = max((extent(row[: len(rows[0])]) for row in rows), default=0)
    return [*POSITIONAL, *(f"column {n + 1}" for n in range(len(POSITIONAL), width))][:width]


def extent(row: Sequence[str]) -> int:
    """How many cells there are up to the last that is filled."""
    return max((at + 1 for at, cell in enumerate(row) if cell.strip()), default=0)


def _has_number(row: Sequence[str]) -> bool:
    return any(re.fullmatch(r"[.,]?\d[\d.,]*", cell.strip()) for cell in row)


def _share_known(row: Sequence[str], known: frozenset[str]) -> float:
    filled = [plain(cell) for cell in row if cell.strip()]
    return len(set(filled) & known) / len(filled)
