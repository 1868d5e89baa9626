"""Seeded property tests of the readers and the splits."""

import csv
import io
from contextlib import suppress
from datetime import datetime

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from engine.data.build import build_dataset
from engine.data.dataset import Split
from engine.data.export import to_csv
from engine.data.importing.cells import Column, calories
from engine.data.importing.dates import dates
from engine.data.options import BuildOptions
from engine.errors import PalateError
from tests.data.sources import CLEAN, read, triples

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=30)
words = st.text("aZ07é®’ ,;|\"'=+-@#\\", min_size=1, max_size=6).filter(lambda word: word == word.strip())
pairs = st.dictionaries(
    st.tuples(words, words), st.integers(1, 10).map(lambda n: n / 2), min_size=1, max_size=6
)
histories = st.dictionaries(st.tuples(st.integers(0, 4), st.integers(0, 20)), st.integers(0, 9), min_size=1)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("properties")


@seeded
@given(pairs, st.sampled_from(",;\t|"), st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]))
def test_exported_ids_come_back_as_typed_in_any_dialect(folder, rated, delimiter, encoding):
    table = pd.DataFrame(
        [(*pair, rating) for pair, rating in rated.items()], columns=["user", "item", "rating"]
    )
    csv.writer(out := io.StringIO(), delimiter=delimiter).writerows(csv.reader(io.StringIO(to_csv(table))))
    files = {"interactions.csv": out.getvalue().encode(encoding)}
    data = read(folder / "ids", files, encoding="cp1252", min_rating=0).data
    assert triples(data, "rating") == rated


@seeded
@given(
    st.lists(st.integers(0, 5_000_000), min_size=1, max_size=4),
    st.integers(0, 3),
    st.booleans(),
    st.booleans(),
)
def test_calories_are_read_right_or_refused(numbers, places, grouped, comma):
    values = [number / 10**places for number in numbers]
    cells = pd.Series([f"{value:{',' * grouped}.{places}f}" for value in values])
    column = Column("t", "kcal", cells.str.translate(str.maketrans(",.", ".,")) if comma else cells)
    assert calories(column, "comma" if comma else "point", False).tolist() == values
    if not column.text.str.fullmatch(r"\d+\.\d{3}").all():  # Such a column is taken to have three decimals.
        with suppress(PalateError):
            assert calories(column, None, False).tolist() == values


@seeded
@given(
    st.lists(st.datetimes(datetime(1980, 1, 1), datetime(2060, 1, 1)), min_size=1, max_size=3),
    st.sampled_from(["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%Y-%m-%d", "%d %B %Y", "%b %d, %Y"]),
    st.sampled_from(["%H:%M:%S", "%I:%M:%S %p"]),
)
def test_dates_are_read_right_or_ask_for_the_order(moments, day, time):
    column = Column("t", "date", pd.Series([moment.strftime(f"{day} {time}") for moment in moments]))
    try:
        assert dates(column, None).tolist() == [moment.replace(microsecond=0) for moment in moments]
    except PalateError as error:
        assert "--date-order" in str(error) and all(moment.day <= 12 for moment in moments)


@seeded
@given(st.sampled_from(sorted(CLEAN)), st.integers(0, 150), st.integers(0, 20), st.binary(max_size=5))
def test_a_corrupted_file_is_read_or_refused_and_never_crashes(folder, name, at, cut, noise):
    content = CLEAN[name].encode()
    try:
        assert len(
            read(folder / "noise", {**CLEAN, name: content[:at] + noise + content[at + cut :]}).data.rows
        )
    except PalateError as error:
        assert ".csv" in str(error) or "ids" in str(error) or "--min-rating" in str(error)


@seeded
@given(histories, st.sampled_from(["random", "user-date", "global-date"]), st.randoms())
def test_splits_keep_every_row_respect_time_and_ignore_the_order_of_rows(history, rule, random):
    assume(len(set(history.values())) > 1)
    listed = [(str(u), str(i), np.datetime64(day, "D")) for (u, i), day in history.items()]
    built = [
        build_dataset(pd.DataFrame(rows, columns=["user_id", "item_id", "date"]), options=BuildOptions(rule))[
            0
        ]
        for rows in (listed, random.sample(listed, len(listed)))
    ]
    rows = built[0].rows
    assert built[0].digest == built[1].digest and len(rows) == len(history)
    for group in [rows] if rule == "global-date" else [group for _, group in rows.groupby("user")]:
        train, test = (group["date"][group["split"] == split] for split in (Split.TRAIN, Split.TEST))
        assert len(train)
        assert group.groupby("date")["split"].nunique().eq(1).all()
        if rule != "global-date" and group["date"].is_unique:
            assert abs(len(test) - 0.2 * len(group)) <= 0.5
        if rule != "random" and len(test):
            assert train.max() <= test.min()
