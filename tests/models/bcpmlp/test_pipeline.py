"""What BC-PMLP draws, learns from and leaves out."""

from dataclasses import replace

import numpy as np
import pytest
import torch
from scipy.sparse import csr_array

from engine.data.dataset import RatingScale, Split
from engine.errors import PalateError
from engine.evaluation.ranker import Ranker
from engine.models.bcpmlp.model import BcPmlp
from engine.models.bcpmlp.sampling import quadruples
from engine.models.bcpmlp.svdpp import SvdPlusPlus
from engine.models.sparse import Rows
from engine.models.trainer import Trainer
from engine.store.checkpoints import Spec
from tests.factories import planted

DATA = planted(photos=False)
BRIEFLY = {"source_epochs": 2, "epochs": 2, "pmlp_epochs": 1}


def rated(ratings):
    return replace(DATA, rows=DATA.rows.assign(rating=ratings), scale=None)


def built(data=DATA, **settings):
    torch.manual_seed(0)
    unused = Spec.of(data, "bcpmlp", **settings).config.unused
    briefly = {name: value for name, value in BRIEFLY.items() if name not in unused}
    return BcPmlp(data, Spec.of(data, "bcpmlp", **briefly | settings).config)


def fitted(data=DATA, **settings):
    model, trainer = built(data, **settings), Trainer(None)
    model.fit(trainer)
    return model.requires_grad_(False), list(dict.fromkeys(point.stage for point in trainer.curve))


def test_a_quadruple_holds_a_row_an_unseen_item_and_a_user_who_lacks_the_item():
    negatives, seen = torch.arange(DATA.n_users) % 3 + 1, DATA.train.toarray()
    batches = quadruples(Rows(DATA.train), Rows(csr_array(DATA.train.T)), negatives)
    u, i, j, v = (torch.cat(column).numpy() for column in zip(*batches, strict=True))
    assert seen[u, i].all() and not seen[u, j].any() and not seen[v, i].any()
    assert np.array_equal(np.bincount(u), DATA.activity * negatives.numpy())


def test_pmlp_learns_true_ratings_and_elsewhere_the_sources():
    data = rated(np.resize([0.5, 3.5, np.nan, 4.0], len(DATA.rows)))
    model, users = built(data), torch.tensor([3, 8])
    assert (model.ratings.low, model.ratings.ceiling) == (0.5, 4.0)
    _, position, items, targets = model.pmlp.examples(users, lambda _, position, items: items / 100)
    truth = data.rows_in(Split.TRAIN).set_index(["user", "item"])["rating"]
    pairs = list(zip(users[position].tolist(), items.tolist(), strict=True))
    assert targets.tolist() == pytest.approx(np.where(np.isnan(r := truth.reindex(pairs)), items / 100, r))
    assert sum(pair not in truth for pair in pairs) == 3 * data.activity[[3, 8]].sum()


@pytest.mark.parametrize(("low", "high"), [(0.5, 4.0), (20, 100), (-5, -1)])
def test_predicted_ratings_follow_the_data_on_any_scale(low, high):
    data = rated(np.where(DATA.rows["item"] < 24, low, high).astype(float))
    model, _ = fitted(data, source_epochs=8, pmlp_epochs=3)
    poor, good = model.scorer().with_knob(0).score_all(torch.tensor([1]))[0, [1, 41]] * model.ratings.ceiling
    assert low <= poor < low + (high - low) / 3 and high - (high - low) / 3 < good <= high


def test_dislikes_teach_the_rating_models_and_are_no_part_of_bc():
    data = replace(rated(np.where(DATA.rows["item"] < 24, 1.0, 5.0)), scale=RatingScale(1, 5, 2.5))
    model, _ = fitted(data, source_epochs=8, pmlp_epochs=3)
    predicted = 5 * model.scorer().with_knob(0).score_all(torch.arange(data.n_users))
    assert predicted[:, :24].mean() < 2 and predicted[:, 24:].mean() > 3.5
    assert model.converter.rows.column.min() >= 24


@pytest.mark.parametrize(
    ("settings", "name"),
    [
        ({"preset": "paper"}, "width"),
        ({}, "max_negatives"),
        ({"source": "ncf"}, "source_l2"),
        ({"without": "pmlp"}, "pmlp_epochs"),
        ({"without": "quadruple"}, "user_weight"),
        ({"without": ["pmlp", "transfer"]}, "source_epochs"),
    ],
)
def test_a_setting_without_effect_is_refused_but_opens_when_stored(settings, name):
    with pytest.raises(PalateError, match=f"{name} has no effect on bcpmlp with"):
        Spec.of(DATA, "bcpmlp", **settings, **{name: 7})
    plain = Spec.of(DATA, "bcpmlp", **settings).config
    assert type(plain).stored("bcpmlp", {**plain.model_dump(), name: 7}) == plain
    assert Spec.of(DATA, "bcpmlp", **plain.model_dump()).config == plain


