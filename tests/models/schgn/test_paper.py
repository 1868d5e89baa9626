"""The paper's network, which HAFR and the checkpoints of Palate 0.1 use too."""

import math

import numpy as np
import pytest
import torch

from engine.data.dataset import row_of
from engine.models.attentive import COMPONENTS, Variant
from engine.models.schgn.config import SchgnConfig
from engine.models.schgn.model import Schgn
from engine.models.schgn.pairwise import Pairwise
from tests.factories import planted
from tests.models.schgn.cases import scrambled, softmax, uneven


def literal(model, u, i):
    """Eq. 5 to 12 for one user and one recipe, a node at a time, in float64."""
    data, config, attributes = model.data, model.config, model.attributes
    w = {name: value.double().numpy() for name, value in model.network.state_dict().items()}
    layer = {name.split(".", 1)[1]: value for name, value in w.items() if name.startswith("attention.")}
    e_g, e_c, e_word = np.split(w["attributes"], np.cumsum([len(data.vocabulary), attributes.n_levels]))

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


@pytest.mark.parametrize(
    "settings",
    [{"preset": "paper"}, {"objective": "retired"}, {"objective": "pairwise", "without": ["calories"]}],
)
def test_scores_and_attention_equal_a_literal_transcription(settings):
    data = uneven()
    model = scrambled(data, **settings)
    scorer, users, items = model.scorer(), torch.arange(3), torch.arange(16).expand(3, -1)
    catalogue, pairs = scorer.score_all(users), scorer.score_items(users, items)
    betas = scorer.component_attention(users, items)
    for u in range(3):
        for i, reading in enumerate(scorer.read(u, [Variant.of(data, i) for i in range(16)])):
            score, alpha, beta = literal(model, u, i)
            for ours in (catalogue[u, i], pairs[u, i], reading.score):
                assert float(ours) == pytest.approx(score, abs=1e-4)
            np.testing.assert_allclose(reading.ingredients, alpha, atol=1e-5)
            for name, weight in zip(COMPONENTS, beta, strict=True):
                assert reading.components.get(name, 0) == pytest.approx(weight, abs=1e-5)
                assert float(betas[name][u, i] if name in betas else 0) == pytest.approx(weight, abs=1e-5)


def test_a_part_is_what_its_component_adds_while_attention_and_gates_stand_still():
    model = scrambled(uneven(), objective="retired")
    attention = model.network.attention
    attention.h2.weight.zero_()
    attention.h1.weight.zero_()
    attention.w3.bias.fill_(100)
    whole, parts = model.scorer().score_all(torch.arange(1))[0], model.scorer().parts(0)
    model.network.image.weight.zero_()
    model.network.image.bias.zero_()
    without = model.scorer().score_all(torch.arange(1))[0]
    torch.testing.assert_close(parts["picture"], whole - without, atol=1e-4, rtol=0)
    assert parts["picture"].abs().max() > 0.01 and parts["ingredients"][1] == 0 == parts["calories"][2]


def test_tiles_of_many_users_score_as_the_catalogue():
    scorer, users = scrambled(planted(n_users=200), preset="paper").scorer(), torch.arange(200)
    items = torch.randint(48, (200, 30))
    torch.testing.assert_close(scorer.score_items(users, items), scorer.score_all(users).gather(1, items))


def test_training_scores_recipes_of_uneven_length_as_the_scorer_does():
    model = scrambled(data := uneven(), preset="paper")
    users, items = torch.arange(8), torch.randperm(16)
    chosen, drawn = model.scorer().score_items(users.repeat(2), items[:, None]).chunk(2)
    loss = Pairwise(model.network, model.graph, data.train).ranking_loss(users, items)
    assert float(loss) == pytest.approx(float(-(chosen - drawn).sigmoid().log().mean()), abs=1e-4)


def test_paper_trains_for_the_paper_s_number_of_steps_and_sits_out_the_plateau():
    data = planted(n_users=100)
    model = Schgn(data, SchgnConfig.build("schgn", {"preset": "paper", "batch_size": 10}))
    objective = Pairwise(model.network, model.graph, data.train)
    steps = len(list(objective.batches()))
    assert objective.epochs * steps == pytest.approx(40_000, rel=0.01)
    assert objective.min_epochs * steps >= 15_000
