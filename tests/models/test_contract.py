"""What every model must do."""

from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest
import torch
from safetensors.torch import load, save

from engine.data.dataset import RatingScale, Split, row_of
from engine.errors import PalateError
from engine.evaluation.protocols import evaluate
from engine.evaluation.ranker import Ranker
from engine.models.base import PARTS, blend
from engine.models.config import Config, GradientConfig
from engine.models.registry import MODELS, entry, register
from tests.factories import dataset, dated, documented_model, planted, train

DATA = dated(planted())
USERS = torch.arange(DATA.n_users)
VARIANTS = [(name, "tuned") for name in MODELS] + [(n, "paper") for n in MODELS if entry(n).config.paper]
VARIANTS.append(("lightest", "tuned"))  # The manual's example of a user's own model.
IMPERSONAL = ("popularity", "lightest")
every_model = pytest.mark.parametrize(("name", "preset"), VARIANTS)
# The papers' schedules suit a million rows; these suit five hundred.
SMALL_DATA = {
    ("schgn", "paper"): {"learning_rate": 0.01, "epochs": 150, "patience": 50, "validate_every": 10}
}
SMALL_LAYERS = {"recvae": {"hidden": 48, "latent": 16}, "jova": {"hidden": 48, "latent": 16}}


@pytest.fixture(autouse=True, scope="module")
def own_model():
    register("lightest", documented_model())
    yield
    del MODELS["lightest"]


def briefly(data, name, preset, epochs=2, **settings):
    config = entry(name).config.build(name, {"preset": preset})
    settings |= SMALL_LAYERS.get(name, {})
    schedule = {field: epochs for field in dict(config).keys() - config.unused if field.endswith("epochs")}
    return train(data, name, preset=preset, **schedule, **settings).model


@cache
def briefly_trained(name, preset):
    return briefly(DATA, name, preset)


def shifted(*fields):
    """The data, with these fields of each recipe taken from its neighbour."""
    columns = {field: np.roll(DATA.items[field].to_numpy(), 1) for field in {*fields} - {"image_features"}}
    if "name" in fields:
        columns["name"] = np.resize(["Soup", "Green salad", "Stew"], DATA.n_items)
    features = np.roll(DATA.image_features, int("image_features" in fields), axis=0)
    return replace(DATA, items=DATA.items.assign(**columns), image_features=features)


@cache
def trained(name, preset, device="cpu"):
    settings = SMALL_DATA.get((name, preset), SMALL_LAYERS.get(name, {}))
    return train(DATA, name, device, preset=preset, **settings).model


@pytest.mark.parametrize(
    ("name", "preset"), [variant for variant in VARIANTS if variant[0] not in IMPERSONAL]
)
def test_learns_a_planted_pattern(name, preset):
    first = Ranker(trained(name, preset).scorer(), DATA).lists(USERS.numpy(), 3).items
    assert (first % 4 == USERS.numpy()[:, None] % 4).mean() > 0.8  # Chance is 0.12.


@every_model
def test_a_score_does_not_depend_on_the_batch(name, preset):
    scorer = trained(name, preset).scorer()
    whole = scorer.score_all(USERS)
    users, items = torch.tensor([7, 3, 7]), torch.tensor([[5, 1, 40], [47, 0, 1], [40, 1, 5]])
    assert whole.shape == (DATA.n_users, DATA.n_items) and whole.dtype == torch.float32
    torch.testing.assert_close(scorer.score_all(users), whole[users], atol=1e-4, rtol=1e-4)
    torch.testing.assert_close(
        scorer.score_items(users, items), whole[users].gather(1, items), atol=1e-4, rtol=1e-4
    )


@every_model
def test_saved_weights_give_the_same_scores(name, preset):
    model = trained(name, preset)
    weights = load(save({key: value.contiguous() for key, value in model.state_dict().items()}))
    restored = type(model)(DATA, model.config).restore(weights)
    torch.testing.assert_close(restored.scorer().score_all(USERS), model.scorer().score_all(USERS))


@every_model
def test_a_history_scores_as_its_owner_just_where_that_is_declared(name, preset):
    model = trained(name, preset)
    scorer = model.scorer()
    if not model.config.abilities.new_history:
        with pytest.raises(PalateError, match="cannot"):
            scorer.with_histories(DATA.train[[5]])
        return
    other = scorer.with_histories(DATA.train[[5]])
    torch.testing.assert_close(other.score_all(USERS[:1]), scorer.score_all(USERS[5:6]), atol=1e-4, rtol=1e-4)
    torch.testing.assert_close(other.parts(0), scorer.parts(5), atol=1e-4, rtol=1e-4)


@every_model
def test_a_knob_blends_two_scores_just_where_that_is_declared(name, preset):
    model = trained(name, preset)
    if not model.config.abilities.knob:
        with pytest.raises(PalateError):
            model.scorer().with_knob(0.3)
        return
    one, zero, between = (model.scorer().with_knob(value).score_all(USERS) for value in (1, 0, 0.3))
    torch.testing.assert_close(between, blend(one, zero, 0.3))


@every_model
def test_parts_add_up_to_the_score(name, preset):
    scorer = trained(name, preset).scorer()
    parts = scorer.parts(5)
    assert set(parts) <= set(PARTS)
    torch.testing.assert_close(sum(parts.values()), scorer.score_all(USERS[5:6])[0], atol=1e-4, rtol=1e-4)
    if (influences := scorer.influences(5, 9)) is not None:
        assert influences.any() and set(influences.nonzero()[:, 0].tolist()) <= set(row_of(DATA.train, 5))


