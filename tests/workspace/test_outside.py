"""Lists from another system, and calibrations, as recommenders."""

import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import pytrec_eval

from engine import PalateError, Workspace
from engine.analysis.outside.lists import OutsideLists
from engine.data.dataset import Split
from tests.factories import dataset, planted

MANUAL = Path(__file__).parents[2] / "docs/outside-lists.md"


def frame(lists):
    rows = [(user, item, rank) for user, items in lists.items() for rank, item in enumerate(items, 1)]
    return pd.DataFrame(rows, columns=["user_id", "item_id", "rank"])


@pytest.fixture
def ours(workspace):
    """The demo's EASE, and its tested lists in a shuffled order."""
    ease = workspace.load("demo", "ease")
    return ease, ease.recommend(k=100, as_tested=True).sample(frac=1, random_state=0)


def test_our_own_lists_give_the_same_figures_and_audit(workspace, ours):
    ease, lists = ours
    outside = workspace.import_lists("demo", lists, "theirs")
    expected, found = ease.evaluate().summary(), outside.evaluate().summary()
    assert expected.keys() - found.keys() <= {"auc", "new_ndcg@10"} and "auc" not in found
    assert [value.mean for value in found.values()] == pytest.approx(
        [expected[key].mean for key in found], abs=1e-4
    )
    assert any("AUC" in note for note in outside.evaluate().notes) and not outside.warnings
    theirs, own = outside.audit().users(), ease.audit().users()
    pd.testing.assert_frame_equal(
        theirs[["group", "kcal_gap", "ndcg@10"]], own[["group", "kcal_gap", "ndcg@10"]]
    )
    assert "theirs" in set(workspace.compare("demo")["leaderboard"]["model"])
    assert "theirs" in workspace.compare("demo", "auc")["notes"]["note"][0]
    with pytest.raises(PalateError, match="score for every item"):
        outside.evaluate("sampled")


def test_metrics_equal_trec_eval(workspace):
    data, rng = workspace.add("clubs", planted()).load(), np.random.default_rng(0)
    rows = workspace.rows("clubs")
    pairs = pd.merge(data.users, data.items["item_id"], "cross").sample(frac=0.3, random_state=0)
    pairs = pd.concat([pairs, data.users.assign(item_id="unknown")]).merge(rows, "left")
    pairs = pairs[~pairs["split"].isin(["train", "valid"])][["user_id", "item_id"]]
    lists = pairs.assign(score=rng.permutation(len(pairs)).astype(float))
    result = workspace.import_lists("clubs", lists, "theirs").evaluate()
    relevant = {
        user: dict.fromkeys(own["item_id"], 1)
        for user, own in rows[rows["split"] == "test"].groupby("user_id")
    }
    run = {user: own.set_index("item_id")["score"].to_dict() for user, own in lists.groupby("user_id")}
    names = {"ndcg_cut_10": "ndcg@10", "recall_5": "recall@5", "P_20": "precision@20", "success_10": "hit@10"}
    judged = pytrec_eval.RelevanceEvaluator(relevant, {"ndcg_cut", "recall", "P", "success"}).evaluate(run)
    for theirs, name in names.items():
        expected = [judged[user][theirs] for user in data.users["user_id"][result.users]]
        assert result.per_user(name).tolist() == pytest.approx(expected) and any(expected)


def test_oddities_are_counted_and_a_missing_list_is_a_miss(workspace):
    rows = [(user, item, split) for user in "ab" for item, split in (("p", "train"), ("q", "test"))]
    workspace.add("x", dataset([*rows, ("c", "r", "train")]))
    outside = workspace.import_lists("x", frame({"a": "pqqr?", "ghost": "q"}), "theirs")
    assert outside.evaluate().per_user("hit@1").tolist() == [1, 0]
    report = "\n".join(outside.notes)
    for counted in (
        "no list.*: 1",
        "closed up: 1",
        "shorter than 10: 1",
        "Repeats.*: 1",
        "user ids.*: 1",
        r"item ids.*'\?'",
    ):
        assert re.search(counted, report)
    remarks = []
    assert outside.recommend("b", remark=remarks.append).empty and "no list for this user" in remarks[0]
    assert len(outside.recommend(k=1, remark=remarks.append)) == 1
    assert "2 of 3, and 2 of those empty" in remarks[-1]
    assert outside.recommend()[["rank", "item_id"]].to_numpy().tolist() == [[1, "r"]]
    with pytest.raises(PalateError, match="None of the user ids"):
        workspace.import_lists("x", frame({"ghost": "q"}), "other")


