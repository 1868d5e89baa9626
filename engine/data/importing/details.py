"""The further columns of a recipe table: numbers named with their unit, and texts that can group recipes."""

import re

import pandas as pd

from engine.data.dataset import ITEM_COLUMNS
from engine.data.importing import cells
from engine.data.importing.cells import Column
from engine.data.importing.pictures import URL
from engine.data.importing.tables import Table

SYMBOLS = {"%": "pct", "$": "usd", "€": "eur", "£": "gbp", "µg": "mcg", "μg": "mcg"}
SPELLINGS = {**SYMBOLS, "ug": "mcg", "grams": "g", "gram": "g", "mins": "min", "minutes": "min"}
GRAMS = {"kg": 1e3, "g": 1.0, "mg": 1e-3, "mcg": 1e-6}
UNITS = (*GRAMS, "ml", "l", "iu", "kcal", "kj", "min", "pct", "pdv", "usd", "eur", "gbp")
AMOUNT = rf"(?i)^([$€£]?)\s*(.*?)\s*({'|'.join(map(re.escape, (*SPELLINGS, *UNITS)))})?$"
IDENTIFIER = r"(^|_)(id|no|nr|number|code|sku|ean|upc|plu|barcode|index|key|slug|uuid)$|^unnamed"
PROSE = r"(^|_)(description|summary|steps|directions|instructions|method|notes?|comments?|url|link)$"
# Diets read these, so they stay as typed, however long or varied they are.
DECLARATION = r"allerg|contain|trace"
LONGEST_LABEL = 60
MOST_GROUPS = 1000


def details(table: Table, positions: list[int], decimal: str | None) -> dict[int, pd.Series]:
    """Those of these columns that are worth keeping, each under its new name. Notes go in `table.notes`."""
    kept: dict[int, pd.Series] = {}
    for at in positions:
        column = table.column(at)
        name = _snake_case(column.header)
        if not name or column.text.eq("").all():
            continue
        values = None if "allerg" in name else _numbers(column, name, decimal, table)
        if values is None and re.search(DECLARATION, name):
            values = cells.text(column).mask(column.text == "").rename(name)
        elif values is None and _can_group(column, name):
            values, notes = cells.groups(column)
            values = values.rename(name)
            table.notes += notes
        if values is not None and values.name not in (
            *ITEM_COLUMNS,
            "image",
            *(v.name for v in kept.values()),
        ):
            kept[at] = values
    return kept


def _snake_case(header: str) -> str:
    """`Saturated Fat (g)` and `saturatedFat_g` are both saturated_fat_g."""
    header = re.sub(r"(?i)% ?(dv|daily value)", " pdv ", header).replace("kJ", "kj").replace("mL", "ml")
    for symbol, word in SYMBOLS.items():
        header = header.replace(symbol, f" {word} ")
    return "_".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header))).lower()


def _numbers(column: Column, name: str, decimal: str | None, table: Table) -> pd.Series | None:
    """None for text, which includes codes and flags of 0 and 1."""
    filled = column.filled
    if filled.empty or re.search(IDENTIFIER, name) or filled.str.contains(r"\d").mean() <= 0.5:
        return None
    if filled.str.len().mean() > LONGEST_LABEL or filled.str.match(r"0\d").any():
        return None
    readable = cells.is_number(filled)
    parts = filled[~readable].str.extract(AMOUNT).fillna("")
    text = filled.mask(~readable, parts[1])
    units = (parts[0] + parts[2]).str.lower().replace(SPELLINGS).reindex(filled.index, fill_value="")
    readable = cells.is_number(text)
    stated = next((unit for unit in UNITS if name.endswith(f"_{unit}")), "")
    written = units[readable & units.ne("")]
    unit = stated or ("" if written.empty else written.mode()[0])
    masses = units.map(GRAMS) / GRAMS.get(unit, float("nan"))
    factors = masses.mask(units.isin(["", unit]), 1.0)
    readable &= factors.notna()
    if readable.mean() <= 0.5 or (not unit and filled.str.fullmatch(r"[01](\.0)?").all()):
        return None
    if not readable.all():
        row = readable.idxmin()
        table.notes.append(
            f"Left blank in {column.header} of {table.name}, since they are not numbers like the rest: "
            f"{(~readable).sum():,}, such as {filled[row][:40]!r} in row {row}."
        )
    values = cells.amounts(column, text[readable], decimal, table.typed) * factors
    return values.rename(f"{name}_{unit}" if unit and not stated and name != "minutes" else name)


def _can_group(column: Column, name: str) -> bool:
    filled = column.filled
    if filled.empty:
        return False
    distinct = filled.nunique()
    one_each = distinct > 0.9 * len(filled) and (len(filled) >= 20 or re.search(IDENTIFIER, name))
    prose = re.search(PROSE, name) or filled.str.len().mean() > LONGEST_LABEL or filled.str.match(URL).any()
    return not (one_each or prose or distinct > MOST_GROUPS)
