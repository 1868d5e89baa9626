from collections import Counter
from functools import partial

import pytest
from typer.testing import CliRunner

from engine.cli import app
from engine.evaluation.result import Protocol
from engine.models.registry import MODELS
from engine.models.schgn.config import SchgnConfig
from engine.workspace.checkpoints import Spec
from engine.workspace.jobs import tasks
from engine.workspace.sweep import LEVELS, SSL_WEIGHTS, fill, grid, untrained_models
from tests.factories import dataset, planted


def test_the_grid_holds_every_pair_the_ablations_and_extra_seeds():
    data = planted()
    specs = grid(data)
    assert len(SSL_WEIGHTS) == 5
    assert {0, 0.008, SchgnConfig().alpha_ssl} <= set(SSL_WEIGHTS)
    pairs = {Spec.of(data, "schgn", levels=n, alpha_ssl=a) for n in LEVELS for a in SSL_WEIGHTS}
    others = {Spec.of(data, "schgn", **s) for s in ({"seed": 1}, {"seed": 2}, {"without": ["calories"]})}
    assert set(specs) == pairs | others
    assert len(specs) == 33
    assert specs[0] == Spec.of(data, "schgn")
    assert Spec.of(data, "schgn", without=["ssl"]) in pairs


def test_levels_are_not_swept_without_calories():
    data = dataset([(1, 1, "train")], [{"item_id": "1", "ingredients": ["salt"]}])
    assert {(spec.config.levels, spec.config.without) for spec in grid(data)} == {(10, ())}


def test_an_interrupted_sweep_resumes_and_stores_both_protocols(workspace):
    workspace.add("clubs", planted())
    first = next(fill(workspace, "clubs", grid(workspace.dataset("clubs"), "ncf", epochs=1)))
    result = CliRunner().invoke(app, ["sweep", "clubs", "--model", "ncf", "--set", "epochs=1"])
    assert "3 checkpoints, of which 2 need training" in result.stderr
    assert result.stdout.count("cached") == 1

    checkpoints = workspace.sweep(
        "clubs", "ncf", epochs=1, report=lambda _: pytest.fail("Nothing is left to do")
    )
    assert checkpoints[0].seconds == first.checkpoint.seconds
    for checkpoint in checkpoints:
        recommender = workspace.open("clubs", checkpoint)
        assert recommender.is_evaluated(Protocol("full"))
        assert recommender.is_evaluated(Protocol("sampled"))
        assert recommender.evaluate().seconds > 0
        assert recommender.evaluate().device == checkpoint.device


@pytest.mark.parametrize("model", MODELS)
def test_every_model_can_be_swept_and_its_settings_survive_the_disk(model):
    for spec in grid(planted(), model):
        assert {Spec(model, type(spec.config)(**spec.config.model_dump(mode="json")))} == {spec}


def test_the_pages_jobs_train_what_is_missing_and_report_on_the_whole(workspace, monkeypatch):
    workspace.add("clubs", planted(photos=False))
    specs, seen = grid(workspace.dataset("clubs"), "ncf", epochs=1), []
    workspace.train("clubs", "ncf", epochs=1)
    tasks.sweep(workspace, seen.append, **tasks.sweeping("clubs", specs).arguments)
    assert {(step.stage, step.done) for step in seen} == {("Training 2 checkpoints", done) for done in (0, 1)}

    few = partial(untrained_models, models=["ncf", "vbpr", "popularity"])
    monkeypatch.setattr(tasks, "untrained_models", few)
    refusals = tasks.complete(workspace, seen.append, "clubs")
    assert [reason.split()[0] for reason in refusals] == ["VBPR"]
    assert Counter(found.spec.model for found in workspace.checkpoints("clubs")) == {
        "ncf": 3,
        "popularity": 1,
    }
