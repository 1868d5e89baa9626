import pandas as pd
import pytest
from typer.testing import CliRunner

from engine import PalateError
from engine.cli import app
from engine.evaluation import result
from tests.factories import dataset, planted


@pytest.fixture
def clubs(workspace):
    workspace.add("clubs", planted())
    workspace.train("clubs", "ease", l2=5)
    workspace.train("clubs", "popularity")
    return workspace


def test_the_command_writes_the_tables_that_evaluations_give(clubs, tmp_path):
    printed = CliRunner().invoke(
        app, ["compare", "clubs", "--against", "popularity", "--csv", tmp_path / "out"]
    )
    assert printed.stdout.splitlines()[2].split()[-1] == "gain"
    best = pd.read_csv(tmp_path / "out" / "leaderboard.csv").iloc[0]
    ease, popularity = (
        clubs.load("clubs", "ease", l2=5).evaluate(),
        clubs.load("clubs", "popularity").evaluate(),
    )
    paired = ease.minus(popularity, "ndcg@10")
    assert best[["mean", "change_low"]].tolist() == pytest.approx([ease.estimate("ndcg@10").mean, paired.low])
    assert not (tmp_path / "out" / "published.csv").exists()


def test_a_grid_gives_one_entrant_with_its_seeds_and_ablations(clubs):
    for settings in ({}, {"seed": 1}, {"levels": 2}, {"without": ["ssl"]}):
        clubs.train("clubs", "schgn", epochs=1, **settings)
    tables = clubs.compare("clubs")
    assert dict(zip(tables["leaderboard"]["model"], tables["leaderboard"]["seeds"], strict=True)) == {
        "SCHGN tuned, epochs 1": 2,
        "EASE, l2 5": 1,
        "Popularity": 1,
    }
    assert tables["ablations"]["without"].tolist() == ["ssl"]


def test_large_data_use_one_sample_until_everyone_has_been_evaluated(workspace, monkeypatch):
    monkeypatch.setattr(result, "AFFORDABLE_PAIRS", 1)
    workspace.add("many", planted(n_users=1100, per_user=5))
    recommender = workspace.train("many", "popularity")
    assert "a seeded sample of 1,000 of 1,100 users" in CliRunner().invoke(app, ["compare", "many"]).stdout
    recommender.evaluate()
    assert workspace.compare("many")["leaderboard"]["users"].tolist() == [1100]


def test_mistakes_name_their_remedy(clubs):
    clubs.add("untested", dataset([(1, 1, "train")]))
    clubs.add("plain", dataset([(1, 1, "train"), (1, 2, "test"), (2, 3, "train")]))
    for name, options, message in [
        ("untested", {}, "no liked test rows"),
        ("plain", {}, "palate compare plain --train"),
        ("clubs", {"against": "lda"}, "Choose from ease, popularity"),
    ]:
        with pytest.raises(PalateError, match=message):
            clubs.compare(name, **options)
    clubs.train("plain", "popularity")
    with pytest.raises(PalateError, match="cer is not defined"):
        clubs.compare("plain", "cer")