def test_tied_scores_give_one_order_whatever_the_rows(workspace):
    workspace.add("clubs", planted())
    tied = pd.DataFrame({"user_id": "0", "item_id": map(str, range(48)), "score": 1.0})
    first, second = (
        workspace.import_lists("clubs", rows, "a", True).recommend() for rows in (tied, tied[::-1])
    )
    assert first.equals(second) and not first["item_id"].astype(int).is_monotonic_increasing


def test_one_long_list_does_not_widen_the_others(workspace, monkeypatch):
    workspace.add("clubs", planted())
    unknown = [f"gone {n}" for n in range(2000)]
    lists = {str(user): ["1", "2", "3"][: user % 4] for user in range(80)} | {"0": [*unknown, "1"]}
    outside, cells, padded = workspace.import_lists("clubs", frame(lists), "theirs"), [], OutsideLists._padded
    monkeypatch.setattr(
        OutsideLists, "_padded", lambda *given: cells.append(len(given[1]) * given[2]) or padded(*given)
    )
    expected = frame(lists).merge(workspace.rows("clubs"), "left").query("split.isna() & item_id < 'g'")
    columns = ["user_id", "item_id"]
    assert sorted(outside.recommend()[columns].values.tolist()) == sorted(expected[columns].values.tolist())
    assert sum(cells) < 2 * len(frame(lists))


def test_the_two_usual_mistakes_are_named_wherever_the_figures_go(workspace, ours):
    ease, lists = ours
    filtered = workspace.import_lists("demo", ease.recommend(), "filtered")
    assert "already has them" in filtered.warnings[0]
    remembered = (
        workspace.rows("demo").query("split == 'test'").sample(frac=0.3, random_state=0).assign(rank=0)
    )
    leaked = workspace.import_lists(
        "demo", pd.concat([remembered, lists])[["user_id", "item_id", "rank"]], "leaked"
    )
    assert "trained on the test rows" in leaked.warnings[0]
    assert leaked.warnings[0] in leaked.audit().notes and len(workspace.compare("demo")["notes"]) == 2


def test_lists_last_as_long_as_their_split_and_can_be_replaced_and_deleted(workspace):
    data = planted()
    workspace.add("clubs", data)
    before = workspace.import_lists("clubs", frame({"0": ["1"]}), "My lists").evaluate()
    for label, cause in (
        ("My lists", "--replace"),
        *((odd, "cannot be called") for odd in ("ease", "EASE", "")),
    ):
        with pytest.raises(PalateError, match=cause):
            workspace.import_lists("clubs", frame({"0": ["2"]}), label)
    workspace.import_lists("clubs", frame({"0": ["2"]}), "My lists", replace=True)
    assert (workspace.load("clubs", "My lists").evaluate().lists != before.lists).any()
    workspace.add("clubs", replace(data, items=data.items.assign(calories=1.0)), replace=True)
    assert [found.key for found in workspace.recommenders("clubs")] == ["My lists"]
    workspace.add("clubs", replace(data, rows=data.rows[1:]), replace=True)
    assert not workspace.recommenders("clubs")
    workspace.add("clubs", data, replace=True)
    workspace.delete("clubs", "My lists")
    assert not workspace.recommenders("clubs") and not list(workspace.home.rglob("*.npz"))


def test_a_saved_calibration_is_the_audits_fix_and_explains_itself(workspace, ours):
    ease, _ = ours
    workspace.calibrate("demo", "ease", "lighter", nudge=-10)
    saved, users = Workspace(workspace.home).load("demo", "lighter"), ease.evaluate().users
    preview = ease.audit().fix(1, nudge=-10).table()
    assert (
        saved.recommend(preview["user_id"].unique(), as_tested=True)["item_id"].tolist()
        == preview["item_id"].tolist()
    )
    kcal = [ease.data.calories[each.lists(users, 10).items].mean() for each in (ease, saved)]
    assert kcal[1] < 0.95 * kcal[0] and saved.recommend().merge(workspace.rows("demo")).empty
    last = saved.recommend("d0007").iloc[-1]
    why = saved.explain("d0007", last["item_id"]).to_json()
    parts = {part["name"]: part["value"] for part in why["contributions"]}
    assert why["baseline"] + sum(parts.values()) == pytest.approx(last["score"], abs=1e-5)
    assert why["rank"] == 10 and "calibration" in parts
    assert saved.recommend(max={"calories": 500}).merge(ease.data.items)["calories"].max() <= 500


