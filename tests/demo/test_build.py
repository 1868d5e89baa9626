"""The demo as it ships."""

import pytest

from engine.demo.build import COOKBOOK, shipped
from engine.demo.cookbook import read_cookbook
from engine.evaluation.protocols import evaluate
from engine.evaluation.result import Protocol
from engine.paths import ASSETS


def test_the_data_follow_the_cookbook(workspace):
    items, stored = workspace.dataset("demo").items, workspace.stored("demo")
    dishes = read_cookbook(COOKBOOK).set_index("recipe_id").loc[items["item_id"]]
    assert items["calories"].tolist() == dishes["calories"].tolist()
    assert list(map(list, items["ingredients"])) == dishes["ingredients"].tolist()
    assert len({stored.picture(item).read_bytes() for item in items.index}) == len(items) >= 400
    assert workspace.dataset("demo").image_features.shape[1] == 128 and stored.simulated


def test_every_checkpoint_of_todays_defaults_ships_with_its_results(workspace):
    for spec in shipped(workspace.dataset("demo")):
        checkpoint = workspace.context("demo").find(spec)
        assert checkpoint, f"Run python -m engine.demo --keep-data: {spec.label} is missing"
        recommender = workspace.context("demo").open(checkpoint)
        assert recommender.is_evaluated(Protocol())
        assert recommender.is_evaluated(Protocol("sampled")) or len(spec.changes) > 1
    assert sum(path.stat().st_size for path in ASSETS.rglob("*") if path.is_file()) < 40e6


def test_stored_results_are_those_of_the_stored_weights(workspace):
    for checkpoint in workspace.checkpoints("demo"):
        if not checkpoint.spec.changes:
            recommender = workspace.context("demo").open(checkpoint, "cpu")
            fresh, stored = evaluate(recommender.scorer, recommender.data), recommender.evaluate()
            assert (fresh.ranks == stored.ranks).mean() > 0.99, recommender.label
            assert fresh.estimate("ndcg@10").mean == pytest.approx(stored.estimate("ndcg@10").mean, abs=1e-4)
