"""No split cuts an order, and a few more rows barely change it."""

import numpy as np
import pandas as pd
import pytest

from engine.data.build import build_dataset
from engine.data.dataset import Split
from engine.data.options import BuildOptions
from engine.data.splits import with_stand_in_valid
from tests.data.sources import triples

MENU = pd.DataFrame({"item_id": ["0"], "calories": [100.0]})


def orders(per_user, users=60, seed=0):
    """Orders of four dishes, on a day each. Nobody repeats a dish."""
    rng = np.random.default_rng(seed)
    return pd.DataFrame(
        {
            "user_id": f"u{user}",
            "item_id": str(item),
            "order_id": f"#{at // 4}",
            "date": pd.Timestamp("2024-01-01") + pd.Timedelta(days=at // 4),
        }
        for user in range(users)
        for at, item in enumerate(rng.choice(100, 4 * per_user, replace=False))
    )


def sides(table, data):
    """How many splits each order lies in."""
    found = triples(data, "split")
    split = pd.Series([found.get(pair) for pair in zip(table["user_id"], table["item_id"], strict=True)])
    return split.groupby([table["user_id"], table["order_id"]]).nunique()


@pytest.mark.parametrize("recipes", [MENU, None])
@pytest.mark.parametrize("without", ["date", "order_id"])
def test_of_two_orders_one_is_trained_on_and_one_is_tested(recipes, without):
    table = orders(2)
    data, _ = build_dataset(table.drop(columns=without), recipes)
    assert sides(table, data).eq(1).all()
    assert set(data.activity) == set(np.diff(data.test.indptr)) == {4}


@pytest.mark.parametrize(
    "options",
    [{"split": "random"}, {"split": "user-date"}, {"split": "global-date"}, {"test_from": "2024-01-06"}],
)
def test_an_order_whose_lines_have_their_own_times_stays_whole(options):
    table = orders(7)
    table["date"] += pd.to_timedelta(np.arange(len(table)) % 4 * 20 - 30, "s")
    data, _ = build_dataset(table, MENU, options=BuildOptions(**options))
    assert sides(table, data).eq(1).all() and data.test.nnz


def test_two_order_ids_of_one_day_stay_together():
    table = orders(5)
    data, _ = build_dataset(table.assign(order_id=table["item_id"]))
    assert sides(table, data).eq(1).all() and data.test.nnz == 60 * 4


@pytest.mark.parametrize("without", ["date", "order_id"])
def test_the_stand_in_for_valid_rows_keeps_orders_whole(without):
    table = orders(4)
    stand_in = with_stand_in_valid(build_dataset(table.drop(columns=without))[0])
    assert sides(table, stand_in).le(1).all() and stand_in.valid.nnz == 60 * 4


def test_the_stand_in_does_not_depend_on_test_rows():
    train = orders(4).assign(split=Split.TRAIN)
    # New users and items, and rows that would link a user's first order to the second.
    tests = [orders(1, 90, seed=1).assign(item_id=lambda t: "new " + t["item_id"], order_id="#1"), train[:0]]
    first, second = (
        triples(
            with_stand_in_valid(build_dataset(pd.concat([test.assign(split=Split.TEST), train]))[0]), "split"
        )
        for test in tests
    )
    assert first == second


def test_one_date_for_the_whole_file_is_ignored():
    table = orders(3).drop(columns="order_id")
    data, notes = build_dataset(table.assign(date=pd.Timestamp("2024-05-01")), MENU)
    assert data.digest == build_dataset(table.drop(columns="date"), MENU)[0].digest
    assert "Ignored the dates, since the whole file has one date: 2024-05-01." in notes


def test_a_split_column_wins_and_the_orders_that_it_cuts_are_counted():
    table = orders(2, users=5)
    data, notes = build_dataset(table.assign(split=np.where(table.index % 8 == 7, Split.TEST, Split.TRAIN)))
    assert data.test.nnz == 5 and "cuts 5 orders of 10." in notes[0]
    whole = table.assign(split=np.where(table["order_id"] == "#1", Split.TEST, Split.TRAIN))
    assert "cuts" not in " ".join(build_dataset(whole)[1])


@pytest.mark.parametrize("recipes", [MENU, None])
@pytest.mark.parametrize("without", [["date", "order_id"], ["date"], []])
def test_two_percent_more_rows_keep_most_test_rows(recipes, without):
    table = orders(5, users=200)
    more = table.sample(80, random_state=0).assign(
        user_id=lambda t: t["user_id"].mask(np.arange(80) < 20, "a"),
        item_id=[f"-{n % 9}" for n in range(80)],
        order_id="#9",
        date=pd.Timestamp("2024-02-01"),
    )
    before, after = (
        {pair for pair, split in triples(data, "split").items() if split == Split.TEST}
        for rows in (table, pd.concat([more, table]))
        for data in [build_dataset(rows.drop(columns=without), recipes)[0]]
    )
    assert len(before & after) >= 0.9 * len(before) > 0


def test_everything_from_a_date_is_held_out_whatever_the_files_say():
    table = orders(9).assign(split=Split.TRAIN)
    rows = build_dataset(table, MENU, options=BuildOptions(test_from="2024-01-08"))[0].rows
    days = rows["date"].dt.day.groupby(rows["split"]).agg(set).tolist()
    assert days == [{1, 2, 3, 4, 5, 6}, {7}, {8, 9}]
