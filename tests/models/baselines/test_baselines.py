"""What sets each baseline apart. What they have in common is in the contract."""

from dataclasses import replace
from itertools import combinations
from types import SimpleNamespace

import numpy as np
import pytest
import torch

from engine.data.dataset import Split, row_of
from engine.errors import PalateError
from engine.models.registry import entry
from engine.models.trainer import Trainer
from engine.store.checkpoints import Spec
from tests.factories import dataset, planted, train

DATA = planted()
USERS = torch.arange(DATA.n_users)
READS = {
    "lda": set(),
    "mfbpr": set(),
    "fm": {"ingredients"},
    "vbpr": {"photos"},
    "fmvbpr": {"ingredients", "photos"},
    "pup": {"ingredients", "photos", "calories"},
    "hafr": {"ingredients", "photos"},
    "calhafr": {"ingredients", "photos", "calories"},
}
NEEDS = {name: reads if "vbpr" in name else reads - {"photos"} for name, reads in READS.items()}


def lacking(content):
    blank = {"photos": {"has_features": False}, "calories": {"calories": np.nan}}
    return replace(DATA, items=DATA.items.assign(**blank.get(content, {content: [[]] * DATA.n_items})))


def untrained(name, data=DATA):
    """With weights large enough for every term to show in a score."""
    torch.manual_seed(0)
    model = entry(name).model(data, Spec.of(data, name).config).requires_grad_(False)
    for weight in model.parameters():
        weight.normal_(0, 0.2)
    return model


@pytest.mark.parametrize("content", sorted(READS["pup"]))
@pytest.mark.parametrize("name", READS)
def test_is_refused_just_where_the_data_lack_what_it_needs(name, content):
    data = lacking(content)
    if content in NEEDS[name]:
        with pytest.raises(PalateError, match=f"^{entry(name).label} needs .*{content}") as refusal:
            entry(name).model.check(data, Spec.of(data, name).config)
        name = str(refusal.value).split()[-1].rstrip(".")  # The model that it suggests must work.
    assert train(data, name, epochs=1).model.scorer().score_all(USERS).isfinite().all()


@pytest.mark.parametrize("name", [*READS, "ease"])
def test_is_refused_without_the_memory(name, monkeypatch):
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(available=1000))
    with pytest.raises(PalateError, match="GB of memory"):
        entry(name).model.check(DATA, Spec.of(DATA, name).config)


def test_fmvbpr_sums_the_weights_and_every_pair_of_features():
    model, user, item = untrained("fmvbpr"), 3, 9
    listed = row_of(DATA.ingredients, item)
    content = [*(model.ingredients[listed] / len(listed) ** 0.5), model.pictures(torch.tensor([item]))[0]]
    vectors = [model.users[user], model.items[item], *(row[:-1] for row in content)]
    expected = model.bias[item] + sum(row[-1] for row in content)
    expected += sum(a @ b for a, b in combinations(vectors, 2))
    torch.testing.assert_close(model.scorer().score_all(USERS)[user, item], expected)


def test_a_factorisation_machines_parts_are_true_to_their_names():
    model, user = untrained("fmvbpr"), 3
    before = model.scorer().parts(user)
    model.pictures.weight.mul_(2)
    after = model.scorer().parts(user)
    assert [name for name in before if not torch.allclose(before[name], after[name])] == ["picture"]
    model.ingredients.zero_()
    assert before["ingredients"].any() and not model.scorer().parts(user)["ingredients"].any()


def test_ease_says_what_each_dish_of_a_history_adds():
    scorer, user, item = train(DATA, "ease").model.scorer(), 3, 7
    influences = scorer.influences(user, item)
    torch.testing.assert_close(influences.sum(), scorer.parts(user)["similar diners"][item])


def test_ease_solves_the_head_of_a_large_catalogue_and_approximates_its_tail(monkeypatch):
    whole = train(DATA, "ease", l2=30).model
    monkeypatch.setattr("engine.models.baselines.ease.MAX_ITEMS", 20)
    model = train(DATA, "ease", l2=30).model
    rows, head = DATA.train.toarray(), model.head
    gram, tail = rows.T @ rows, np.delete(np.arange(DATA.n_items), head)
    inverse = np.linalg.inv(gram[np.ix_(head, head)] + 30 * np.eye(20))
    solution = np.zeros_like(rows)  # Of (gram + λ) a = row: the tail by its diagonal, and then the head.
    solution[:, tail] = rows[:, tail] / (DATA.popularity[tail] + 30)
    solution[:, head] = (rows - solution @ gram)[:, head] @ inverse
    expected = solution @ gram
    expected[:, head] = rows[:, head] - solution[:, head] / inverse.diagonal()
    assert DATA.popularity[model.head].min() >= np.delete(DATA.popularity, model.head).max()
    assert "approximated" in model.notes[0] and not whole.notes
    np.testing.assert_allclose(model.scorer().score_all(USERS), expected, atol=1e-5)
    for stored in (model, whole):  # The second was solved whole, as earlier releases did at any size.
        restored = type(model)(DATA, model.config).restore(stored.state_dict())
        assert torch.equal(restored.scorer().score_all(USERS), stored.scorer().score_all(USERS))


