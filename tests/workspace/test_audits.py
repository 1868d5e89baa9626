import io
import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

from engine.api import ablations
from engine.cli import app
from engine.errors import PalateError
from engine.evaluation.intervals import Estimate
from engine.evaluation.result import Protocol
from engine.progress import silent
from tests.factories import dataset, planted

HOSTILE = "=1+1 </script><i>c</i> ![x](http://localhost/a.png)"


def clubs(workspace, model="ease", edit=lambda items: items, **settings):
    data = planted(n_users=160, photos=False)
    users = data.users.assign(tag=[HOSTILE, "plain"] * 80).astype("str")
    workspace.add("clubs", replace(data, users=users, items=edit(data.items)))
    return workspace.train("clubs", model, **settings)


def audit(*arguments):
    result = CliRunner().invoke(
        app, ["audit", "clubs", "--model", "ease", *arguments], catch_exceptions=False
    )
    assert result.exit_code == 0
    return result.stdout


def test_the_command_gives_the_same_figures_in_every_form(workspace):
    recommender = clubs(workspace)
    content, users = json.loads(audit("--json")), pd.read_csv(io.StringIO(audit("--users")))
    assert list(users.columns[:2]) == ["user_id", "group"]
    assert users["ndcg@10"].mean() == pytest.approx(recommender.evaluate().estimate("ndcg@10").mean, abs=1e-5)
    for name, gap in users.groupby("group")["kcal_gap"].mean().items():
        assert content["groups"][name]["measures"]["kcal_gap"]["mean"] == pytest.approx(gap, abs=1e-4)
    assert content["findings"][0]["sentence"] in audit()
    unchanged = pd.read_csv(io.StringIO(audit("--lists", "--strength", "0")), dtype=str)
    assert unchanged["item_id"].tolist() == recommender.recommend(as_tested=True)["item_id"].tolist()


def test_any_attribute_drives_every_output(workspace):
    clubs(workspace, edit=lambda items: items.assign(sodium_mg=(3 - np.arange(48) % 4) * 300.0))
    options = ("--attribute", "sodium_mg")
    content, users = (
        json.loads(audit(*options, "--json")),
        pd.read_csv(io.StringIO(audit(*options, "--users"))),
    )
    assert users["group"][[0, 3]].tolist() == ["high", "low"]
    assert users["sodium_mg_history"][:4].tolist() == [900, 600, 300, 0]
    gap = users.groupby("group")["sodium_mg_gap"].mean()["low"]
    assert content["groups"]["low"]["measures"]["sodium_mg_gap"]["mean"] == pytest.approx(gap)
    text = audit(*options)
    assert f"{gap:.0f} mg more sodium" in text
    assert "kcal" not in text.lower() and "calorie" not in text.lower()


def test_the_fix_that_is_previewed_is_the_one_that_is_saved_and_the_two_can_be_set_side_by_side(workspace):
    base = clubs(workspace, "popularity")
    fix = base.audit().fix(0.8, nudge=-5)
    saved = workspace.calibrate("clubs", "popularity", "fixed", strength=0.8, nudge=-5)
    assert fix.changes_lists
    assert fix.table().equals(saved.recommend(as_tested=True).drop(columns="score"))
    paired = base.audit(against=saved).against
    assert [paired.changes(group) for group in paired.groups] == [fix.changes(group) for group in fix.groups]
    assert "under fixed" in paired.sentence()
    assert fix.sentence().startswith("The nudge offers diners")
    assert "already calibrated" in saved.audit().verdict().fix  # A second one could not be saved.


def test_outside_lists_that_are_short_or_missing_are_audited_and_said_to_be_so(workspace):
    base = clubs(workspace)
    lists = base.recommend(k=5, as_tested=True).query("user_id != '0'")
    found = workspace.import_lists("clubs", lists, "theirs").audit()
    assert (found.coverage.without_list, found.users()["ndcg@10"][0]) == (1, 0)
    assert "auc" not in found.users()
    assert found.verdict().fix.count("too short to re-rank") == 1
    assert json.loads(json.dumps(found.to_json(), allow_nan=False))["fix"]["lists_too_short"] == 159
    assert "Diners with no list" in found.to_html()


