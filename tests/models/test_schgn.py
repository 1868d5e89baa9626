import math
from dataclasses import replace

import numpy as np
import pytest
import torch

from engine.data.dataset import row_of
from engine.models.schgn.cloze import Cloze
from engine.models.schgn.config import SchgnConfig
from engine.models.schgn.graph import COMPONENTS, Variant
from engine.models.schgn.model import Schgn
from engine.store.checkpoints import Spec
from tests.factories import planted, train


def uneven():
    """Recipe 1 has no ingredients, 2 no calories, 3 no photo, 4 none of them, and 5 has 60 ingredients."""
    data = planted(n_users=12, n_items=16, per_user=4)
    items = data.items.copy()
    lists = {1: [], 4: [], 5: [f"spice {n}" for n in range(60)]}
    items["ingredients"] = [lists.get(item, names) for item, names in enumerate(items["ingredients"])]
    items["name"] = [f"{['Red', 'Green', 'Plain'][item % 3]} dish" for item in range(16)]
    items.loc[[2, 4], "calories"] = np.nan
    items.loc[[3, 4], "has_features"] = False
    return replace(data, items=items)


def scrambled(data, **settings):
    """Large random weights, so that attention is far from equal and every term matters."""
    torch.manual_seed(0)
    model = Schgn(data, SchgnConfig.build("schgn", settings)).requires_grad_(False)
    for parameter in model.parameters():
        parameter.normal_(std=0.3)
    model.network.image.calibrate(torch.tensor(data.items["has_features"].to_numpy()))
    return model


def softmax(logits):
    return np.exp(logits) / np.exp(logits).sum()


def literal(model, u, i):
    """Eq. 5 to 12 for one user and one recipe, a node at a time, in float64."""
    data, config, attributes = model.data, model.config, model.attributes
    w = {name: value.double().numpy() for name, value in model.network.state_dict().items()}
    layer = {name.split(".", 1)[1]: value for name, value in w.items() if name.startswith("attention.")}
    e_g, e_c, e_word = np.split(w["attributes"], np.cumsum([len(data.vocabulary), attributes.levels.count]))

    def calorie_nodes(j):
        known = not math.isnan(data.calories[j]) and "calories" not in config.without
        return [e_c[sum(data.calories[j] >= edge for edge in attributes.levels.edges)]] if known else []

    def recipe_node(j):
        neighbours = [
            *e_g[row_of(data.ingredients, j)],
            *calorie_nodes(j),
            *e_word[row_of(attributes.words, j)],
        ]
        messages = [w["message.weight"] @ e / len(neighbours) for e in neighbours]  # Eq. 5
        return np.tanh(w["items"][j] * attributes.has_id[j] + sum(messages))  # Eq. 6

    history = row_of(data.train, u)
    share = config.history_scale / len(history) ** config.history_power
    messages = [share * w["message.weight"] @ recipe_node(j) for j in history]
    user = np.tanh(w["users"][u if config.user_ids else 0] + sum(messages))

    components, photo, alpha = {"recipe": recipe_node(i)}, np.zeros(config.width), np.empty(0)
    if data.items["has_features"][i]:
        v = (data.image_features[i].astype(float) - w["image.centre"]) / w["image.spread"]
        components["image"] = photo = w["image.weight"] @ v + w["image.bias"]  # Eq. 7
    if len(listed := e_g[row_of(data.ingredients, i)]):
        shared = layer["w1u.weight"] @ user + layer["w1v.weight"] @ photo + layer["w1g.bias"]
        alpha = softmax(
            [layer["h1.weight"][0] @ np.tanh(shared + layer["w1g.weight"] @ e) for e in listed]
        )  # Eq. 8
        components["ingredients"] = sum(a * e for a, e in zip(alpha, listed, strict=True))  # Eq. 9
    for node in calorie_nodes(i):
        components["calories"] = node
    shared = layer["w2u.weight"] @ user + layer["w2q.bias"]
    beta = softmax(
        [layer["h2.weight"][0] @ np.tanh(shared + layer["w2q.weight"] @ q) for q in components.values()]
    )
    recipe = sum(b * q for b, q in zip(beta, components.values(), strict=True))  # Eq. 10 and 11
    hidden = layer["w3.weight"] @ np.concatenate([user, recipe, user * recipe]) + layer["w3.bias"]
    weights = dict(zip(components, beta, strict=True))
    return layer["h3.weight"][0] @ np.maximum(hidden, 0), alpha, [weights.get(name, 0) for name in COMPONENTS]


