"""From clean tables with ids to a Dataset with indices, counting what is merged or dropped on the way."""

import numpy as np
import pandas as pd

from engine.data.dataset import ITEM_COLUMNS, Dataset
from engine.data.notes import count_of
from engine.data.options import BuildOptions
from engine.data.ratings import dislike_notes, rating_scale
from engine.data.rows import split_rows
from engine.data.splits import hash_ids
from engine.errors import PalateError


def build_dataset(
    interactions: pd.DataFrame,
    recipes: pd.DataFrame | None = None,
    users: pd.DataFrame | None = None,
    options: BuildOptions | None = None,
) -> tuple[Dataset, list[str]]:
    """The data set, and a sentence for each thing that was kept, merged or dropped.

    interactions: `user_id`, `item_id`; optional `rating`, `date`, `order_id`, `split` (values of Split).
    recipes: `item_id`; optional `name`, `calories`, `calories_estimated`, `ingredients`, `ingredient_lines`,
        `image`, and any other columns of numbers or text.
    users: `user_id` and any other columns.

    Raises PalateError if the tables do not match, an option cannot work or the rating scale is in doubt.
    """
    options = options or BuildOptions()
    notes = []
    user_table = _table("user_id", interactions, users)
    items = _complete_items(_table("item_id", interactions, recipes))
    rows = pd.DataFrame(
        {
            "user": _indices(interactions["user_id"], user_table["user_id"]),
            "item": _indices(interactions["item_id"], items["item_id"]),
            "rating": interactions.get("rating", np.nan),
            "date": interactions.get("date", pd.NaT),
            "order_id": hash_ids(interactions["order_id"]) if "order_id" in interactions else 0,
            "order_number": _numbers(interactions["order_id"]) if "order_id" in interactions else np.nan,
        }
    ).astype({"rating": "float64", "date": "datetime64[s]", "order_id": "uint64"})
    if "split" in interactions:
        rows["split"] = interactions["split"].to_numpy(np.int8)
    if recipes is not None:
        notes += _undescribed(rows, "item", items, recipes, "recipe")
    if users is not None:
        notes += _undescribed(rows, "user", user_table, users, "user")
    if options.unrated is not None:
        unrated = rows["rating"] == options.unrated
        rows["rating"] = rows["rating"].mask(unrated)
        notes.append(f"Read {options.unrated:g} as no rating: {count_of(int(unrated.sum()), 'row')}.")
    scale = rating_scale(rows["rating"], options.min_rating)
    if options.min_user_rows or options.min_item_rows:
        rows = _active(rows, options, notes)
    if options.min_user_rows:
        rows, user_table = _only_used(rows, "user", user_table, notes)
    if options.min_item_rows:
        rows, items = _only_used(rows, "item", items, notes)
    is_food = items["calories"].notna().any() or items["ingredients"].map(len).any()
    is_food = is_food or (recipes is not None and "image" in recipes)
    rows, split_notes = split_rows(rows, user_table, items, bool(is_food), options)
    data = Dataset(user_table, items, rows, np.zeros((len(items), 0), np.float16), scale)
    return data, [*notes, *split_notes, *_kept(data), *dislike_notes(data, options.min_rating is not None)]


def _indices(ids: pd.Series, known: pd.Series) -> np.ndarray:
    codes, distinct = pd.factorize(ids)
    return pd.Index(known).get_indexer(distinct).astype(np.int32)[codes]


def _numbers(ids: pd.Series) -> pd.Series:
    """1001 for the id `#1001` or `INV-1001`; NaN for any other shape. Exports often list the newest first."""
    digits = ids.astype("str").str.replace(r"^\D*", "", regex=True)
    return digits.where(digits.str.fullmatch(r"[0-9]+")).astype("float64[pyarrow]").astype("float64")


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
        f"Not in the {title} table, and kept without details: {count_of(len(absent), column)} "
        f"(such as {examples}) in {count_of(int(affected.sum()), 'row')}."
    ]


def _active(rows: pd.DataFrame, options: BuildOptions, notes: list[str]) -> pd.DataFrame:
    """Dropping an item can leave a user short, so this repeats until both minimums hold."""
    pairs = rows[["user", "item"]].drop_duplicates()
    while len(pairs):
        users, items = pairs["user"].to_numpy(), pairs["item"].to_numpy()
        enough = np.bincount(users)[users] >= options.min_user_rows
        enough &= np.bincount(items)[items] >= options.min_item_rows
        if enough.all():
            break
        pairs = pairs[enough]
    kept = rows["user"].isin(pairs["user"]) & rows["item"].isin(pairs["item"])
    wanted = f"{max(options.min_user_rows, 1)} per user and {max(options.min_item_rows, 1)} per item"
    if not kept.any():
        raise PalateError(f"No rows are left with at least {wanted}. Lower the minimums.")
    if not kept.all():
        notes.append(f"Dropped {count_of(int((~kept).sum()), 'row')} to leave at least {wanted}.")
    return rows[kept].reset_index(drop=True)


def _only_used(
    rows: pd.DataFrame, column: str, table: pd.DataFrame, notes: list[str]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    used, indices = np.unique(rows[column], return_inverse=True)
    if len(used) < len(table):
        notes.append(f"Dropped {count_of(len(table) - len(used), column)} with too few rows.")
    return rows.assign(**{column: indices.astype(np.int32)}), table.iloc[used].reset_index(drop=True)


def _kept(data: Dataset) -> list[str]:
    bare = {"calories": data.items["calories"].isna(), "ingredients": data.items["ingredients"].map(len) == 0}
    return [
        f"Kept {count_of(len(data.rows), 'row')}, {count_of(data.n_users, 'user')} "
        f"and {count_of(data.n_items, 'item')}.",
        *(
            f"Without {part}: {count_of(int(lacks.sum()), 'item')}."
            for part, lacks in bare.items()
            if lacks.any() and not lacks.all()
        ),
    ]


def _table(key: str, interactions: pd.DataFrame, described: pd.DataFrame | None) -> pd.DataFrame:
    """Every id once, in an order that does not depend on the files: shortest first, so 2 precedes 10."""
    ids = {*interactions[key].unique(), *(() if described is None else described[key])}
    table = pd.DataFrame({key: pd.array(sorted(ids, key=lambda text: (len(text), text)), dtype="str")})
    return table if described is None else table.merge(described, how="left", on=key)


def _complete_items(described: pd.DataFrame) -> pd.DataFrame:
    table = described.reindex(columns=["item_id", "name", "calories", "calories_estimated", "ingredients"])
    table = table.assign(
        name=table["name"].astype("str").fillna(table["item_id"]),
        calories=table["calories"].astype("float64"),
        calories_estimated=table["calories_estimated"].eq(True),
        ingredients=[list(dict.fromkeys(names)) for names in _lists(table["ingredients"])],
        picture="",
        has_features=False,
    )
    if "ingredient_lines" in described:
        lines = _lists(described["ingredient_lines"])
        if lines != table["ingredients"].tolist():
            table["ingredient_lines"] = lines
    return table.join(described.drop(columns=[*ITEM_COLUMNS, "image"], errors="ignore"))


def _lists(cells: pd.Series) -> list[list[str]]:
    return [cell if isinstance(cell, list) else [] for cell in cells]
