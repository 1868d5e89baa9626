"""The vectorised code against the paper's equations, transcribed one number at a time."""

import math
from functools import cache

import pytest
import torch

from engine.data.dataset import row_of
from engine.models.batches import Histories
from engine.models.bcpmlp.config import BcPmlpConfig
from engine.models.bcpmlp.losses import listwise_terms, quadruple_loss
from engine.models.bcpmlp.model import BcPmlp
from engine.models.bcpmlp.sampling import dynamic_negatives
from engine.models.bcpmlp.svdpp import SvdPlusPlus, halved
from tests.factories import planted

DATA = planted(photos=False)


def sigmoid(x):
    return 1 / (1 + math.exp(-x))


def dot(first, second):
    return sum(a * b for a, b in zip(first.tolist(), second.tolist(), strict=True))


def scrambled(module):
    torch.manual_seed(0)
    for parameter in module.requires_grad_(False).parameters():
        parameter.normal_(0, 0.2)
    return module


@cache
def model(preset):
    return scrambled(
        BcPmlp(
            DATA,
            BcPmlpConfig.build("bcpmlp", {"preset": preset} | ({"width": 32} if preset == "tuned" else {})),
        )
    )


def history_term(y, user):
    items = row_of(DATA.train, user)
    return sum(y[j] for j in items) / math.sqrt(len(items))


def test_svdpp_is_korens_formula():
    owner = model("paper")
    svdpp = scrambled(SvdPlusPlus(DATA, owner.config, owner.rows, owner.ratings))
    f, users, items = svdpp.factors, torch.tensor([9, 2]), torch.tensor([4, 30])
    found = svdpp.predict(Histories.of(owner.rows, users), torch.arange(2), items)
    ratings = DATA.rows.query("split == 0")["rating"].astype(float)
    for u, i, value in zip(users.tolist(), items.tolist(), found.tolist(), strict=True):
        learned = svdpp.user_bias[u] + svdpp.item_bias[i] + dot(f.q[i], f.p[u] + history_term(f.y, u))
        assert value == pytest.approx(ratings.mean() + ratings.std(ddof=0) * float(learned), abs=1e-5)


def test_the_transfer_adds_neighbours_as_in_the_papers_example():
    assert halved(torch.tensor([[0.3, 0.8, 0.4, 0.2, 0.6, 0.1]]))[0].tolist() == pytest.approx(
        [1.1, 0.6, 0.7]
    )
    owner = model("paper")
    svdpp = SvdPlusPlus(DATA, owner.config, owner.rows, owner.ratings)
    f, (users, items) = svdpp.factors, svdpp.transferred(history=False)
    assert users is f.p and items[3, 0] == f.q[3, 0] + f.q[3, 1] and items[3, 16] == f.y[3, 0] + f.y[3, 1]


@pytest.mark.parametrize("quadruple", [True, False])
def test_the_quadruple_loss_is_equation_10(quadruple):
    vectors, l2, total = torch.randn(4, 6, 5), 0.03, 0
    for u, i, j, v in vectors.transpose(0, 1):
        total += -math.log(sigmoid(dot(u, i) - dot(u, j))) + l2 * (dot(u, u) + dot(i, i) + dot(j, j))
        if quadruple:
            total += -math.log(sigmoid(dot(u, i) - dot(v, i))) + l2 * dot(v, v)
    found = quadruple_loss(*vectors[:3], vectors[3] if quadruple else None, l2)
    assert float(found) == pytest.approx(total / 6, rel=1e-5)


def test_the_listwise_terms_set_a_row_against_all_its_negatives():
    scores, stands_for = torch.randn(3, 4) * 3, [1.0, 1.0, 2.5, 1.0]
    seen = [(0, 0), (0, 1), (1, 1), (2, 3), (2, 0), (2, 1), (2, 2)]
    row, column = torch.tensor(seen).T
    rivals = scores.index_put((row, column), torch.tensor(-math.inf)).requires_grad_()
    found = listwise_terms(scores[row, column], row, column, rivals, torch.tensor(stands_for))
    odds = scores.exp().tolist()
    for (u, i), by_item, by_user in zip(seen, *(term.tolist() for term in found), strict=True):
        items = sum(stands_for[j] * odds[u][j] for j in range(4) if (u, j) not in seen)
        users = sum(odds[v][i] for v in range(3) if (v, i) not in seen)
        assert by_item == pytest.approx(-math.log(odds[u][i] / (odds[u][i] + items)), abs=1e-5)
        assert by_user == pytest.approx(-math.log(odds[u][i] / (odds[u][i] + users)), abs=1e-5)
    sum(found).sum().backward()
    assert rivals.grad.isfinite().all()  # User 2 has no negative item, and item 1 no negative user.


def test_dynamic_sampling_is_equation_21_with_a_cap():
    rows = [1, 16, 50, 76, 500]
    expected = [min(100, max(1, math.floor(3706 / (0.2 * m**2)))) for m in rows]
    assert dynamic_negatives(torch.tensor(rows), 3706, 0.2, 100).tolist() == expected == [100, 72, 7, 3, 1]


@pytest.mark.parametrize("preset", ["paper", "tuned"])
@pytest.mark.parametrize("alpha", [0, 0.37, 1])
def test_a_score_and_its_parts_are_equations_15_17_and_18(preset, alpha):
    fitted, u, i = model(preset), 11, 6
    bc, pmlp, tower = fitted.converter.factors, fitted.pmlp.factors, fitted.pmlp.tower
    if preset == "paper":
        chance, user = sigmoid(dot(bc.p[u], bc.q[i])), pmlp.p[u]
    else:
        taste = history_term(bc.q, u)
        taste = fitted.config.user_length * taste / math.sqrt(1 + dot(taste, taste))
        chance = sigmoid(dot(taste, bc.q[i]) + float(fitted.converter.item_bias[i]))
        user = history_term(pmlp.y, u)
    first = torch.cat([tower.user_half.weight, tower.item_half.weight], dim=1)
    values = first @ torch.cat([user, pmlp.q[i]]) + tower.user_half.bias
    for layer, size in zip(tower.rest[1::2], (32, 16, 8), strict=True):
        assert len(values) == size
        values = layer.weight @ values.clamp(min=0) + layer.bias
    rating = fitted.ratings.mean + fitted.ratings.spread * float(values)
    scorer, terms = fitted.scorer().with_knob(alpha), [alpha * chance, (1 - alpha) * rating / 5]
    assert 3 < rating < 5
    assert float(scorer.score_all(torch.tensor([u]))[0, i]) == pytest.approx(sum(terms), abs=1e-6)
    parts = {name: float(part[i]) for name, part in scorer.parts(u).items()}
    assert [parts["popularity"] + parts["similar diners"], parts["rating"]] == pytest.approx(terms, abs=1e-5)
