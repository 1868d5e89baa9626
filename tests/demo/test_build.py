"""The demo as it ships."""

import numpy as np
import pandas as pd
import pytest

from engine.demo.build import COOKBOOK, TRUTH, shipped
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
        checkpoint = workspace.find("demo", spec)
        assert checkpoint, f"Run python -m engine.demo --keep-data: {spec.label} is missing"
        recommender = workspace.open("demo", checkpoint)
        assert recommender.is_evaluated(Protocol()) and recommender.is_evaluated(Protocol("sampled"))
    assert sum(path.stat().st_size for path in ASSETS.rglob("*") if path.is_file()) < 40e6


def test_stored_results_are_those_of_the_stored_weights(workspace):
    for checkpoint in workspace.checkpoints("demo"):
        if not checkpoint.spec.changes:
            recommender = workspace.open("demo", checkpoint, "cpu")
            fresh, stored = evaluate(recommender.scorer, recommender.data), recommender.evaluate()
            assert (fresh.ranks == stored.ranks).mean() > 0.99, recommender.label
            assert fresh.estimate("ndcg@10").mean == pytest.approx(stored.estimate("ndcg@10").mean, abs=1e-4)


def test_attention_finds_the_planted_ingredients(workspace):
    """Within one recipe, a favourite ingredient gets more attention from its fans than from other diners."""
    recommender, gains = workspace.load("demo", device="cpu"), []
    data, scorer = recommender.data, recommender.scorer
    slots, network = scorer.graph.slots, scorer.network
    recipes = network.recipe_terms(scorer.graph, scorer.nodes, scorer.graph.item, slots.shape[1])
    attention = network.attention(scorer.users[None], recipes).ingredients.numpy()
    above_others = attention - attention.mean(2, keepdims=True)
    for diner in pd.read_parquet(TRUTH).itertuples():
        favourite = np.isin(slots, data.vocabulary.get_indexer(diner.pairs[0]))
        favourite &= favourite.sum(1, keepdims=True) == 2
        gains.append(above_others[favourite, data.user_index(diner.user_id)].mean())
    assert np.mean(gains) > 3 * np.std(gains) / np.sqrt(len(gains))
