"""One row for each user and item: whole orders are split first, and repeats are merged afterwards."""

import numpy as np
import pandas as pd

from engine.data.dataset import Split
from engine.data.notes import count_of
from engine.data.options import BuildOptions
from engine.data.splits import (
    RATING_SHARES,
    RECIPE_SHARES,
    order_keys,
    split_at_dates,
    split_from,
    split_within_users,
)
from engine.errors import PalateError


def split_rows(
    rows: pd.DataFrame, users: pd.DataFrame, items: pd.DataFrame, is_food: bool, options: BuildOptions
) -> tuple[pd.DataFrame, list[str]]:
    """The rows as a Dataset holds them, and notes on how they were split and merged.

    rows: in the files' order, with `user`, `item`, `rating`, `date`, `order_id` (hashed), `order_number` (NaN
        where the id is no number) and perhaps `split`.
    """
    notes = []
    if len(rows) > 1 and rows["date"].nunique() == 1:
        notes.append(f"Ignored the dates, since the whole file has one date: {rows['date'].max():%Y-%m-%d}.")
        rows = rows.assign(date=rows["date"].where(np.zeros(len(rows), bool)))
    has_orders = rows["date"].notna().any() or rows["order_id"].any()
    if "split" not in rows or options.split != "auto" or options.test_from:
        rows = rows.assign(order=order_keys(rows, users, items))
        rows["split"], rule = _split(rows, is_food, options)
        rule += ", keeping orders whole" if has_orders else ""
    else:
        rule = "as the files say"
        if has_orders:
            rows = _with_given_split(rows, users, items, notes)
    merged = _merged(rows if has_orders else rows.drop(columns="order", errors="ignore"))
    if len(merged) < len(rows):
        notes.append(
            f"Merged {count_of(len(rows) - len(merged), 'repeated row')}: a user and item make one row, "
            f"in its earliest split{' and with its latest rating' * bool(rows['rating'].notna().any())}."
        )
    train, valid, test = np.bincount(merged["split"], minlength=len(Split))
    notes.append(f"Split {rule}: {train:,} train, {valid:,} valid and {test:,} test rows.")
    if not test:
        notes.append("Without test rows, models can be trained but not evaluated or audited.")
        if has_orders and not rows.groupby("user")["order"].nunique().gt(1).any():
            notes.append(
                "No user has a second order. If the dates or order ids mark no orders, leave them out: "
                "--column date= or --column order_id="
            )
    return merged, notes


def _split(rows: pd.DataFrame, is_food: bool, options: BuildOptions) -> tuple[np.ndarray, str]:
    shares = RECIPE_SHARES if is_food else RATING_SHARES
    dates, start = rows["date"], options.test_start
    if (start or options.split.endswith("date")) and dates.isna().all():
        wanted = "--test-from" if start else f"The split {options.split!r}"
        raise PalateError(f"{wanted} needs a date column with several dates. Add one, or split at random.")
    if start:
        if start > dates.max() or (dates >= start).all():
            raise PalateError(
                f"--test-from {options.test_from} leaves no rows on one side: the dates run from "
                f"{dates.min():%Y-%m-%d} to {dates.max():%Y-%m-%d}. Choose one between them."
            )
        return split_from(rows, start, shares, options.seed), f"at {options.test_from}"
    if options.split == "global-date":
        return split_at_dates(rows, shares), "at two dates shared by all users"
    by_date = options.split == "user-date" or (options.split == "auto" and is_food and dates.notna().any())
    rule = f"within each user, {'by date' if by_date else 'at random'}"
    return split_within_users(rows, shares, bool(by_date), options.seed), rule


def _with_given_split(
    rows: pd.DataFrame, users: pd.DataFrame, items: pd.DataFrame, notes: list[str]
) -> pd.DataFrame:
    keys = order_keys(rows, users, items)
    in_order = (rows["date"].notna() | rows["order_id"].ne(0)).to_numpy()
    sides = rows["split"][in_order].groupby(keys[in_order]).agg(["min", "max"])
    if cut := int(sides["min"].ne(sides["max"]).sum()):
        notes.append(
            f"The files' split cuts {count_of(cut, 'order')} of {len(sides):,}. A model can guess the rest "
            "of an order from a part, which flatters its scores. Any --split but auto keeps orders whole."
        )
        # A test row can link two orders into one, which would change the stand-in for valid rows.
        # So the other rows get their keys without the test rows.
        seen = (rows["split"] != Split.TEST).to_numpy()
        keys = keys.copy()
        keys[seen] = order_keys(rows[seen], users, items)
    return rows.assign(order=keys)


def _merged(rows: pd.DataFrame) -> pd.DataFrame:
    """A pair's latest row is told by date, then by split, order number and place in the files."""
    pair = rows["user"].to_numpy(np.int64) << 32 | rows["item"].to_numpy()
    rows = rows.drop(columns="order_id").set_axis(pair).sort_index(kind="stable")
    columns = [name for name in ("user", "item", "split", "rating", "date", "order") if name in rows]
    repeated = rows.index.duplicated(keep=False)
    in_time = rows[repeated].sort_values(
        ["date", "split", "order_number"], na_position="first", kind="stable"
    )
    earliest = in_time.sort_values(["split", "date"], kind="stable")
    earliest = earliest[~earliest.index.duplicated()]
    latest = in_time["rating"].groupby(level=0).last()  # `last` skips blanks.
    before_test = in_time["rating"].where(in_time["split"] != Split.TEST).groupby(level=0).last()
    earliest["rating"] = before_test.mask(earliest["split"] == Split.TEST, latest)
    merged = pd.concat([rows[~repeated], earliest]).sort_index(kind="stable")[columns]
    if not latest.equals(earliest["rating"].sort_index()):
        merged["latest_rating"] = latest.reindex(merged.index).fillna(merged["rating"])
    return merged.reset_index(drop=True)