@every_model
def test_a_recipe_field_that_is_not_read_changes_nothing(name, preset):
    model = briefly_trained(name, preset)
    other = briefly(shifted(*set(Config.recipe_fields) - model.config.reads), name, preset)
    torch.testing.assert_close(other.state_dict(), model.state_dict(), atol=0, rtol=0)
    assert torch.equal(other.scorer().score_all(USERS), model.scorer().score_all(USERS))


@pytest.mark.parametrize("name", [name for name in MODELS if entry(name).config().reads])
def test_a_recipe_field_that_is_read_changes_the_scores(name):
    model = briefly_trained(name, "tuned")
    for field in model.config.reads:
        scores = briefly(shifted(field), name, "tuned").scorer().score_all(USERS)
        assert not torch.equal(scores, model.scorer().score_all(USERS)), field


@pytest.mark.parametrize(("name", "preset"), [variant for variant in VARIANTS if variant[0] != "lightest"])
def test_a_dish_that_all_its_raters_dislike_is_not_ranked_high(name, preset):
    """Item 0 has the most rows by far, from 40 users of every club, and each gives it one star."""
    ones = DATA.rows.iloc[:40].assign(user=np.arange(40), item=0, split=Split.TRAIN, rating=1.0)
    rows = pd.concat([DATA.rows.query("item > 0"), ones]).sort_values(["user", "item"], ignore_index=True)
    data = replace(DATA, rows=rows, scale=RatingScale(1, 5, 2.5))
    scorer = briefly(data, name, preset, epochs=6).scorer()
    first = Ranker(scorer, data).lists(np.arange(40, 80), 3).items
    assert (first == 0).any(1).mean() <= 0.1


@every_model
def test_test_rows_change_no_weight(name, preset):
    test = DATA.rows["split"] == Split.TEST
    moved = DATA.rows.assign(item=DATA.rows["item"].mask(test, (DATA.rows["item"] + 1) % DATA.n_items))
    moved = moved.assign(rating=moved["rating"].mask(test, 9.0)).sort_values(["user", "item"])
    first, second = briefly_trained(name, preset), briefly(replace(DATA, rows=moved), name, preset)
    torch.testing.assert_close(first.state_dict(), second.state_dict(), atol=0, rtol=0)
    assert torch.equal(first.scorer().score_all(USERS), second.scorer().score_all(USERS))


@every_model
def test_awkward_data_trains_and_scores(name, preset):
    recipes = [
        {"item_id": "0", "calories": 100.0, "ingredients": [f"food {n}" for n in range(60)]},
        {"item_id": "1", "calories": 400_000.0, "ingredients": []},
        {"item_id": "2", "ingredients": ["food 1"]},
        {"item_id": "3"},
        {"item_id": "4", "calories": 100.0, "ingredients": ["food 1", "food 2"]},
    ]
    rows = [("all", item, "train") for item in range(4)] + [("all", 4, "valid"), ("only test", 4, "test")]
    rows += [("one", 0, "train"), ("one", 2, "test"), *(("three", item, "train") for item in range(3))]
    data = dated(dataset(rows, recipes))
    photos = np.arange(5) % 2 == 0
    features = np.eye(5, 4, dtype=np.float16) * photos[:, None]
    data = replace(data, items=data.items.assign(has_features=photos), image_features=features)
    scorer = briefly(data, name, preset).scorer()
    lists = Ranker(scorer, data).lists(
        np.array([data.user_index(u) for u in ("all", "three", "only test")]), 10
    )
    assert (lists.items >= 0).sum(1).tolist() == [0, 2, 5]
    assert evaluate(scorer, data).per_user("hit@10").tolist() == [1, 1]


@every_model
def test_a_user_who_has_seen_everything_ends_training(name, preset):
    recipes = [{"item_id": "0", "calories": 90.0, "ingredients": ["egg"]}]
    data = dated(dataset([("all", item, "train") for item in range(3)], recipes))
    data = replace(
        data, items=data.items.assign(has_features=True), image_features=np.eye(3, dtype=np.float16)
    )
    assert (Ranker(briefly(data, name, preset).scorer(), data).lists(np.array([0]), 3).items < 0).all()


@pytest.mark.parametrize("name", [name for name in MODELS if issubclass(entry(name).config, GradientConfig)])
def test_a_diverging_loss_stops_training(name):
    with pytest.raises(PalateError, match="learning rate"):
        briefly(DATA, name, "tuned", learning_rate=1e30)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="no CUDA GPU")
@every_model
def test_gpu_training_learns_and_scores_as_on_a_cpu(name, preset):
    model = trained(name, preset, "cuda")
    on_cpu = type(model)(DATA, model.config).restore(model.state_dict()).scorer()
    torch.testing.assert_close(
        model.scorer().score_all(USERS.cuda()).cpu(), on_cpu.score_all(USERS), atol=1e-4, rtol=1e-4
    )
    reference = evaluate(trained(name, preset).scorer(), DATA).estimate("ndcg@10").mean
    assert evaluate(model.scorer(), DATA).estimate("ndcg@10").mean > reference - 0.1
