from dataclasses import replace
from io import StringIO

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

from engine.analysis.exposure import Exposure
from engine.analysis.groups.item_groups import item_groups
from engine.cli import app
from engine.errors import PalateError
from engine.evaluation.lists import evaluate_lists
from engine.evaluation.result import Protocol
from tests.factories import dataset, planted


@pytest.fixture
def exposure():
    """Ana, Bo and Cy are judged. Dee has no test row, and recipe e no train row."""
    rows = [(user, "a", "train") for user in ("ana", "bo", "cy")]
    rows += [("dee", item, "train") for item in "abcd"]
    rows += [("ana", "b", "test"), ("ana", "e", "test"), ("bo", "c", "test"), ("cy", "e", "test")]
    courses = dict(zip("abcde", ["main", "main", "side", "side", None], strict=True))
    data = dataset(rows, [{"item_id": item, "course": course} for item, course in courses.items()])
    by_user = {"ana": [1, 2, 4], "bo": [3, 1, 2], "cy": [1, -1, -1]}
    lists = np.array([by_user[user] for user in data.users["user_id"] if user in by_user])
    return Exposure(evaluate_lists(lists, data, Protocol()), k=2)


def test_the_table_counts_offers_against_choices(exposure):
    table = exposure.table().set_index("item_id")
    assert table.index.tolist() == list("bcdea")
    assert table[["offered", "chosen", "both"]].to_numpy().T.tolist() == [
        [3, 1, 1, 0, 0],
        [1, 1, 0, 2, 0],
        [1, 0, 0, 0, 0],
    ]
    assert table.loc["b", ["offered_share", "chosen_share", "mean_rank"]].tolist() == [3 / 5, 1 / 4, 4 / 3]
    assert np.isnan(table.loc["e", "mean_rank"])
    assert exposure.never_offered.tolist() == [4, 0]
    assert exposure.most_offered.tolist() == [1, 2, 3]


def test_concentration(exposure):
    assert exposure.halves() == (1, 1)
    curve = exposure.concentration().set_index("items")
    assert curve.loc[[0, 1, 2, 5]].to_numpy() == pytest.approx(
        np.array([[0, 0], [0.6, 0.5], [0.8, 0.75], [1, 1]])
    )


def test_shares_by_newness_and_by_a_column(exposure):
    assert exposure.by("newness").to_numpy().tolist()[0] == ["New: no earlier choice", 1, 1, 0, 0.5]
    assert exposure.by("course").set_index("group")["offered_share"].to_dict() == {
        "main": 0.6,
        "side": 0.4,
        "(blank)": 0,
    }
    with pytest.raises(PalateError, match="popularity, newness, course"):
        exposure.by("colour")


def test_one_dishs_audience(exposure):
    ids = exposure.data.users["user_id"]
    audience = {ids[user]: (rank, chose) for user, rank, chose in exposure.audience(1).to_numpy()}
    assert audience == {"ana": (1, True), "bo": (2, False), "cy": (1, False)}
    assert exposure.by_diners(1, "activity")[["diners", "offered", "chose"]].sum().tolist() == [3, 3, 1]


def test_bands_follow_train_rows_and_their_dates():
    data = dataset([(user, item, "train") for item in range(10) for user in range(item + 1)])
    dates = pd.Timestamp("2024-01-01") - pd.to_timedelta(data.rows["item"], "D")
    groups = item_groups(replace(data, rows=data.rows.assign(date=dates)))
    assert groups["popularity"].codes.tolist() == [2] * 5 + [1] * 4 + [0]
    assert list(groups["newness"][[0, 1, 9]]) == ["Newest tenth", "Rest of the newer half", "Older half"]
    assert list(item_groups(data)) == ["popularity"]


def test_lists_longer_than_are_measured_are_refused(exposure):
    with pytest.raises(PalateError, match="1 to 50"):
        Exposure(exposure.evaluation, 51)


def test_the_command_prints_the_table(workspace):
    workspace.add("clubs", planted(photos=False))
    lists = workspace.train("clubs", "popularity").recommend(k=3, as_tested=True)
    printed = CliRunner().invoke(app, ["exposure", "clubs", "--model", "popularity", "-k", "3"]).stdout
    table = pd.read_csv(StringIO(printed), dtype={"item_id": str}).set_index("item_id")
    assert len(table) == 48
    assert table["offered"][table["offered"] > 0].to_dict() == lists["item_id"].value_counts().to_dict()
