from collections import Counter

import pytest
from typer.testing import CliRunner

from engine.api import tasks
from engine.api.sweep import fill, grid
from engine.cli import app
from engine.evaluation.result import Protocol
from engine.models.registry import MODELS
from engine.models.schgn.config import LEVELS, SSL_WEIGHTS, SchgnConfig
from engine.store.checkpoints import Spec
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
    assert specs[:3] == [Spec.of(data, "schgn", without=parts) for parts in ([], ["calories"], ["ssl"])]
    assert Spec.of(data, "schgn", without=["ssl"]) in pairs


def test_levels_are_not_swept_without_calories():
    data = dataset([(1, 1, "train")], [{"item_id": "1", "ingredients": ["salt"]}])
    assert {(spec.config.levels, spec.config.without) for spec in grid(data)} == {(10, ())}


def test_an_interrupted_sweep_resumes_and_stores_both_protocols(workspace):
    workspace.add("clubs", planted())
    first = next(fill(workspace.context("clubs"), grid(workspace.dataset("clubs"), "ncf", epochs=1)))
    result = CliRunner().invoke(app, ["sweep", "clubs", "--model", "ncf", "--set", "epochs=1"])
    assert "3 checkpoints, of which 2 need training" in result.stderr
    assert result.stdout.count("cached") == 1

    checkpoints = workspace.sweep(
        "clubs", "ncf", epochs=1, report=lambda _: pytest.fail("Nothing is left to do")
    )
    assert checkpoints[0].seconds == first.checkpoint.seconds
    for checkpoint in checkpoints:
        recommender = workspace.context("clubs").open(checkpoint)
        assert recommender.is_evaluated(Protocol("full"))
        assert recommender.is_evaluated(Protocol("sampled"))
        assert recommender.evaluate().seconds > 0
        assert recommender.evaluate().device == checkpoint.device


@pytest.mark.parametrize("model", MODELS)
def test_every_model_can_be_swept_and_its_settings_survive_the_disk(model):
    for spec in grid(planted(), model):
        assert {Spec(model, type(spec.config)(**spec.config.model_dump(mode="json")))} == {spec}


def test_the_pages_jobs_train_what_is_missing_and_name_each_in_turn(workspace):
    workspace.add("clubs", planted(photos=False))
    specs, seen = grid(workspace.dataset("clubs"), "ncf", epochs=1), []
    workspace.train("clubs", "ncf", epochs=1)
    tasks.sweep(workspace, seen.append, **tasks.sweeping("clubs", specs).arguments)
    assert {step.part for step in seen} == {f"{specs[n].label} ({n} of 2)" for n in (1, 2)}
    assert any(step.done for step in seen if "1 of 2" in step.part)

    refusals = tasks.complete(workspace, seen.append, "clubs", ["ncf", "vbpr", "popularity"], "cpu")
    assert [reason.split()[0] for reason in refusals] == ["VBPR"]
    assert Counter(found.spec.model for found in workspace.checkpoints("clubs")) == {
        "ncf": 3,
        "popularity": 1,
    }


def test_a_lost_result_at_a_fusion_alpha_is_made_again_at_that_alpha(workspace):
    workspace.add("clubs", planted())
    trained = workspace.train("clubs", "bcpmlp", epochs=2, source_epochs=1, pmlp_epochs=1, alpha=1)
    wanted = trained.fused_at(0).evaluate().lists
    assert (wanted != trained.evaluate().lists).any()

    stored = workspace.context("clubs").open(trained.checkpoint)
    assert (stored.fused_at(0).evaluate().lists == wanted).all() and "model" not in vars(stored)
    for path in workspace.home.rglob("*.npz"):
        path.write_bytes(b"")
    assert (stored.fused_at(0).evaluate().lists == wanted).all()


def test_labels_use_the_pages_words():
    unrated = dataset([(1, 1, "train")])
    assert Spec.of(unrated, "bcpmlp", seed=1).label == "BC-PMLP tuned from NCF, seed 1"
    assert Spec.of(planted(), "schgn", without=["ssl"]).label == "SCHGN tuned, α 0"
