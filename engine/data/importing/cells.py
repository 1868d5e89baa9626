"""From a column of text to ids, numbers and labels. A cell that could mean two things is never guessed at."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from engine.data.dataset import Split
from engine.data.export import restore
from engine.data.importing.columns import plain
from engine.errors import PalateError

BLANKS = (
    "",
    "na",
    "n/a",
    "n.a.",
    "nan",
    "nat",
    "null",
    "none",
    "unknown",
    "-",
    "–",
    "—",
    "?",
    "#n/a",
    "\\n",
    "<na>",
)
SPLITS = {
    **dict.fromkeys(("train", "training"), Split.TRAIN),
    **dict.fromkeys(("valid", "validation", "val", "dev"), Split.VALID),
    **dict.fromkeys(("test", "testing"), Split.TEST),
}
FLAGS = {
    **dict.fromkeys(("true", "yes", "y", "t", "1", "1.0", "x", "wahr", "vrai"), True),
    **dict.fromkeys(("false", "no", "n", "f", "0", "0.0", "falsch", "faux", *BLANKS), False),
}
KCAL = r"(?i)\s*(kcals?|cals?|calories|kilocalories)\.?$"
STARS = r"(?i)\s*(stars?|★)$"
MARKS = {"point": (".", ","), "comma": (",", ".")}


@dataclass(frozen=True)
class Column:
    """Text indexed by row number, with what a message needs to say where a cell is."""

    table: str
    header: str
    text: pd.Series
    repeats: pd.Series | None = None  # How many rows each stands for, in `by_value`.

    @property
    def filled(self) -> pd.Series:
        return self.text[~self.text.str.lower().isin(BLANKS)]

    def refuse(self, wrong: pd.Series, problem: str) -> None:
        """Raise if any cell is wrong, naming the first."""
        rows = wrong.index[wrong.to_numpy(bool)]
        if len(rows):
            value = self.text[rows[0]]
            shown = f" {value[:60]!r}" if value else ""
            count = len(rows) if self.repeats is None else self.repeats[rows].sum()
            more = f" ({count:,} rows are like this.)" if count > 1 else ""
            raise PalateError(f"{self.table}, row {rows[0]}: {self.header}{shown} {problem}{more}")

    def by_value(self, parse: Callable[["Column"], pd.Series]) -> pd.Series:
        """`parse` of this column, run on each distinct cell once."""
        codes = pd.factorize(self.text)[0]
        distinct = self.text[~pd.Series(codes).duplicated().to_numpy()]
        repeats = pd.Series(np.bincount(codes), distinct.index)
        return parse(replace(self, text=distinct, repeats=repeats)).take(codes).set_axis(self.text.index)


def text(column: Column) -> pd.Series:
    return restore(column.text).str.normalize("NFC")  # macOS spells é as two characters.


def names(column: Column) -> pd.Series:
    """Text for people to read, on one line and with plain spaces. Blank where there is none."""
    words = text(column).str.replace(r"[\s\x00\xa0]*[\r\n\x00\xa0][\s\x00\xa0]*", " ", regex=True).str.strip()
    return words.mask(words == "")


def groups(column: Column) -> tuple[pd.Series, list[str]]:
    """Values to group users by, each in one spelling, and a note on those that were merged.

    `NA` and `none` are blanks only among numbers: elsewhere they may be a region and a diet.
    """
    values = names(column)
    if len(column.filled) and column.filled.str.fullmatch(_number("point")).all():
        return values.where(values.index.isin(column.filled.index)).str.replace(r"\.0+$", "", regex=True), []
    spellings = (
        values.sort_values().value_counts(sort=False).sort_values(ascending=False, kind="stable").index
    )
    commonest = {spelling.casefold(): spelling for spelling in spellings[::-1]}
    merged = values.map({spelling: commonest[spelling.casefold()] for spelling in spellings}).astype("str")
    note = f"Merged values of {column.header} in {column.table} that differ only in letter case."
    return merged, [note] * (len(commonest) < len(spellings))


def ids(column: Column) -> pd.Series:
    column.refuse(column.text == "", "is blank. Fill it in, or delete the row.")
    column.refuse(
        column.text.str.fullmatch(r"\d([.,]\d+)?[eE]\+\d\d"),
        "was rounded by a spreadsheet, which merges different ids. Export the column as text.",
    )
    column.refuse(
        column.text.str.contains(r"[\r\n\x00]"), "holds a line break or NUL. Check the quotes and --encoding."
    )
    if column.text.str.fullmatch(r"\d+\.0").all():  # Whole numbers that passed through floats.
        return column.text.str.removesuffix(".0")
    if "email" in plain(column.header):  # People type their address in any case.
        return text(column).str.lower()
    return text(column).str.replace(r'^="(\d+)"$', r"\1", regex=True)  # How exports guard leading zeros.


def splits(column: Column) -> pd.Series:
    return _labels(column, SPLITS, "is not a split. Write train, valid or test.").astype("int8")


def flags(column: Column) -> pd.Series:
    return _labels(column, FLAGS, "is neither true nor false. Write one of those.").astype(bool)


def ratings(column: Column) -> pd.Series:
    """Yes and no are 1 and 0. No rating has thousands, so either mark is the decimal one."""
    words = column.filled.str.lower()
    if words.isin(["true", "false", "yes", "no"]).all():
        return words.map(FLAGS).astype("float64").reindex(column.text.index)
    cells = column.filled.str.replace(STARS, "", regex=True).str.replace("−", "-")
    values = _numbers(column, cells.str.replace(",", "."), "point")
    column.refuse(values > 1e7, f"looks like a date. If it is, say so with --column date={column.header}.")
    return values.reindex(column.text.index)


def calories(column: Column, decimal: str | None, typed: bool) -> pd.Series:
    values = amounts(column, column.filled.str.replace(KCAL, "", regex=True), decimal, typed)
    column.refuse(values < 0, "is negative. Correct it, or leave it blank.")
    return values


def amounts(column: Column, cells: pd.Series, decimal: str | None, typed: bool) -> pd.Series:
    """The numbers in `cells`, which are the column's filled cells without their units.

    `typed` files, such as Parquet, hold real numbers, which were written out with a point.
    """
    cells = cells.str.replace("(\\d)[ '’\u00a0\u202f](\\d{3})", r"\1\2", regex=True).str.replace("−", "-")
    if typed and cells.str.fullmatch(r"-?\d+(\.\d+)?").all():
        decimal = "point"  # The option is meant for a text file beside this one.
    return _numbers(column, cells, decimal or _decimal_mark(column, cells, typed)).reindex(column.text.index)


def is_number(cells: pd.Series) -> pd.Series:
    """With either decimal mark."""
    joined = cells.str.replace("[ '’\u00a0\u202f](\\d{3})", r"\1", regex=True).str.replace("−", "-")
    return joined.str.fullmatch("|".join(f"({_number(mark)})" for mark in MARKS))


def _decimal_mark(column: Column, cells: pd.Series, typed: bool) -> str:
    point, comma = (cells.str.fullmatch(_number(mark)) for mark in MARKS)
    if (point != comma).any():
        return "point" if (point & ~comma).sum() >= (comma & ~point).sum() else "comma"
    dotted = cells.str.contains(".", regex=False)
    # Three decimals throughout, as in 350.500, cannot be thousands: few dishes have over 10,000 kcal.
    decimals = typed or (dotted.all() and cells.str.match(r"\d\d").mean() > 0.5)
    unsure = cells.str.contains(",") | (dotted & (not decimals))
    column.refuse(
        point & unsure,
        "could have a decimal mark or a thousands separator. Say which mark is the decimal one: "
        "--decimal point or --decimal comma.",
    )
    return "point"


def _number(decimal: str) -> str:
    mark, thousands = MARKS[decimal]
    whole = rf"([0-9]+|[1-9][0-9]{{0,2}}([{thousands}][0-9]{{3}})+)"
    return rf"[+-]?({whole}([{mark}][0-9]*)?|[{mark}][0-9]+)([eE][+-]?[0-9]{{1,3}})?"


def _numbers(column: Column, cells: pd.Series, decimal: str) -> pd.Series:
    mark, thousands = MARKS[decimal]
    column.refuse(
        ~cells.str.fullmatch(_number(decimal)),
        f"is not a number such as 4 or 350{mark}5. Correct it, or leave it blank.",
    )
    values = cells.str.replace(thousands, "").str.replace(mark, ".")
    values = values.astype("float64[pyarrow]").astype("float64")
    column.refuse(~np.isfinite(values), "is too large. Correct it, or leave it blank.")
    return values


def _labels(column: Column, meanings: dict, problem: str) -> pd.Series:
    values = column.text.str.lower().map(meanings)
    column.refuse(values.isna(), problem)
    return values