def test_an_ablation_drops_the_settings_of_its_part():
    whole = Spec.of(DATA, "bcpmlp", pmlp_epochs=7, alpha=0.5, epochs=3)
    bare = whole.varied(DATA, **whole.config.ablations(DATA)["pmlp"])
    assert bare == Spec.of(DATA, "bcpmlp", epochs=3, without="pmlp")


@pytest.mark.parametrize("preset", ["tuned", "paper"])
def test_the_settings_called_unused_change_no_weight(preset):
    model, _ = fitted(preset=preset)
    torch.manual_seed(0)
    other = BcPmlp(DATA, model.config.model_copy(update=dict.fromkeys(model.config.unused)))
    other.fit(Trainer(None))
    torch.testing.assert_close(other.state_dict(), model.state_dict(), atol=0, rtol=0)


def test_svdpp_beats_the_mean_on_held_out_ratings():
    model = built(rated(2.0 + DATA.rows["item"] // 24 + DATA.rows["user"] // 40), source_epochs=8)
    svdpp = SvdPlusPlus(model.data, model.config, model.rows, model.ratings)
    svdpp.fit(Trainer(None))
    assert svdpp.error(Split.TEST) < 0.6 * model.ratings.spread


def test_l2_is_chosen_by_trials_that_leave_the_training_as_it_would_be():
    values = iter([0.1, 0.2, 0.1, 0.3, 0.25])  # For 24, 15 and 38, and then further down.
    model, trainer = built(without=["pmlp", "transfer"]), Trainer(lambda scorer: next(values, 0.0))
    model.fit(trainer)
    assert trainer.decisions["l2"] == pytest.approx(15 / 1.6)
    fixed, _ = fitted(without=["pmlp", "transfer"], l2=trainer.decisions["l2"])
    torch.testing.assert_close(model.state_dict(), fixed.state_dict(), atol=0, rtol=0)


def test_a_lead_that_so_few_valid_rows_give_by_luck_leaves_l2_as_it_is():
    values = iter([0.2, 0.21, 0.21])
    trainer = Trainer(lambda scorer: next(values, 0.0))
    built(without=["pmlp", "transfer"]).fit(trainer)
    assert trainer.decisions["l2"] == 24


def test_weights_of_the_first_release_keep_two_vectors_for_each_item():
    model, _ = fitted(tied=False, l2=34)
    config = type(model.config).stored("bcpmlp", model.config.model_dump(exclude={"tied"}))
    opened, users = BcPmlp(DATA, config).restore(model.state_dict()), torch.arange(5)
    assert "converter.factors.y" in model.state_dict() and "converter.factors.y" not in built().state_dict()
    assert torch.equal(opened.scorer().score_all(users), model.scorer().score_all(users))


def test_data_without_ratings_use_ncf_and_say_so():
    model, stages = fitted(rated(np.nan), source="svdpp")
    assert model.config.source == "ncf" and stages == ["NCF", "BC", "PMLP"] and "NCF" in model.notes[0]
    assert "rating" not in model.scorer().parts(0)
    model, stages = fitted(source="ncf")
    assert stages[0] == "NCF" and not model.notes
    with pytest.raises(PalateError, match="source_l2 has no effect"):
        built(rated(np.nan), source_l2=7)


@pytest.mark.parametrize("preset", ["tuned", "paper"])
def test_each_switch_removes_its_part(preset):
    whole, stages = fitted(preset=preset)
    assert stages == ["SVD++", "BC", "PMLP"]
    for part in ("transfer", "quadruple"):
        other, _ = fitted(preset=preset, without=part)
        assert not torch.allclose(other.converter.factors.q, whole.converter.factors.q, atol=1e-4)
    alone, stages = fitted(preset=preset, without=["pmlp", "transfer"])
    assert stages == ["BC"] and not any("pmlp" in name for name in alone.state_dict())
    assert not alone.config.abilities.knob and "rating" not in alone.scorer().parts(2)


def test_the_tuned_preset_scores_new_histories_even_when_it_drew_its_negatives():
    scorer = fitted(epochs=15, negatives=8)[0].scorer()
    assert (Ranker(scorer, DATA).view(None, np.array([2, 6, 10])).top(3) % 4 == 2).all()
    with pytest.raises(PalateError, match="cannot score a new"):
        built(preset="paper").scorer().with_histories(DATA.train)
