"""From clean tables with ids to a Dataset with indices, counting what is merged or dropped on the way."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from engine.data.dataset import Dataset, Split
from engine.data.splits import RATING_SHARES, RECIPE_SHARES, split_at_dates, split_within_users
from engine.errors import PalateError

SplitRule = Literal["auto", "random", "user-date", "global-date"]


@dataclass(frozen=True)
class BuildOptions:
    split: SplitRule = "auto"
    seed: int = 0


def build_dataset(
    interactions: pd.DataFrame,
    recipes: pd.DataFrame | None = None,
    users: pd.DataFrame | None = None,
    options: BuildOptions | None = None,
) -> tuple[Dataset, list[str]]:
    """The data set, and a sentence for each thing that was merged or dropped.

    interactions: `user_id`, `item_id`; optional `rating`, `date`, `split` (values of Split).
    recipes: `item_id`; optional `name`, `calories`, `calories_estimated`, `ingredients`.
    users: `user_id` and any other columns.
    """
    options = options or BuildOptions()
    notes = []
    user_table = _table("user_id", interactions, users)
    items = _complete_items(_table("item_id", interactions, recipes))
    rows = pd.DataFrame(
        {
            "user": pd.Index(user_table["user_id"]).get_indexer(interactions["user_id"]),
            "item": pd.Index(items["item_id"]).get_indexer(interactions["item_id"]),
            "split": interactions.get("split", Split.TRAIN),
            "rating": interactions.get("rating", np.nan),
            "date": interactions.get("date", pd.NaT),
        }
    ).astype(
        {"user": "int32", "item": "int32", "split": "int8", "rating": "float64", "date": "datetime64[s]"}
    )
    rows = rows.sort_values(["user", "item", "split", "date"]).drop_duplicates(
        ["user", "item"], ignore_index=True
    )
    if len(rows) < len(interactions):
        notes.append(f"Merged {len(interactions) - len(rows):,} repeated rows into their earliest.")
    if "split" not in interactions or options.split != "auto":
        is_food = items["calories"].notna().any() or items["ingredients"].map(len).any()
        rows["split"] = _split(rows, bool(is_food), options)
    return Dataset(user_table, items, rows, np.zeros((len(items), 0), np.float16)), notes


def _table(key: str, interactions: pd.DataFrame, described: pd.DataFrame | None) -> pd.DataFrame:
    """Every id once, in an order that does not depend on the files: shortest first, so 2 precedes 10."""
    ids = {*interactions[key].unique(), *(() if described is None else described[key])}
    table = pd.DataFrame({key: pd.array(sorted(ids, key=lambda text: (len(text), text)), dtype="str")})
    return table if described is None else table.merge(described, how="left", on=key)


def _complete_items(table: pd.DataFrame) -> pd.DataFrame:
    table = table.reindex(columns=["item_id", "name", "calories", "calories_estimated", "ingredients"])
    return table.assign(
        name=table["name"].astype("str").fillna(table["item_id"]),
        calories=table["calories"].astype("float64"),
        calories_estimated=table["calories_estimated"].eq(True),
        ingredients=[
            list(dict.fromkeys(cell)) if isinstance(cell, list) else [] for cell in table["ingredients"]
        ],
        picture="",
        has_features=False,
    )


def _split(rows: pd.DataFrame, is_food: bool, options: BuildOptions) -> np.ndarray:
    shares = RECIPE_SHARES if is_food else RATING_SHARES
    dated = bool(rows["date"].notna().any())
    if options.split.endswith("date") and not dated:
        raise PalateError(f"The split {options.split!r} needs a date column. Add one, or split at random.")
    if options.split == "global-date":
        return split_at_dates(rows, shares)
    by_date = options.split == "user-date" or (options.split == "auto" and is_food and dated)
    return split_within_users(rows, shares, by_date, options.seed)
