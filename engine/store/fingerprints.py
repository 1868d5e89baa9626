"""Digests of a data set's parts. Whatever is made from it names the parts it read, and lasts while they do.

They are taken from plain bytes, so that another version of pandas gives the same ones.
"""

import hashlib
from collections.abc import Iterable

import numpy as np
import pandas as pd

from engine.data.dataset import Dataset, Split

Fingerprints = dict[str, str]
IDS = "ids"
TRAINING = "training rows"  # Train and valid, with their ratings, dates and which are dislikes.
SPLIT = "split"  # Which pairs are in which split.
TESTING = "test rows"


def fingerprints(data: Dataset) -> Fingerprints:
    """One for each of the parts named above, and one for each recipe field, as `of_field` names it."""
    rows, items = data.rows, data.items
    tested = rows["split"] == Split.TEST
    # Without valid rows, fitting holds out whole orders of the train rows in their place.
    orders = ["order"] * ("order" in rows and not data.valid.nnz)
    found = {
        IDS: digest(_column(data.users["user_id"]), _column(items["item_id"])),
        TRAINING: _rows(data, rows[~tested], *orders),
        TESTING: _rows(data, rows[tested]),
        SPLIT: digest(*(_column(rows[name]) for name in ("user", "item", "split"))),
        of_field("image_features"): digest(_column(items["has_features"]), data.image_features.tobytes()),
    }
    return found | {of_field(str(name)): digest(_column(column)) for name, column in items.items()}


def of_field(name: str) -> str:
    return f"recipes.{name}"


def digest(*parts: bytes | str) -> str:
    hashed = hashlib.sha256()
    for part in parts:
        hashed.update(hashlib.sha256(part.encode() if isinstance(part, str) else part).digest())
    return hashed.hexdigest()[:16]


def chosen(all_of_them: Fingerprints, names: Iterable[str]) -> Fingerprints:
    return {name: all_of_them[name] for name in sorted(names)}


def _rows(data: Dataset, rows: pd.DataFrame, *more: str) -> str:
    columns = [rows[name] for name in ("user", "item", "split", "rating", "date", *more)]
    return digest(*map(_column, [*columns, data.is_liked(rows["rating"])]))


def _column(column: pd.Series) -> bytes:
    if pd.api.types.is_datetime64_any_dtype(column):
        return column.to_numpy("datetime64[s]").tobytes()
    if pd.api.types.is_numeric_dtype(column):
        return np.nan_to_num(column.to_numpy(np.float64), nan=np.inf).tobytes()  # NaN has many spellings.
    cells = column.tolist()
    return "\0".join(
        "\1".join(cell) if np.iterable(cell) and not isinstance(cell, str) else str(cell) for cell in cells
    ).encode()
