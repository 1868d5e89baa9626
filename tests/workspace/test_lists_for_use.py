"""What `recommend` gives by default, and how dislikes and the test rows bear on it."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import torch

from engine import PalateError
from engine.data.build import build_dataset
from engine.data.dataset import Split, row_of
from engine.evaluation.negatives import NegativeSampler
from tests.factories import planted


def rated(*rows):
    """Two pairs of dishes that go together, a-b and x-y, and then the given rows."""
    crowd = [(f"{pair}{n}", item, "train", 5) for pair in ("ab", "xy") for n in range(6) for item in pair]
    table = pd.DataFrame([*crowd, *rows], columns=["user_id", "item_id", "split", "rating"])
    return build_dataset(table.assign(split=[Split[name.upper()] for name in table["split"]]))[0]


def listed(recommender, user, **options):
    return recommender.recommend(user, **options)["item_id"].tolist()


@pytest.mark.parametrize("model", ["ease", "mfbpr"])
def test_lists_for_use_hold_nothing_that_the_diner_has(workspace, model):
    data = workspace.add("clubs", planted()).load()
    recommender = workspace.train("clubs", model, **{"epochs": 2} if model == "mfbpr" else {})
    had = workspace.rows("clubs")
    assert len(recommender.recommend()) == 10 * data.n_users
    assert recommender.recommend().merge(had).empty
    assert set(recommender.recommend(as_tested=True).merge(had)["split"]) == {"test"}
    tested = recommender.lists(recommender.evaluate().users, 10, as_tested=True).items
    assert (tested == recommender.evaluate().lists[:, :10]).all()


def test_lists_for_use_build_on_all_that_was_liked_and_on_no_dislike(workspace):
    workspace.add("x", rated(("new", "x", "test", 5), ("new", "a", "test", 1), ("other", "a", "test", 5)))
    ease = workspace.train("x", "ease", l2=1)
    assert ease.recommend("new").set_index("item_id")["score"].to_dict() == {
        "y": pytest.approx(6 / 7),
        "b": 0,
    }
    assert listed(ease, "other")[0] == "b"
    for as_tested in (False, True):
        first = ease.recommend("new", as_tested=as_tested).iloc[0]
        why = ease.explain("new", first["item_id"], as_tested)
        assert (why.rank, why.score) == (1, pytest.approx(first["score"]))


def test_a_tested_list_omits_earlier_dislikes_and_keeps_a_later_one_as_a_miss(workspace):
    rows = [
        ("ana", "a", "train", 5),
        ("ana", "x", "valid", 1),
        ("ana", "b", "test", 1),
        ("ana", "y", "test", 4),
    ]
    data = workspace.add("x", rated(*rows)).load()
    ease, ana = workspace.train("x", "ease", l2=1), data.user_index("ana")
    assert listed(ease, "ana", as_tested=True) == ["b", "y"] and listed(ease, "ana") == []
    assert ease.evaluate().per_user("hit@1").tolist() == [0]
    drawn = NegativeSampler(data, 5, True, torch.device("cpu")).draw(torch.tensor([ana]), 0)
    assert drawn[drawn >= 0].tolist() == [data.item_index("b")]


def test_lists_for_use_take_the_latest_rating(workspace):
    data = workspace.add(
        "x", rated(("ana", "a", "train", 5), ("ana", "x", "train", 5), ("ana", "a", "test", 1))
    ).load()
    ease = workspace.train("x", "ease", l2=1)
    assert len(row_of(data.train, data.user_index("ana"))) == 2
    scores = ease.recommend("ana")["score"].tolist()
    assert scores == pytest.approx(ease.model.weights[data.item_index("x"), [3, 1]].tolist())
    assert listed(ease, "ana") == ["y", "b"]


def test_limits_leave_lists_full_and_restrictions_bind_only_lists_for_use(workspace):
    data = planted()
    restricted = data.users.assign(restrictions=["no peanuts", *[None] * (data.n_users - 1)])
    workspace.add(
        "clubs",
        replace(
            data, users=restricted, items=data.items.assign(ingredients=[["peanut"], ["rice"], ["rice"]] * 16)
        ),
    )
    ease = workspace.train("clubs", "ease")
    light = ease.recommend(max={"calories": 600}).merge(data.items)
    assert light["calories"].max() <= 600 and len(light) == 10 * data.n_users
    assert set(ease.recommend(menu=[1, 2])["item_id"]) == {"1", "2"}
    unsafe = set(data.items["item_id"][::3])
    assert not unsafe & set(listed(ease, "0", k=48)) and unsafe & set(listed(ease, "0", k=48, as_tested=True))


def test_calls_take_what_their_siblings_take(workspace):
    workspace.add("clubs", planted())
    ease = workspace.train("clubs", "ease")
    assert list(ease.recommend([])) == list(ease.recommend("7")) and ease.recommend([]).empty
    for same in (7, np.int64(7), ["7"], pd.Series([7]), np.array(["7"]), {"7"}):
        assert listed(ease, same, k=np.int64(3)) == listed(ease, "7", k=3.0)
    assert ease.audit(protocol="full").findings == ease.audit().findings
    assert ease.explain(7, 3).score == ease.explain("7", "3").score
    assert "leaderboard" in workspace.compare("clubs", protocol=ease.evaluate().protocol)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda w, m: m.recommend("d0007", k=2.5), "k cannot be 2.5"),
        (lambda w, m: m.recommend("d0007", k=None), "k cannot be None"),
        (lambda w, m: m.recommend([None]), "user_ids cannot"),
        (lambda w, m: m.recommend("d0007", length=3), "length"),
        (lambda w, m: m.explain("d0007", None), "item_id cannot"),
        (lambda w, m: m.evaluate(5), "no protocol called"),
        (lambda w, m: m.evaluate().estimate(10), "no metric 10"),
        (lambda w, m: m.audit(protocol="sampled"), "full"),
        (lambda w, m: m.audit(rule="paper", threshold="wide"), "threshold cannot"),
        (lambda w, m: m.fused_at("half"), "alpha cannot"),
        (lambda w, m: w.load(None), "name cannot"),
        (lambda w, m: w.dataset(["demo"]), "name cannot"),
        (lambda w, m: w.train("demo", 5), "no model called"),
        (lambda w, m: w.train("demo", "ease", report="loud"), "report cannot"),
        (lambda w, m: w.compare("demo", metric=None), "metric cannot"),
        (lambda w, m: w.import_data(None, "x"), "path cannot"),
    ],
)
def test_a_wrong_argument_is_named(workspace, call, cause):
    with pytest.raises(PalateError, match=cause):
        call(workspace, workspace.load("demo", "ease"))