def test_vbpr_gives_a_recipe_without_a_photo_nothing_for_it():
    has = np.arange(DATA.n_items) > 0
    items, features = DATA.items.assign(has_features=has), DATA.image_features * has[:, None]
    model = untrained("vbpr", replace(DATA, items=items, image_features=features))
    plain = model.users @ model.items.T + model.bias
    assert ((model.scorer().score_all(USERS) - plain).abs().amax(0) > 1e-4).tolist() == has.tolist()


def test_pup_follows_its_equations():
    data = lacking("photos")
    model, user, item = untrained("pup", data), 3, 9
    width, listed = model.config.width, row_of(data.ingredients, item)
    items, users, levels, ingredients = model.nodes.split(model.sizes)
    level = model.level_of.matrix.to_dense().argmax(1)

    def convolved(own, *neighbours):
        return torch.cat([own[None], *neighbours]).mean(0).tanh()

    choosers, uses = (torch.tensor(matrix.toarray()) > 0 for matrix in (data.train, data.ingredients))
    u = convolved(users[user], items[choosers[user]])
    i = convolved(items[item], users[choosers[:, item]], levels[level[[item]]], ingredients[listed])
    p = convolved(levels[level[item]], items[level == level[item]])
    c = torch.stack([convolved(ingredients[g], items[uses[:, g]]) for g in listed]).mean(0)
    whole = sum(a[:width] @ b[:width] for a, b in combinations((u, i, p), 2))
    branch = sum(a[width:] @ b[width:] for a, b in combinations((u, c, p), 2))
    expected = model.bias[item] + whole + model.config.branch_weight * branch
    torch.testing.assert_close(model.scorer().score_all(USERS)[user, item], expected)


@pytest.mark.parametrize("name", ["fm", "vbpr", "fmvbpr", "pup"])
def test_content_places_a_recipe_that_nobody_has_chosen(name):
    cold = np.arange(8)
    split = DATA.rows["split"].mask(DATA.rows["item"].isin(cold), Split.TEST)
    # The default L2 on content suits tens of thousands of rows.
    light = {field: 0.1 for field in entry(name).config.model_fields if field.endswith("_l2")}
    scorer = train(replace(DATA, rows=DATA.rows.assign(split=split)), name, epochs=8, **light).model.scorer()
    scores = scorer.score_all(USERS)[:, cold]
    assert ((scores - scores.mean(0)).argmax(1) % 4 == USERS % 4).float().mean() > 0.8


def test_a_users_own_items_are_never_their_negatives():
    data = dataset([(user, item, "train") for user in range(2) for item in range(3)])
    assert [point.loss for point in train(data, "mfbpr", epochs=1, l2=0).curve] == [0]


def test_lda_gives_each_user_a_distribution_over_items():
    scores = train(DATA, "lda", epochs=2).model.scorer().score_all(USERS)
    torch.testing.assert_close(scores.sum(1), torch.ones(DATA.n_users))
    assert (scores > 0).all()


def test_hafr_cannot_be_given_what_makes_schgn():
    assert Spec.of(DATA, "hafr", without="images").config.without == ("calories", "graph", "images")
    assert Spec.of(DATA, "calhafr", without=[]) == Spec.of(DATA, "calhafr")
    for setting in ({"alpha_ssl": 0.1}, {"user_ids": False}, {"preset": "paper"}):
        with pytest.raises(PalateError, match="calhafr"):
            Spec.of(DATA, "calhafr", **setting)


def test_ease_chooses_its_l2_on_a_smaller_head_and_then_solves_the_whole(monkeypatch):
    monkeypatch.setattr("engine.models.baselines.ease.TRIAL_ITEMS", 20)
    model, heads = entry("ease").model(DATA, entry("ease").config()), []
    trainer = Trainer(lambda scorer: heads.append(len(scorer.weights.model.head)) or len(heads) == 3)
    model.fit(trainer)
    assert set(heads) == {20} and trainer.decisions["λ"] == 100
    assert torch.equal(model.weights, train(DATA, "ease", l2=100).model.weights)


def test_bpr_has_one_loss_whether_rows_are_gathered_or_multiplied_whole(monkeypatch):
    model, losses = train(DATA, "mfbpr", epochs=4).model, []
    for cells in (0, 10**6):
        monkeypatch.setattr("engine.models.baselines.ranking.CELLS_PER_ROW", cells)
        torch.manual_seed(0)
        losses.append(model.loss(USERS[::3]))
    torch.testing.assert_close(*losses)
