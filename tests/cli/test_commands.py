"""train, list, evaluate, recommend and explain, as a user types them."""

import io
import json
import os
import subprocess
import sys
from dataclasses import replace

import pandas as pd
import pytest

from engine.cli import main
from tests.factories import dataset, planted

QUICK = "--set epochs=2"


@pytest.fixture
def palate(workspace, monkeypatch, capsys):
    """Runs a command line on a workspace holding `clubs`. Returns its output or, if it must fail, why."""
    workspace.add("clubs", planted())

    def run(line, fails=False):
        monkeypatch.setattr(sys, "argv", ["palate", *line.split()])
        with pytest.raises(SystemExit) as ended:
            main()
        assert bool(ended.value.code) == fails, ended.value.code
        output = capsys.readouterr().out
        return ended.value.code if fails else output

    return run


def test_from_training_to_an_explanation(palate, workspace):
    choice = f"clubs --model schgn --levels 5 --without ssl {QUICK}"
    assert "SCHGN tuned" in palate(f"train {choice}")

    result = json.loads(palate(f"evaluate {choice} --json"))
    ndcg = result["metrics"]["ndcg@10"]
    assert (result["protocol"], result["users"]) == ("full", 80) and ndcg["low"] < ndcg["mean"] < ndcg["high"]
    assert f"{ndcg['mean']:.4f}" in palate(f"evaluate {choice}")

    lists = pd.read_csv(
        io.StringIO(palate(f"recommend {choice} --all -k 3")), dtype={"user_id": str, "item_id": str}
    )
    assert list(lists) == ["user_id", "rank", "item_id", "score"] and len(lists) == 240
    from_api = workspace.load("clubs", levels=5, alpha_ssl=0, epochs=2).recommend("7", k=3)
    assert lists[lists["user_id"] == "7"]["item_id"].tolist() == from_api["item_id"].tolist()

    best = from_api.iloc[0]
    why = json.loads(palate(f"explain {choice} --user 7 --item {best['item_id']} --json"))
    assert why["rank"] == 1 and why["score"] == pytest.approx(best["score"])
    assert {part["name"] for part in why["components"]} == {"recipe", "ingredients", "image", "calories"}
    assert "salt" in palate(f"explain {choice} --user 7 --item {best['item_id']}")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("train nowhere --model ease", "no data set called 'nowhere'"),
        ("train clubs --model magic", "no model called 'magic'"),
        ("train clubs --model ease --levels 5", "no setting 'levels'"),
        ("train clubs --model ease --preset paper", "no paper preset"),
        ("train clubs --set epochs", "--set cannot read"),
        ("train clubs --set data=1", "--set cannot read"),
        ("train clubs --set without=None", "without cannot be"),
        (f"train clubs --device cpu --set width={10**15}", "does not fit in the memory"),
        ("import ~no-such-user/export --name x", "nothing at ~no-such-user"),
        ("delete nowhere", "no data set called 'nowhere'"),
        ("train clubs --device tpu", "device cannot be 'tpu'"),
        ("evaluate clubs --model schgn", "palate train clubs --model schgn"),
        ("evaluate clubs --model ease --protocol half", "no protocol called"),
        ("evaluate clubs --model ease --alpha 0.5", "has no fusion α"),
        ("recommend clubs --model ease", "--user ID or --all"),
        ("recommend clubs --model ease --user 007", "no diner with the id '007'"),
        ("recommend clubs --model ease --all -k 0", "k cannot be 0"),
        ("explain clubs --model ease --user 1 --item soup", "no recipe with the id 'soup'"),
    ],
)
def test_a_mistake_gets_one_message(palate, line, message):
    palate("train clubs --model ease")
    assert message in palate(line, fails=True)


@pytest.mark.parametrize(
    "choice",
    [
        f"--model schgn --levels 5 --without ssl --without images --set title_words=false {QUICK}",
        "--model bcpmlp --preset paper --seed 3 --set alpha=None --set epochs=1 --set source_epochs=1",
    ],
)
def test_list_shows_the_options_that_choose_a_checkpoint(palate, choice):
    trained = palate(f"train clubs {choice}").partition(" on clubs")[0]
    listed = palate("list").splitlines()[-1]
    result = json.loads(palate(f"evaluate clubs --json {listed[listed.index('--model') :]}"))
    assert result["checkpoint"] == trained


def test_on_large_data_evaluate_judges_everyone_unless_asked_for_the_sample(palate, workspace, monkeypatch):
    monkeypatch.setattr("engine.evaluation.result.AFFORDABLE_PAIRS", 0)
    workspace.add("many", planted(n_users=1010, photos=False))
    palate("train many --model popularity")
    everyone, sample = (
        json.loads(palate(f"evaluate many --model popularity --json {flag}")) for flag in ("", "--sample")
    )
    assert (everyone["users"], sample["users"]) == (1010, 1000) and "seeded sample" in sample["notes"][0]


def test_ease_with_too_small_an_l2_gets_a_message(palate, workspace):
    workspace.add("twins", dataset([("a", 0, "train"), ("a", 1, "train")]))
    assert "l2 as small as 1e-30" in palate("train twins --model ease --set l2=1e-30", fails=True)


def test_a_diverged_run_writes_no_checkpoint(palate, workspace):
    assert "learning rate" in palate("train clubs --set learning_rate=1e30", fails=True)
    assert not list(workspace.home.rglob("weights.safetensors")) and workspace.checkpoints("clubs") == []


def test_an_export_and_outside_lists_by_command(palate, tmp_path):
    palate("train clubs --model ease")
    lists = palate("recommend clubs --model ease --all --as-tested")
    (tmp_path / "lists.csv").write_text(f"Lists of March\n{lists}")
    palate(f"import-lists clubs {tmp_path}/lists.csv --name theirs --header-row 2")
    palate(f"export clubs {tmp_path}/clubs.zip")
    palate(f"import {tmp_path}/clubs.zip --name copy")
    assert palate("recommend copy --model theirs --all --as-tested") == lists


def test_a_changed_import_shows_no_old_checkpoint(palate, workspace):
    palate("train clubs --model ease")
    palate("evaluate clubs --model ease")
    data = planted()
    workspace.add("clubs", replace(data, rows=data.rows.iloc[1:].reset_index(drop=True)), replace=True)
    assert "no checkpoint" in palate("evaluate clubs --model ease", fails=True)
    assert workspace.checkpoints("clubs") == []


def test_one_seed_gives_the_same_lists_in_two_processes(tmp_path):
    script = (
        "from engine import Workspace; from tests.factories import dataset, planted; w = Workspace();"
        "print(w.add('clubs', planted()).digest);"
        "print(w.train('clubs', device='cpu', epochs=1).recommend().to_csv())"
    )
    runs = [
        subprocess.Popen(
            [sys.executable, "-c", script],
            env={
                **os.environ,
                "PYTHONHASHSEED": seed,
                "PALATE_HOME": str(tmp_path / seed),
                "OMP_NUM_THREADS": "1",
            },
            stdout=subprocess.PIPE,
        )
        for seed in ("1", "2")
    ]
    first, second = (run.communicate()[0] for run in runs)
    assert first == second and first.count(b"\n") > 800
