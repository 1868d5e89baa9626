"""From a cell to a list of ingredient names."""

import ast
import csv
import json
import re
import warnings
from collections import Counter
from typing import Any

import pandas as pd

from engine.data.importing.cells import Column, text

# Least likely inside a name first: where `|` is used, a comma belongs to "onion, chopped".
SEPARATORS = ("|", "^", "\n", ";", ",")
LIST = r"""(?s)\[\s*u?["'].*\]|\{.*\}|c\(.*\)|\(\s*u?["'].*\)"""
BRACKETED = r"^\[([^\[\]]*)\]$"
BULLET = re.compile(r"^[-*•] ")


def ingredients(column: Column, separator: str | None) -> tuple[pd.Series, list[str]]:
    """The lists, and notes on what was left out of them."""
    cells = text(column)[column.filled.index]
    listed = cells.str.fullmatch(LIST)
    parsed = cells[listed].map(_list)
    column.refuse(parsed.isna(), "is not a list of names. Write it as ['egg', 'salt'] or as egg|salt.")
    joined = cells[~listed].str.replace(BRACKETED, r"\1", regex=True)
    joined = joined.str.replace(r"([|^;,]) *\r?\n", r"\1", regex=True)  # A long cell, wrapped.
    separator = separator or _separator(column, joined)
    # The commas of "cheese (cheddar, grated)" and "1,5 l milk" separate nothing.
    inside = r"(?![^()]{0,200}\))(?!(?<=\d,)\d)" if separator in ",;" else ""
    pattern = re.compile(re.escape(separator) + inside)
    lists = pd.concat([parsed.astype(object), joined.map(pattern.split).astype(object)]).sort_index()

    counts = Counter(name for names in lists for name in names)
    spellings: dict[str, str] = {}
    clean = {}
    for name, _ in sorted(counts.items(), key=lambda entry: (-entry[1], entry[0])):
        tidy = BULLET.sub("", " ".join(name.split()))
        clean[name] = "" if tidy.endswith(":") else spellings.setdefault(tidy.casefold(), tidy)
    headings = sum(count for name, count in counts.items() if name.rstrip().endswith(":"))
    notes = [f"Left out headings, which end in a colon, from ingredient lists: {headings:,}."] * bool(
        headings
    )
    lists = lists.map(lambda names: [clean[name] for name in names if clean[name]])
    return lists.reindex(column.text.index), notes


def _literal(cell: str) -> Any:
    """The value of a JSON or Python literal, or None. Nothing in it is run."""
    for parse in (json.loads, ast.literal_eval):
        try:
            with warnings.catch_warnings(action="ignore"):  # Python 2's escapes.
                return parse(cell)
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            continue
    return None


def _list(cell: str) -> list[str] | None:
    """Python's (...), its and JSON's [...], PostgreSQL's {...} and R's c(...)."""
    inner = cell.removeprefix("c")[1:-1]
    if cell.startswith("{") and "'" not in inner[:1]:
        fields = csv.reader([" ".join(inner.split())], escapechar="\\", skipinitialspace=True)
        return None if '":' in inner else next(fields, [])
    # NumPy prints lists without commas, and Python would join such neighbours into one name.
    names = _literal("[" + re.sub(r"""(?<=[^\s,\\]["'])\s+(?=["'][^\s,])""", ", ", inner) + "]")
    return names if isinstance(names, list) and all(isinstance(name, str) for name in names) else None


def _separator(column: Column, cells: pd.Series) -> str:
    holds = {mark: cells.str.contains(mark, regex=False) for mark in SEPARATORS}
    chosen = next((mark for mark in SEPARATORS if holds[mark].any()), SEPARATORS[0])
    for rival in SEPARATORS:
        others = holds[rival] & ~holds[chosen]
        # A lone ingredient may have a comma in its name. It will hardly have three, or any other mark.
        sure = cells.str.count(re.escape(rival)) >= (3 if rival == "," else 1)
        column.refuse(
            others if others.sum() > holds[chosen].sum() else others & sure,
            f"is joined by {rival!r}, and other rows by {chosen!r}. Name the --ingredient-separator.",
        )
    return chosen