def test_an_unknown_item_inside_a_list_makes_it_neither_missing_nor_short(workspace):
    lists = clubs(workspace).recommend(k=20, as_tested=True).drop(columns="score")
    holed = lists.assign(
        item_id=lists["item_id"].mask(lists["rank"] == 1, "x").mask(lists["rank"] == 11, "y")
    )
    found = workspace.import_lists("clubs", holed, "theirs").audit()
    assert (found.coverage.without_list, found.fix().too_short) == (0, 0)
    assert set(found.fix().table()["rank"]) == set(range(2, 11))


def test_side_by_side_tells_what_is_wrong_with_the_other_lists(workspace):
    base = workspace.load("demo", "ease")
    filtered = workspace.import_lists("demo", base.recommend(), "theirs")
    found = base.audit(against=filtered)
    assert f"Of theirs: {filtered.warnings[0]}" in found.verdict().untold
    assert {f"Of theirs: {note}" for note in filtered.notes} <= set(found.notes)


def test_the_gate_exits_3_and_names_the_group_or_4_where_it_cannot_tell(workspace):
    clubs(workspace, "popularity", edit=lambda items: items.assign(salt_g=[1.0, *[np.nan] * 47]))

    def gate(*options):
        return CliRunner().invoke(
            app, ["audit", "clubs", "--model", "popularity", "--json", "--max-gap", *options]
        )

    failed = gate("50")
    assert (failed.exit_code, json.loads(failed.stdout)["gate"]["outcome"]) == (3, "exceeded")
    assert "Light eaters" in failed.stderr
    assert (gate("1000").exit_code, gate("1000", "--attribute", "salt_g").exit_code) == (0, 4)


def test_broken_restrictions_are_counted_and_no_address_reaches_an_export(workspace):
    data = planted(n_users=160, photos=False)
    users = data.users.assign(
        restrictions=["no salt", ""] * 80, email=[f"{n}@example.org" for n in range(160)]
    )
    workspace.add("clubs", replace(data, users=users.astype("str")))
    found = workspace.train("clubs", "popularity").audit()
    assert "100% of the 80 diners with restrictions" in found.verdict().findings[1].sentence
    assert found.to_json()["restrictions"]["broken_dishes"] == 800
    assert "@example" not in found.to_html() + json.dumps(found.to_json()) + found.users().to_csv()


def test_public_calls_take_what_their_siblings_take_or_name_the_cause(workspace):
    recommender = clubs(workspace)
    found = recommender.audit(protocol="full", box=(0, 400, 0, 900))
    assert found.grouping.names == ["selected", "others"]
    for wrong in (
        {"protocol": "sampled"},
        {"threshold": "x"},
        {"box": 3},
        {"against": "ease"},
        {"colour": 1},
    ):
        with pytest.raises(PalateError):
            recommender.audit(**wrong)
    for call in (found.fix, found.to_json, found.to_html, found.gate):
        with pytest.raises(PalateError, match="cannot be 'half'"):
            call("half")


def test_the_report_names_what_was_audited_and_keeps_text_as_text(workspace, tmp_path):
    recommender = clubs(workspace, edit=lambda items: items.assign(name=HOSTILE))
    audit("--rule", "tag", "--html", str(tmp_path / "report.html"))
    body = (tmp_path / "report.html").read_text("utf-8").partition("<body>")[2]
    assert recommender.data.digest in body
    assert recommender.checkpoint.weights_digest in body
    assert "&lt;i&gt;c&lt;/i&gt;" in body
    assert "<i>" not in body
    assert "\\u003ci" not in body
    assert f"'{HOSTILE}" in audit("--rule", "tag", "--users")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--json", "--users"], "Choose one"),
        (["--threshold", "2"], "--rule paper"),
        (["--rule", "age"], "lean, paper, activity, column:tag"),
        (["--strength", "2"], "0 to 1"),
        (["--attribute", "salt"], "Choose from calories"),
        (["--html", "no/such/folder.html"], "Could not write"),
    ],
)
def test_mistakes_name_the_remedy(workspace, arguments, message):
    clubs(workspace)
    with pytest.raises(PalateError, match=message):
        audit(*arguments)


