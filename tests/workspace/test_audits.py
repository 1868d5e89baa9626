import io
import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

from engine.analysis.audit.ablation import ablation_sentence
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
    assert unchanged["item_id"].tolist() == recommender.recommend()["item_id"].tolist()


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

    assert not ablations.whole_data(workspace, "clubs", recommender, found, silent)
    bare = workspace.train("clubs", "schgn", epochs=1, width=8, without="calories")
    assert not ablations.whole_data(workspace, "clubs", bare, found)
    cell = ablations.whole_data(workspace, "clubs", bare, found, silent)[0]
    sides = [
        side.evaluate().per_user("ndcg@10")[found.members[cell.group]].mean() for side in (recommender, bare)
    ]
    assert [cell.with_calories, cell.without_calories] == pytest.approx(sides)
    assert cell.gain.mean == pytest.approx(sides[0] - sides[1])
    worse = replace(cell, without_calories=0.2, gain=Estimate(-0.05, -0.07, -0.03))
    assert "lowers ranking quality by 25% for diners with tag" in ablation_sentence([worse])
    assert "no clear difference" in ablation_sentence([replace(cell, gain=Estimate(0.01, -0.01, 0.03))])

    request = ablations.training_apart("clubs", recommender, found, {"rule": "tag", "box": None})
    assert not ablations.is_trained_apart(recommender, found)
    ablations.train_apart(workspace, silent, **request.arguments)
    assert ablations.is_trained_apart(recommender, found)
    assert not ablations.is_trained_apart(recommender, recommender.audit())
    assert [np.isfinite(cell.gain.mean) for cell in ablations.apart(recommender, found)] == [True] * 6

    script = (
        "import sys; from engine import Workspace;"
        "Workspace().load('clubs', epochs=1, width=8).audit().to_json(); sys.exit('torch' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
