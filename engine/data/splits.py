"""Ways to divide rows into train, valid and test. None of them cuts an order.

An order is the rows of one user that share a date or an `order_id`. Chance comes from a hash of the ids, not
from a row's position, so that a file with a few more rows splits in nearly the same way.
"""

from dataclasses import replace

import numpy as np
import pandas as pd
from pandas.util import hash_array
from scipy.sparse import coo_array

from engine.data.dataset import Dataset, Split

Shares = tuple[float, float]  # Of valid and of test rows; the rest is train.
RECIPE_SHARES: Shares = (0.1, 0.3)
RATING_SHARES: Shares = (0.0, 0.2)
STAND_IN_SHARE = 0.1


def hash_ids(ids: pd.Series) -> np.ndarray:
    """uint64, the same in every process. 0 where the id is blank."""
    codes, distinct = pd.factorize(ids)
    return np.append(hash_array(np.asarray(distinct.astype("str"), object), categorize=False), np.uint64(0))[
        codes
    ]


def pair_keys(rows: pd.DataFrame, users: pd.DataFrame, items: pd.DataFrame) -> np.ndarray:
    """A hash of each row's user id and item id."""
    return _combine(hash_ids(users["user_id"])[rows["user"]], hash_ids(items["item_id"])[rows["item"]])


def order_keys(rows: pd.DataFrame, users: pd.DataFrame, items: pd.DataFrame) -> np.ndarray:
    """A hash for each row, shared by the rows of an order. A row with no date or id is an order by itself.

    rows: `user`, `item`, `date`, and `order_id` from `hash_ids`.
    """
    from scipy.sparse.csgraph import connected_components  # Slow to import, and seldom needed.

    user = hash_ids(users["user_id"])[rows["user"]]
    dated, numbered = rows["date"].notna().to_numpy(), rows["order_id"].to_numpy() != 0
    by_date = _combine(user, rows["date"].to_numpy().view(np.uint64))
    keys = np.select(
        [numbered, dated],
        [_combine(user, rows["order_id"].to_numpy()), by_date],
        pair_keys(rows, users, items),
    )
    both = dated & numbered
    if not both.any():
        return keys
    # Such a row links its id to its date. Whatever is linked is one order, under its smallest key.
    nodes, distinct = pd.factorize(np.concatenate([keys, by_date[both]]))
    own, dates = nodes[: len(keys)], nodes[len(keys) :]
    links = coo_array((np.ones(len(dates), bool), (own[both], dates)), shape=(len(distinct),) * 2)
    component = connected_components(links, directed=False)[1][own]
    return pd.Series(keys).groupby(component).transform("min").to_numpy()


def split_within_users(rows: pd.DataFrame, shares: Shares, by_date: bool, seed: int) -> np.ndarray:
    """Each user's last orders are held out, and the first never is.

    Orders without a date count as the oldest, and ties fall at random. rows: `user`, `item`, `date`, `order`.
    """
    order, keys = pd.factorize(rows["order"].to_numpy())
    users = np.empty(len(keys), np.int64)
    users[order] = rows["user"]
    sizes = np.bincount(order[~pd.DataFrame({"order": order, "item": rows["item"].to_numpy()}).duplicated()])
    chance = _combine(keys, np.array([seed % 2**64], np.uint64))
    turn = np.lexsort([chance, *([_last_dates(rows, order)] if by_date else []), users])
    users, sizes = users[turn], sizes[turn]
    counts = np.bincount(users, sizes)
    end = np.cumsum(sizes) - (np.cumsum(counts) - counts)[users]
    first_valid, first_test = _cuts(counts[users], shares)
    middle = end - sizes / 2
    split = (middle > first_valid).astype(np.int8) + (middle > first_test)
    # Otherwise a user with two orders of four would have nothing to test at a share of 20%.
    split[(end == counts[users]) & (first_test < end)] = Split.TEST
    split[end == sizes] = Split.TRAIN
    return split[np.argsort(turn)][order]


def split_at_dates(rows: pd.DataFrame, shares: Shares) -> np.ndarray:
    """Two cuts in time for everyone. Rows of one date stay together."""
    order = pd.factorize(rows["order"])[0]
    dates = _last_dates(rows, order)[order]
    position = np.searchsorted(np.sort(dates), dates)
    first_valid, first_test = _cuts(np.array(len(rows)), shares)
    return (position >= first_valid).astype(np.int8) + (position >= first_test)


def split_from(rows: pd.DataFrame, start: pd.Timestamp, shares: Shares, seed: int) -> np.ndarray:
    """Orders from `start` on are test rows. Each user's latest before it are valid rows."""
    earlier = ~(rows["date"] >= start).groupby(rows["order"]).transform("any").to_numpy()
    valid, test = shares
    split = np.full(len(rows), Split.TEST, np.int8)
    split[earlier] = split_within_users(rows[earlier], (valid / (1 - test), 0), True, seed)
    return split


def with_stand_in_valid(data: Dataset) -> Dataset:
    """For data without valid rows: only its train rows, a fixed tenth of them relabelled as valid."""
    rows = data.rows_in(Split.TRAIN).reset_index(drop=True)
    ordered = rows if "order" in rows else rows.assign(order=pair_keys(rows, data.users, data.items))
    held_out = split_within_users(ordered, (0, STAND_IN_SHARE), False, seed=0) == Split.TEST
    return replace(data, rows=rows.assign(split=np.where(held_out, Split.VALID, Split.TRAIN).astype(np.int8)))


def _combine(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return hash_array(hash_array(first) + second)


def _last_dates(rows: pd.DataFrame, order: np.ndarray) -> np.ndarray:
    """Of each order, in seconds. A blank is the smallest."""
    return pd.Series(rows["date"].to_numpy().view(np.int64)).groupby(order).max().to_numpy()


def _cuts(count: np.ndarray, shares: Shares) -> tuple[np.ndarray, np.ndarray]:
    """The positions of the first valid row and the first test row among `count`."""
    valid, test = shares
    return (
        np.maximum(1, np.floor(count * (1 - valid - test) + 0.5)),
        np.maximum(1, np.floor(count * (1 - test) + 0.5)),
    )
