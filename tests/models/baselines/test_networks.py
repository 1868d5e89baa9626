"""NGCF, SelfCF, DMF and the autoencoders against their equations, on dense matrices."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import torch
from torch.distributions import Normal, kl_divergence
from torch.nn import functional as F

from engine.data.dataset import RatingScale, Split
from engine.errors import PalateError
from engine.evaluation.ranker import Ranker
from engine.models.baselines.recvae import composite_prior
from engine.models.baselines.variational import Gaussian
from engine.models.batches import Columns
from engine.models.losses import multinomial
from engine.models.registry import entry
from tests.factories import dataset, planted, train

DATA = planted(photos=False)
USERS = torch.arange(DATA.n_users)


def built(name, data=DATA, **settings):
    torch.manual_seed(0)
    return entry(name).model(data, entry(name).config.build(name, settings))


def laplacian():
    edges = torch.zeros(2 * [DATA.n_users + DATA.n_items])
    edges[: DATA.n_users, DATA.n_users :] = torch.tensor(DATA.train.toarray())
    edges = edges + edges.T
    return edges / torch.outer(edges.sum(0), edges.sum(0)).sqrt()


def test_ngcf_propagates_as_its_paper_does():
    model, matrix = built("ngcf", width=8).requires_grad_(False), laplacian()
    nodes = model.nodes.normal_()
    outputs = [nodes]
    for layer in model.layers:
        first, second = layer.weight.T.chunk(2)
        sums = (matrix + torch.eye(len(matrix))) @ nodes @ first + ((matrix @ nodes) * nodes) @ second
        nodes = F.leaky_relu(sums, 0.2)
        outputs.append(F.normalize(nodes))
    users, items = torch.cat(outputs, dim=1).split(DATA.train.shape)
    torch.testing.assert_close(model.scorer().score_all(USERS), users @ items.T + model.bias)


def test_selfcf_scores_each_side_through_the_predictor_and_stops_the_targets_gradient():
    model, matrix = built("selfcf", layers=2, dropout=0), laplacian()
    nodes = (model.nodes + matrix @ model.nodes + matrix @ matrix @ model.nodes) / 3
    (u, i), h = nodes.split(DATA.train.shape), model.predictor
    torch.testing.assert_close(model.scorer().score_all(USERS), h(u) @ i.T + u @ h(i).T)
    targets = F.normalize(nodes.detach())
    of_users, of_items = (targets - targets.mean(0)).split(DATA.train.shape)
    users, items = (torch.tensor(ends) for ends in DATA.train.nonzero())
    cosines = F.cosine_similarity(h(u[users]), of_items[items]) + F.cosine_similarity(
        h(i[items]), of_users[users]
    )
    losses = (model.loss(), -cosines.mean() / 2)
    torch.testing.assert_close(*(torch.autograd.grad(loss, model.nodes) for loss in losses))


def test_dmf_learns_ratings_over_their_maximum_and_dislikes_as_zero():
    data = replace(DATA, scale=RatingScale(1, 5, 3.5))
    model, user = built("dmf", data), 3
    rated = data.rows_in(Split.TRAIN).query("user == @user")
    target, weight = torch.zeros(data.n_items), torch.full([data.n_items], 7 * len(rated) / (48 - len(rated)))
    items, ratings = rated["item"].tolist(), torch.tensor(rated["rating"].tolist())
    target[items], weight[items] = ratings / 5 * (ratings > 3), 1
    assert 0 < target.count_nonzero() < len(rated)
    expected = F.binary_cross_entropy(model.scorer().score_all(USERS)[user], target, weight, reduction="sum")
    torch.testing.assert_close(model.loss(torch.tensor([user])), expected / len(rated))


def test_the_gaussians_agree_with_torchs():
    torch.manual_seed(0)
    mean, log_variance, z = torch.randn(3, 5, 4)
    ours, theirs = Gaussian(mean, log_variance), Normal(mean, (log_variance / 2).exp())
    torch.testing.assert_close(ours.divergence(), kl_divergence(theirs, Normal(0, 1)).sum(1))
    normals = {0.15: Normal(0, 1), 0.75: theirs, 0.1: Normal(0, float(np.exp(5)))}
    mixture = sum(weight * normal.log_prob(z).exp() for weight, normal in normals.items())
    torch.testing.assert_close(composite_prior(z, ours), mixture.log())


@pytest.mark.parametrize("decoding", [False, True])
def test_recvae_trains_its_encoder_and_decoder_in_turn(decoding):
    model = built("recvae", hidden=8, latent=4)
    model.loss(USERS[:5], torch.zeros(5, 8), torch.tensor(decoding)).backward()
    learning = {name.split(".")[0] for name, weight in model.named_parameters() if weight.grad is not None}
    assert learning == {"decoder" if decoding else "encoder"}


def test_drawn_columns_stand_for_the_whole_catalogue():
    torch.manual_seed(0)
    logits, own, row = torch.randn(20_000), torch.tensor([19_999, 7]), torch.tensor([0, 0])
    columns = Columns.around(own, len(logits))
    assert len(columns.items) < 5000 and torch.equal(columns.items[columns.own], own)
    found = multinomial(columns.of(logits)[None], columns.stands_for, row, columns.own)
    torch.testing.assert_close(found, -logits.log_softmax(0)[own], atol=0.1, rtol=0)


def test_svae_needs_dates():
    with pytest.raises(PalateError, match="SVAE needs dates"):
        train(DATA, "svae")


def test_svae_tells_apart_histories_that_differ_only_in_order():
    """Users walk a ring of 12 items, half of them each way, so a set of rows does not say what comes next."""
    walks = {user: [(user // 2 + step * (-1) ** user) % 12 for step in range(5)] for user in range(96)}
    data = dataset([(u, i, "test" if i == walk[-1] else "train") for u, walk in walks.items() for i in walk])
    users, items = (table.iloc[:, 0].astype(int).to_numpy() for table in (data.users, data.items))
    days = [
        walks[u].index(i) for u, i in zip(users[data.rows["user"]], items[data.rows["item"]], strict=True)
    ]
    data = replace(data, rows=data.rows.assign(date=pd.to_datetime(days, unit="D")))
    scorer = train(data, "svae", next_rows=1, epochs=6, width=16, hidden=32, latent=16).model.scorer()
    first = Ranker(scorer, data).lists(np.arange(96), 1).items[:, 0]
    assert np.mean(items[first] == [walks[user][-1] for user in users]) > 0.8  # Sets alone give 0.5.
