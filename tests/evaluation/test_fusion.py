"""The α sweep gives what a fresh evaluation at that α would."""

from functools import cache

import numpy as np
import pytest
import torch

from engine.errors import PalateError
from engine.evaluation import ranker
from engine.evaluation.crossings import sweep
from engine.evaluation.fusion import ALPHAS, PAST_THE_LIST, FusionSweep, best_alpha
from engine.evaluation.protocols import evaluate
from engine.evaluation.result import Protocol
from engine.models.base import blend
from tests.factories import MatrixScorer, dataset, planted

PROTOCOLS = {
    "full": Protocol(),
    "sampled": Protocol("sampled", negatives=70, repeats=2),
    "sampled from one scoring": Protocol("sampled", negatives=100, repeats=2),
    "lists that run out": Protocol("sampled", negatives=5, repeats=2),
}
BRIEFLY = {"source_epochs": 2, "epochs": 5, "pmlp_epochs": 1}


class TwoTerms(MatrixScorer):
    def __init__(self, bc, pmlp, alpha=0.9):
        self.bc, self.pmlp = bc, pmlp
        super().__init__(blend(bc, pmlp, alpha))

    def with_knob(self, alpha):
        return TwoTerms(self.bc, self.pmlp, alpha)


@cache
def awkward():
    """With a user who has no train rows, one with a short list, one with nothing to rank below, and ties."""
    rng, rows = np.random.default_rng(0), []
    for user, (train, test) in enumerate([(0, 4), (190, 3), (198, 2), *([(20, 8), (3, 1), (40, 30)] * 9)]):
        items = rng.permutation(200)
        rows += [
            (user, item, "train" if n < train else "test") for n, item in enumerate(items[: train + test])
        ]
    data = dataset(rows, [{"item_id": str(item), "calories": 100.0 + item} for item in range(200)])
    bc, pmlp = torch.tensor(rng.random((2, data.n_users, data.n_items)), dtype=torch.float32)
    bc[5], pmlp[5], pmlp[6] = 0.5, 0.25, 1.0
    return data, TwoTerms(bc**4 + bc / 10, pmlp.clamp(max=0.9))


def swept(scorer, data, protocol):
    arrays = sweep(scorer, data, protocol).arrays()
    return FusionSweep(data, protocol, lambda keys: {key: arrays[key] for key in keys})


def assert_same(found, fresh, auc_slack=0):
    np.testing.assert_array_equal(found.lists, fresh.lists[:, :50])
    np.testing.assert_array_equal(found.ranks, fresh.ranks.clip(max=PAST_THE_LIST))
    assert np.allclose(found.per_user("auc"), fresh.per_user("auc"), 0, 1e-6 + auc_slack, equal_nan=True)
    for name in ("cer", "ndcg@7"):
        np.testing.assert_allclose(found.per_user(name), fresh.per_user(name), atol=1e-6)
    np.testing.assert_allclose(found.coverage, fresh.coverage)
    assert found.notes == fresh.notes


def rounded_ties(recommender):
    """Per user, the AUC that rests on float32 ties: half a pair each, where the sweep may know the order."""
    data = recommender.data
    scores, test = recommender.ranker.scores(torch.arange(data.n_users)).numpy(), data.test.toarray() > 0
    pairs = test[:, :, None] & (np.isfinite(scores) & ~test)[:, None]
    return (pairs & (scores[:, :, None] == scores[:, None])).sum((1, 2)) / 2 / pairs.sum((1, 2))


@pytest.mark.parametrize("name", PROTOCOLS)
def test_every_alpha_equals_a_fresh_evaluation(name, monkeypatch):
    monkeypatch.setattr(ranker, "block_rows", lambda row_bytes, device: 128_000 // row_bytes + 1)
    (data, scorer), protocol = awkward(), PROTOCOLS[name]
    found = swept(scorer, data, protocol)
    for alpha in ALPHAS[:: 1 if name in ("full", "sampled") else 20]:
        fresh = evaluate(scorer.with_knob(alpha), data, protocol)
        assert_same(found.at(alpha), fresh)
    if name == "full":
        assert found.curve("ndcg@10")[-1] == fresh.estimate("ndcg@10")
    with pytest.raises(PalateError, match=r"steps of 0\.01"):
        found.at(0.123)


@pytest.mark.parametrize("negatives", [5, 70])
def test_an_evaluation_scores_each_user_once_for_all_repeats(negatives, monkeypatch):
    (data, scorer), scored = awkward(), []
    monkeypatch.setattr(TwoTerms, "score_all", lambda self, users: scored.extend(users) or self.scores[users])
    monkeypatch.setattr(TwoTerms, "score_items", lambda self, u, items: self.score_all(u).gather(1, items))
    evaluate(scorer, data, Protocol("sampled", negatives=negatives, repeats=3))
    assert len(scored) == data.n_users


def test_a_checkpoint_is_swept_once_and_then_read_without_its_weights(workspace):
    workspace.add("clubs", planted(n_items=120, photos=False))
    first = workspace.train("clubs", "bcpmlp", **BRIEFLY)
    assert not first.is_swept(Protocol())
    first.fusion_sweep()
    again = workspace.load("clubs", "bcpmlp", **BRIEFLY)
    assert again.is_swept(Protocol()) and not again.is_swept(Protocol("sampled"))
    read = [again.fusion_sweep().at(alpha) for alpha in (0, 0.37, 1, again.fusion_alpha)]
    assert "model" not in vars(again)
    for found, fresh in zip(read, [*map(first.fused_at, (0, 0.37, 1)), first], strict=True):
        assert_same(found, fresh.evaluate(), rounded_ties(fresh))

    by_alpha = again.checkpoint.valid_by_alpha
    assert again.fusion_alpha == best_alpha(by_alpha, "ndcg@10") == first.model.alpha
    for name, mean in again.checkpoint.valid.items():
        assert by_alpha[name][ALPHAS.index(again.fusion_alpha)] == pytest.approx(mean, abs=1e-5)


def test_a_model_without_a_fusion_says_so(workspace):
    workspace.add("clubs", planted(photos=False))
    for settings in (
        {"model": "popularity"},
        {"model": "bcpmlp", "without": "pmlp", "source_epochs": 2, "epochs": 5},
    ):
        recommender = workspace.train("clubs", **settings)
        assert recommender.fusion_alpha is None and not recommender.checkpoint.valid_by_alpha
        with pytest.raises(PalateError, match="fusion α"):
            recommender.fusion_sweep()


def test_the_best_alpha_has_the_highest_mean_or_the_lowest_error():
    means = [0.5] * len(ALPHAS)
    means[10] = means[20] = 0.9
    means[30] = 0.1
    by_alpha = {"ndcg@10": means, "cer": means}
    assert [best_alpha(by_alpha, name) for name in ("ndcg@10", "cer", "auc")] == [0.2, 0.3, None]