def test_a_calibration_is_fitted_alike_whoever_has_test_rows_and_whatever_is_stored(workspace):
    data = planted()
    fewer = data.rows[(data.rows["split"] != Split.TEST) | (data.rows["user"] % 3 == 0)]
    found = []
    for name, rows in (("all", data.rows), ("fewer", fewer.reset_index(drop=True))):
        workspace.add(name, replace(data, rows=rows))
        base = workspace.train(name, "popularity")
        if name == "fewer":
            base.evaluate()
        found.append(workspace.calibrate(name, "popularity", "fixed").recommend(as_tested=True))
    assert found[0].equals(found[1]) and not found[0].equals(base.recommend(as_tested=True))


def test_a_calibration_needs_long_lists_and_goes_with_its_base_and_attribute(workspace):
    data = planted()
    data = replace(data, items=data.items.assign(price=np.arange(48.0)))
    workspace.add("clubs", data)
    lists = workspace.train("clubs", "ease").recommend(k=30, as_tested=True)
    workspace.import_lists("clubs", lists[lists["rank"] <= 10], "short")
    with pytest.raises(PalateError, match="too short to re-rank"):
        workspace.calibrate("clubs", "short", "fixed")
    workspace.import_lists("clubs", lists, "long")
    workspace.calibrate("clubs", "long", "fixed")
    workspace.calibrate("clubs", "ease", "cheap", "price", nudge=-20)
    for base, label in (("fixed", "twice"), ("long", "long"), ("ease", "long")):
        with pytest.raises(PalateError, match="calibrat"):
            workspace.calibrate("clubs", base, label, replace=True)
    before = workspace.load("clubs", "fixed").evaluate()
    short = workspace.import_lists("clubs", lists[lists["rank"] <= 5], "long", replace=True).evaluate()
    after = workspace.load("clubs", "fixed")
    assert "too short" in after.notes[0] and after.evaluate().lists.tolist() == short.lists.tolist()
    assert before.lists.tolist() != short.lists.tolist()
    workspace.delete("clubs", "long")
    told = []
    workspace.add(
        "clubs", replace(data, items=data.items.assign(price=1.0)), replace=True, confirm=told.extend
    )
    assert told == ["cheap"] and [found.label for found in workspace.recommenders("clubs")] == [
        "short",
        "EASE",
    ]


def test_the_manuals_example_runs_and_its_audit_needs_no_torch(workspace, tmp_path, monkeypatch):
    commands, script = re.findall(r"```\w*\n(.*?)```", MANUAL.read_text(), re.DOTALL)
    (tmp_path / "als.py").write_text(script)
    (tmp_path / "torch.py").write_text("raise SystemExit('torch was imported')")
    monkeypatch.setenv("PYTHONPATH", f"{tmp_path}:{MANUAL.parents[1]}")
    shell = commands.replace("python", sys.executable).replace("palate", f"{sys.executable} -m engine.cli")
    done = subprocess.run(["sh", "-ec", shell], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0 and "als on demo" in done.stdout and "Warning: these" not in done.stdout, (
        done.stderr
    )
    scores = [
        workspace.load("demo", name).evaluate().estimate("ndcg@10").mean for name in ("als", "popularity")
    ]
    assert scores[0] > scores[1]


def test_a_menu_can_be_a_path_as_text_and_lists_take_no_idle_option(workspace, tmp_path):
    workspace.add("clubs", planted())
    lists = frame({"0": ["1", "2", "13"]})
    (tmp_path / "menu.csv").write_text("recipe_id\n13\n")
    offered = workspace.import_lists("clubs", lists, "theirs").recommend(menu=str(tmp_path / "menu.csv"))
    assert offered["item_id"].tolist() == ["13"]
    with pytest.raises(PalateError, match="no option 'split'"):
        workspace.import_lists("clubs", lists, "other", split="random")


def test_without_calories_a_calibration_takes_the_attribute_that_an_audit_does(workspace):
    data = planted()
    workspace.add("clubs", replace(data, items=data.items.assign(calories=np.nan, price=np.arange(48.0))))
    workspace.train("clubs", "ease")
    assert workspace.calibrate("clubs", "ease", "fixed").calibration.attribute == "price"
