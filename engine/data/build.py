"""From clean tables with ids to a Dataset with indices, counting what is merged or dropped on the way."""

from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np
import pandas as pd

from engine.data.dataset import Dataset, Split
from engine.data.splits import RATING_SHARES, RECIPE_SHARES, split_at_dates, split_within_users
from engine.errors import PalateError

SplitRule = Literal["auto", "random", "user-date", "global-date"]


@dataclass(frozen=True)
class BuildOptions:
    """The minimums apply after repeats are merged and before rows are split."""

    split: SplitRule = "auto"
    seed: int = 0
    min_rating: float | None = None
    min_user_rows: int = 0
    min_item_rows: int = 0

    def __post_init__(self) -> None:
        if self.split not in get_args(SplitRule):
            raise PalateError(
                f"There is no split {self.split!r}. Choose from {', '.join(get_args(SplitRule))}."
            )
        if min(self.seed, self.min_user_rows, self.min_item_rows) < 0:
            raise PalateError(
                "The seed and the minimum numbers of rows cannot be negative. Choose 0 or more."
            )


def build_dataset(
    interactions: pd.DataFrame,
    recipes: pd.DataFrame | None = None,
    users: pd.DataFrame | None = None,
    options: BuildOptions | None = None,
) -> tuple[Dataset, list[str]]:
    """The data set, and a sentence for each thing that was merged or dropped.

    interactions: `user_id`, `item_id`; optional `rating`, `date`, `split` (values of Split).
    recipes: `item_id`; optional `name`, `calories`, `calories_estimated`, `ingredients`, `image`.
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
        merged = len(interactions) - len(rows)
        notes.append(
            f"Merged into the earliest row of the same user and item: {_count(merged, 'repeated row')}."
        )
    if recipes is not None:
        notes += _undescribed(rows, "item", items, recipes, "recipe")
    if users is not None:
        notes += _undescribed(rows, "user", user_table, users, "user")
    rows = _active(_rated_enough(rows, options.min_rating, notes), options, notes)
    if options.min_user_rows:
        rows, user_table = _only_used(rows, "user", user_table, notes)
    if options.min_item_rows:
        rows, items = _only_used(rows, "item", items, notes)
    rule = "as the files say"
    if "split" not in interactions or options.split != "auto":
        is_food = items["calories"].notna().any() or items["ingredients"].map(len).any()
        is_food = is_food or (recipes is not None and "image" in recipes)
        rows["split"], rule = _split(rows, bool(is_food), options)
    data = Dataset(user_table, items, rows, np.zeros((len(items), 0), np.float16))
    return data, [*notes, *_kept(data, rule)]


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _undescribed(
    rows: pd.DataFrame, column: str, table: pd.DataFrame, described: pd.DataFrame, title: str
) -> list[str]:
    ids, known = table[f"{column}_id"], described[f"{column}_id"]
    absent = np.flatnonzero(pd.Index(known).get_indexer(ids) < 0)
    if not len(absent):
        return []
    examples, affected = ", ".join(map(repr, ids.iloc[absent[:3]])), rows[column].isin(absent)
    if len(known) and affected.all():
        raise PalateError(
            f"None of the {column} ids in the interactions, such as {examples}, is in the {title} table, "
            f"whose ids look like {known.iloc[0]!r}. Choose matching columns with --column."
        )
    return [
        f"Not in the {title} table, and kept without details: {_count(len(absent), column)} "
        f"(such as {examples}) in {_count(int(affected.sum()), 'row')}."
    ]


def _rated_enough(rows: pd.DataFrame, minimum: float | None, notes: list[str]) -> pd.DataFrame:
    if minimum is None:
        return rows
    if rows["rating"].isna().all():
        raise PalateError("A minimum rating needs a rating column. Add one, or leave the minimum out.")
    low = rows["rating"] < minimum
    if not (rows["rating"] >= minimum).any():
        raise PalateError(
            f"No rating reaches {minimum:g}: the highest is {rows['rating'].max():g}. Lower it."
        )
    unrated = int(rows["rating"].isna().sum())
    kept = f" Kept {_count(unrated, 'row')} without a rating." if unrated else ""
    notes.append(f"Dropped {_count(int(low.sum()), 'row')} rated below {minimum:g}.{kept}")
    return rows[~low]


def _active(rows: pd.DataFrame, options: BuildOptions, notes: list[str]) -> pd.DataFrame:
    """Dropping an item can leave a user short, so this repeats until both minimums hold."""
    before = len(rows)
    while len(rows):
        users, items = rows["user"].to_numpy(), rows["item"].to_numpy()
        enough = np.bincount(users)[users] >= options.min_user_rows
        enough &= np.bincount(items)[items] >= options.min_item_rows
        if enough.all():
            break
        rows = rows[enough]
    if len(rows) < before:
        wanted = f"{max(options.min_user_rows, 1)} per user and {max(options.min_item_rows, 1)} per item"
        if rows.empty:
            raise PalateError(f"No rows are left with at least {wanted}. Lower the minimums.")
        notes.append(f"Dropped {_count(before - len(rows), 'row')} to leave at least {wanted}.")
    return rows.reset_index(drop=True)


def _only_used(
    rows: pd.DataFrame, column: str, table: pd.DataFrame, notes: list[str]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    used, indices = np.unique(rows[column], return_inverse=True)
    if len(used) < len(table):
        notes.append(f"Dropped {_count(len(table) - len(used), column)} with too few rows.")
    return rows.assign(**{column: indices.astype(np.int32)}), table.iloc[used].reset_index(drop=True)


def _kept(data: Dataset, rule: str) -> list[str]:
    train, valid, test = np.bincount(data.rows["split"], minlength=len(Split))
    notes = [
        f"Kept {_count(len(data.rows), 'row')}, {_count(data.n_users, 'user')} "
        f"and {_count(data.n_items, 'item')}.",
        f"Split {rule}: {train:,} train, {valid:,} valid and {test:,} test rows.",
    ]
    if not test:
        notes.append("Without test rows, models can be trained but not evaluated or audited.")
    bare = {"calories": data.items["calories"].isna(), "ingredients": data.items["ingredients"].map(len) == 0}
    return notes + [
        f"Without {part}: {_count(int(lacks.sum()), 'item')}."
        for part, lacks in bare.items()
        if lacks.any() and not lacks.all()
    ]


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


def _split(rows: pd.DataFrame, is_food: bool, options: BuildOptions) -> tuple[np.ndarray, str]:
    shares = RECIPE_SHARES if is_food else RATING_SHARES
    dated = bool(rows["date"].notna().any())
    if options.split.endswith("date") and not dated:
        raise PalateError(f"The split {options.split!r} needs a date column. Add one, or split at random.")
    if options.split == "global-date":
        return split_at_dates(rows, shares), "at two dates shared by all users"
    by_date = options.split == "user-date" or (options.split == "auto" and is_food and dated)
    rule = f"within each user, {'by date' if by_date else 'at random'}"
    return split_within_users(rows, shares, by_date, options.seed), rule
