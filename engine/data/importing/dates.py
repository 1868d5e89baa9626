"""Dates in their usual spellings. Times with a zone are kept in UTC, to the second."""

import warnings

import numpy as np
import pandas as pd

from engine.data.importing.cells import Column

YEAR_LAST = r"^(\d{1,2})[/.-] ?(\d{1,2})[/.-] ?(\d{4}|\d{2})\b,?"
YEAR_FIRST = r"^(\d{4})[/.年] ?(\d{1,2})[/.月] ?(\d{1,2})日?"
# The parser fills in whatever is missing from today's date, so it only gets cells that name a whole day.
DAY, MONTH = r"\b\d\d?(?:st|nd|rd|th)?\W+", r"[a-z]{3,}\W+"
WHOLE = rf"(?i)^\d{{4}}-\d\d?-\d\d?|^\d{{8}}T|(?:{DAY}(?:of )?{MONTH}|{MONTH}{DAY})(?:\d{{4}}|\d\d(?: |$))"
ZONE_WORDS = r"(?:GMT|UTC)([+-][\d:]+)(?: \(.*\))?$"  # The parser takes GMT+1 for an hour behind.
NOT_A_DATE = "is not a date. Write it as 2024-03-31, or leave the column out with --column date="
SPREADSHEET_DAYS_TO_1970 = 25_569


def dates(column: Column, order: str | None) -> pd.Series:
    cells = column.filled
    cells = cells[~cells.str.fullmatch(r"0|0000-00-00.*")]  # How databases write "no date".
    counted = cells.str.fullmatch(r"\d+([.,]\d+)?")
    parsed = pd.concat([_from_numbers(cells[counted]), _from_text(column, cells[~counted], order)])
    column.refuse(~parsed.dt.year.between(1900, 2200).sort_index(), NOT_A_DATE)
    return parsed.reindex(column.text.index)


def _from_numbers(cells: pd.Series) -> pd.Series:
    """Spreadsheet days, 20240331, or Unix time in any unit."""
    numbers = cells.str.replace(",", ".").astype("float64")
    seconds = np.select(
        [
            numbers.between(1e4, 1e5),
            *(numbers.between(1e8 * unit, 1e10 * unit) for unit in (1, 1e3, 1e6, 1e9)),
        ],
        [
            ((numbers - SPREADSHEET_DAYS_TO_1970) * 86_400).round(),
            *(numbers // unit for unit in (1, 1e3, 1e6, 1e9)),
        ],
        np.nan,
    )
    parsed = _to_seconds(pd.Series(pd.to_datetime(seconds, unit="s"), cells.index))
    digits = cells[cells.str.fullmatch(r"(19|20)\d{6}(\d\d){0,3}")].str.pad(14, "right", "0")
    compact = _to_seconds(pd.to_datetime(digits, format="%Y%m%d%H%M%S", errors="coerce")).reindex(cells.index)
    # 202403011015 is also a Unix time, but a column of those would not all spell dates.
    return compact if compact.notna().all() else parsed.fillna(compact)


def _from_text(column: Column, cells: pd.Series, order: str | None) -> pd.Series:
    cells = _year_first(column, cells, order).str.replace(YEAR_FIRST, r"\1-\2-\3", regex=True)
    cells = cells.str.replace(ZONE_WORDS, r"\1", regex=True)
    column.refuse(~cells.str.contains(WHOLE), NOT_A_DATE)
    with warnings.catch_warnings(
        action="ignore"
    ):  # About zones known only by a name; those cells are refused.
        parsed = pd.to_datetime(cells, format="mixed", utc=True, errors="coerce")
    return _to_seconds(parsed.dt.tz_localize(None))


def _year_first(column: Column, cells: pd.Series, order: str | None) -> pd.Series:
    """03/04/2024 with its year first. One order holds for the whole column."""
    short = cells[cells.str.contains(YEAR_LAST.replace("(", "(?:"))]
    if short.empty:
        return cells
    parts = short.str.extract(YEAR_LAST + r"(.*)")
    first, second, year = (parts[at].astype(int) for at in range(3))
    if order is None:
        if (first <= 12).all() and (second <= 12).all():
            column.refuse(
                first != second,
                "could have the day or the month first. Say which: --date-order day-first or month-first.",
            )
        order = "day-first" if (first > 12).sum() > (second > 12).sum() else "month-first"
        if order == "day-first" and short.str.match(r"\d\d-\d\d-([012]\d|3[01])\b").all():
            column.refuse(
                first != year,
                "could have the day or the year first. Say which: --date-order day-first or year-first.",
            )
    day, month, year = {
        "day-first": (first, second, year),
        "month-first": (second, first, year),
        "year-first": (year, second, first),
    }[order]
    column.refuse(
        (month > 12) | (day > 31), f"is not a {order} date. Write all dates one way, or set --date-order."
    )
    year = year + np.select([year >= 100, year >= 69], [0, 1900], 2000)  # As strptime's %y.
    written = year.astype("str") + "-" + month.astype("str") + "-" + day.astype("str") + parts[3]
    return written.reindex(cells.index).fillna(cells)


def _to_seconds(parsed: pd.Series) -> pd.Series:
    return parsed.astype("datetime64[s]")
