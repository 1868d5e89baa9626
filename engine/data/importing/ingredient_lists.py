"""Cells in which a program wrote a list of ingredients: as JSON, or as Python, R or PostgreSQL print one."""

import ast
import csv
import json
import re
import warnings
from typing import Any

from engine.data.importing.ingredient_names import UNIT, name_in

# Only the start is looked at, so that a list which was cut off is refused and not split into fragments.
LIST_START = r"""\[\s*(u?["']|[{\[(])|\{|c\(|\(\s*u?["']|character\(0\)$"""
NAME_KEYS = ("name", "ingredient", "ingredient_name", "food", "item", "text", "original", "line")
NOTE_KEYS = ("note", "notes", "comment", "preparation", "text", "original", "line", "allergens")


def read_list(cell: str) -> list[tuple[str, str]] | None:
    """Each ingredient's own text, and its line with any notes that stand beside it. None if it is no list."""
    if cell == "character(0)":
        return []
    inner = cell.removeprefix("c")[1:-1]
    if cell[-1] not in ")]}":
        return None
    if cell.startswith("{") and "'" not in inner[:1]:
        fields = csv.reader([" ".join(inner.split())], escapechar="\\", skipinitialspace=True)
        values = None if '":' in inner or "{" in inner else next(fields, [])
    else:
        if cell.startswith("c"):
            inner = re.sub(r"(^|,)\s*NA\s*(?=,|$)", r'\1""', inner)
        # NumPy prints lists without commas, and Python would join such neighbours into one name.
        values = _literal("[" + re.sub(r"""(?<=[^\s,:\\]["'])\s+(?=["'][^\s,])""", ", ", inner) + "]")
    if not isinstance(values, list):
        return None
    entries = [entry for value in values if (entry := _entry(value))]
    return entries if len(entries) == len(values) else None


def _entry(value: Any) -> tuple[str, str] | None:
    if isinstance(value, str):
        return value, value
    if isinstance(value, dict):
        fields = {str(key).lower(): field for key, field in value.items() if field}
        name = next((fields[key] for key in NAME_KEYS if isinstance(fields.get(key), str)), None)
        notes = [str(fields[key]) for key in NOTE_KEYS if fields.get(key, name) != name]
        return None if name is None else (name, ", ".join([name, *notes]))
    if isinstance(value, list | tuple):  # Such as ["2", "cups", "oats"].
        names = [part for part in value if isinstance(part, str) and name_in(part)]
        names = [name for name in names if not re.fullmatch(UNIT, name.lower())] or names
        if len(names) == 1 and not any(isinstance(part, list | tuple | dict) for part in value):
            return names[0], names[0]
    return None


def _literal(cell: str) -> Any:
    """The value of a JSON or Python literal, or None. Nothing in it is run."""
    for parse in (json.loads, ast.literal_eval):
        try:
            with warnings.catch_warnings(action="ignore"):  # Python 2's escapes.
                return parse(cell)
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            continue
    return None