def test_one_absurd_recipe_and_blank_calories_decide_no_mean(workspace):
    def edit(items):
        return items.assign(calories=[400_000, np.nan, *items["calories"][2:]])

    found = clubs(workspace, edit=edit).audit()
    assert found.measures.table[["kcal_list", "kcal_held_out"]].stack().between(150, 800).all()
    assert any("25 times the median" in note for note in found.notes)


@pytest.mark.parametrize("calories", [None, 300.0, np.nan])
def test_tiny_data_are_audited_without_a_verdict(workspace, calories):
    recipes = calories and [{"item_id": str(item), "calories": calories} for item in range(3)]
    rows = [("a", 0, "train"), ("a", 1, "test"), ("b", 0, "train"), ("cold", 2, "test")]
    workspace.add("tiny", dataset(rows, recipes))
    found = workspace.train("tiny", "popularity").audit()
    assert [finding.kind for finding in found.findings] == ["small"]
    assert found.users()["ndcg@10"].isna().tolist() == [False, True, False]
    assert json.loads(json.dumps(found.to_json(), allow_nan=False))["gaps"] == []
    assert "Too small to judge" in found.to_html()


def test_a_sample_says_so_and_still_groups_everyone(workspace):
    found = clubs(workspace).audit(protocol=Protocol(max_users=50))
    assert "sample of 50 of 160" in found.notes[0]
    assert found.users()[["group", "kcal_gap"]].count().tolist() == [160, 50]


def test_schgn_has_attention_and_table_5_and_then_needs_no_torch(workspace):
    recommender = clubs(workspace, "schgn", epochs=1, width=8)
    found = recommender.audit("tag")
    weights = found.attention[found.judged[0]]
    assert "calories" in weights
    assert sum(weight.mean for weight in weights.values()) == pytest.approx(1, abs=1e-4)

    assert not ablations.whole_data(workspace.context("clubs"), recommender, found, silent)
    bare = workspace.train("clubs", "schgn", epochs=1, width=8, without="calories")
    context = workspace.context("clubs")
    assert not ablations.whole_data(context, bare, found)
    ablation = ablations.whole_data(context, bare, found, silent)
    gain = ablation.gains[0]
    sides = [
        side.evaluate().per_user("ndcg@10")[found.members[gain.group]].mean() for side in (recommender, bare)
    ]
    assert [gain.with_calories, gain.without_calories] == pytest.approx(sides)
    assert gain.gain.mean == pytest.approx(sides[0] - sides[1])
    worse = replace(gain, without_calories=0.2, gain=Estimate(-0.05, -0.07, -0.03))
    assert "lowers ranking quality by 25% for diners with tag" in replace(ablation, gains=[worse]).sentence()
    level = replace(gain, gain=Estimate(0.01, -0.01, 0.03))
    assert "no clear difference" in replace(ablation, gains=[level]).sentence()

    request = ablations.training_apart("clubs", recommender, found, {"rule": "tag", "box": None})
    assert not ablations.is_trained_apart(recommender, found)
    ablations.train_apart(workspace, silent, **request.arguments)
    assert ablations.is_trained_apart(recommender, found)
    assert not ablations.is_trained_apart(recommender, recommender.audit())
    assert [np.isfinite(one.gain.mean) for one in ablations.apart(context, recommender, found).gains] == [
        True
    ] * 6

    script = (
        "import sys; from engine import Workspace;"
        "Workspace().load('clubs', epochs=1, width=8).audit().to_json(); sys.exit('torch' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