@pytest.mark.parametrize("settings", [{"preset": "paper"}, {}, {"without": ["calories"]}])
def test_scores_and_attention_equal_a_literal_transcription(settings):
    data = uneven()
    model = scrambled(data, **settings)
    scorer, users, items = model.scorer(), torch.arange(4), torch.arange(16).expand(4, -1)
    catalogue, pairs = scorer.score_all(users), scorer.score_items(users, items)
    betas = scorer.component_attention(users, items)
    for u in range(4):
        traced, _ = scorer.trace(u, row_of(data.train, u), [Variant.of(data, i) for i in range(16)])
        for i in range(16):
            score, alpha, beta = literal(model, u, i)
            for ours in (catalogue[u, i], pairs[u, i], traced.score[i, 0]):
                assert float(ours) == pytest.approx(score, abs=1e-4)
            np.testing.assert_allclose(traced.ingredients[i, : len(alpha), 0], alpha, atol=1e-5)
            np.testing.assert_allclose([traced.components[i, :, 0], betas[u, i]], [beta, beta], atol=1e-5)


def test_tiles_of_many_users_score_as_the_catalogue():
    data = planted(n_users=200)
    scorer, users = scrambled(data).scorer(), torch.arange(200)
    items = torch.randint(48, (200, 30))
    torch.testing.assert_close(scorer.score_items(users, items), scorer.score_all(users).gather(1, items))


def test_a_missing_part_gets_no_attention():
    beta = scrambled(uneven()).scorer().component_attention(torch.tensor([0]), torch.arange(5)[None])[0]
    absent = [[name for name, weight in zip(COMPONENTS, row, strict=True) if weight == 0] for row in beta]
    assert absent == [[], ["ingredients"], ["calories"], ["image"], ["ingredients", "image", "calories"]]


@pytest.mark.parametrize(("without", "moves"), [([], True), (["calories"], False)])
def test_calories_reach_a_user_through_their_recipes(without, moves):
    data = planted()
    changed = replace(data, items=data.items.assign(calories=data.calories[::-1]))
    before, after = (scrambled(each, without=without).scorer().users for each in (data, changed))
    assert torch.equal(before, after) != moves


def test_without_self_supervision_is_the_weight_zero():
    data = planted()
    spec = Spec.of(data, "schgn", without=["ssl"])
    assert spec == Spec.of(data, "schgn", alpha_ssl=0)
    assert Schgn(data, spec.config).cloze is None


def test_the_encoder_treats_ingredients_as_a_set():
    cloze, embedded = Cloze(8, 20), torch.randn(1, 5, 8)
    masked, filled, order = (
        torch.tensor([[False, True, False, False, False]]),
        torch.ones(1, 5, dtype=bool),
        [3, 1, 4, 0, 2],
    )
    torch.testing.assert_close(
        cloze(embedded, masked, filled)[:, order], cloze(embedded[:, order], masked[:, order], filled)
    )


def test_the_masked_ingredient_head_learns_what_goes_together():
    data = planted()
    scorer = train(data, "schgn", alpha_ssl=1.0, epochs=10, validate_every=10).model.scorer()
    for club in range(4):
        given = data.vocabulary.get_indexer(["salt", f"club {club} food 0", f"club {club} food 1"]).tolist()
        best = next(
            index
            for index in scorer.predict_masked(given).argsort(descending=True).tolist()
            if index not in given
        )
        assert data.vocabulary[best].startswith(f"club {club}")


def test_without_the_graph_each_user_has_their_own_vector():
    scorer = train(planted(), "schgn", without=["graph"], epochs=1).model.scorer()
    assert len(scorer.users.unique(dim=0)) == 80
