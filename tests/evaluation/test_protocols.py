from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
import pytrec_eval
import torch
from sklearn.metrics import roc_auc_score

from engine.data.dataset import Split, row_of
from engine.errors import PalateError
from engine.evaluation import ranker as ranker_module
from engine.evaluation.hashing import pair_hash
from engine.evaluation.metrics import list_metric
from engine.evaluation.negatives import NegativeSampler
from engine.evaluation.protocols import evaluate
from engine.evaluation.ranker import Ranker
from engine.evaluation.result import Protocol
from tests.factories import MatrixScorer, dataset, train

CPU = torch.device("cpu")


def scattered(n_users=60, n_items=120, seed=0):
    rng = np.random.default_rng(seed)
    weights = 1 / np.arange(5, n_items + 5)
    rows = [
        (user, item, "train" if not position else rng.choice(["train", "valid", "test"], p=[0.5, 0.1, 0.4]))
        for user in range(n_users)
        for position, item in enumerate(
            rng.choice(n_items, rng.integers(2, 40), False, weights / weights.sum())
        )
    ]
    return dataset(rows, [{"item_id": str(item), "calories": 100.0 + item} for item in range(n_items)])


def random_scores(data, seed=0):
    return np.random.default_rng(seed).normal(size=(data.n_users, data.n_items)).astype(np.float32)


def unseen(data, user):
    return np.setdiff1d(np.arange(data.n_items), row_of(data.seen, user))


@pytest.mark.parametrize("seed", range(3))
def test_metrics_agree_with_trec_eval(seed):
    data = scattered(seed=seed)
    scores = random_scores(data, seed)
    result = evaluate(MatrixScorer(scores), data)
    relevant = {str(u): {str(i): 1 for i in row_of(data.test, u)} for u in result.users}
    run = {str(u): {str(i): float(scores[u, i]) for i in unseen(data, u)} for u in result.users}
    names = {"ndcg": "ndcg_cut", "precision": "P", "recall": "recall", "hit": "success"}
    theirs = pytrec_eval.RelevanceEvaluator(
        relevant, {f"{name}.5,10,50" for name in names.values()}
    ).evaluate(run)
    for ours, name in names.items():
        for k in (5, 10, 50):
            expected = [theirs[str(u)][f"{name}_{k}"] for u in result.users]
            np.testing.assert_allclose(result.per_user(f"{ours}@{k}"), expected, atol=1e-9)


def test_auc_agrees_with_scikit_learn_under_ties():
    data = scattered()
    scores = random_scores(data).round()
    result = evaluate(MatrixScorer(scores), data)
    expected = [
        roc_auc_score(np.isin(i := unseen(data, u), row_of(data.test, u)), scores[u, i]) for u in result.users
    ]
    np.testing.assert_allclose(result.per_user("auc"), expected, atol=1e-6)


def test_ranks_lists_and_single_views_tell_one_story_under_ties():
    data = scattered()
    scorer = MatrixScorer(random_scores(data).round())
    result, ranker = evaluate(scorer, data), Ranker(scorer, data)
    np.testing.assert_allclose(
        list_metric("ndcg@50", result.lists, result.held_out), result.per_user("ndcg@50")
    )
    np.testing.assert_array_equal(ranker.lists(result.users, 7).items, result.lists[:, :7])
    view = ranker.view(result.users[3])
    assert view.top(100).tolist() == result.lists[3].tolist()
    assert view.ranks(result.lists[3]).tolist() == list(range(1, 101))


def test_cer_and_coverage_by_hand():
    recipes = [
        {"item_id": str(item), "calories": kcal} for item, kcal in enumerate([100, 200, 400, np.nan, 900])
    ]
    rows = [
        ("a", 0, "train"),
        ("a", 1, "test"),
        ("a", 2, "test"),
        ("a", 3, "test"),
        ("b", 0, "train"),
        ("b", 3, "test"),
    ]
    result = evaluate(MatrixScorer([[0, 1, 2, 3, 4]] * 2), dataset(rows, recipes))
    np.testing.assert_allclose(result.per_user("cer"), [(900 - 300) / 300, np.nan])
    assert result.estimate("coverage@2").mean == 2 / 5


@pytest.mark.parametrize("protocol", [Protocol(), Protocol("sampled", negatives=40, repeats=2)])
def test_a_constant_scorer_gets_chance(protocol):
    data = scattered(n_users=500)  # Low ids are the popular ones, so ties broken by id would score well.
    constant = evaluate(MatrixScorer(np.zeros((data.n_users, data.n_items))), data, protocol)
    chance = np.mean(
        [
            evaluate(MatrixScorer(random_scores(data, s)), data, protocol).estimate("ndcg@10").mean
            for s in range(4)
        ]
    )
    assert (constant.per_user("auc") == 0.5).all()
    assert constant.estimate("ndcg@10").mean == pytest.approx(chance, abs=0.02)


@pytest.mark.parametrize("protocol", [Protocol(), Protocol("sampled", negatives=20, repeats=3)])
def test_results_do_not_depend_on_chunking(protocol, monkeypatch):
    data = scattered()
    scorer = MatrixScorer(random_scores(data).round(1))
    whole = evaluate(scorer, data, protocol)
    monkeypatch.setattr(ranker_module, "block_rows", lambda row_bytes, device: 3)
    assert evaluate(scorer, data, protocol).summary() == whole.summary()


def test_sampled_ranks_are_among_the_drawn_items():
    data = scattered()
    scores = random_scores(data)
    result = evaluate(MatrixScorer(scores), data, Protocol("sampled", negatives=20, repeats=2))
    for repeat, ranks in enumerate(result.ranks):
        drawn = NegativeSampler(data, 20, False, CPU).draw(torch.tensor(result.users), repeat).numpy()
        expected = [
            1 + (scores[u, np.append(row_of(data.test, u), negatives)] > scores[u, item]).sum()
            for u, negatives in zip(result.users, drawn, strict=True)
            for item in row_of(data.test, u)
        ]
        assert ranks.tolist() == expected
    assert result.ranks[0].tolist() != result.ranks[1].tolist()


@pytest.mark.parametrize("uniform", [False, True])
def test_draws_are_distinct_unseen_and_weighted(uniform):
    data = scattered()
    sampler = NegativeSampler(data, 60, uniform, CPU)
    known = np.append(row_of(data.seen, 0), row_of(data.test, 0))
    weights = np.ones(data.n_items) if uniform else data.popularity**0.7
    weights[known] = 0
    draws = np.array([sampler.draw(torch.tensor([0]), repeat)[0].numpy() for repeat in range(1500)])
    assert all(len(set(row)) == 60 for row in draws) and weights[draws].all()
    np.testing.assert_allclose(
        np.bincount(draws[:, 0], minlength=120) / 1500, weights / weights.sum(), atol=0.012
    )


@pytest.mark.parametrize(("count", "uniform"), [(1, False), (20, False), (20, True), (95, False)])
def test_draws_are_the_first_unseen_items_of_each_users_stream(count, uniform):
    data = scattered()
    sampler, users = NegativeSampler(data, count, uniform, CPU), torch.arange(data.n_users).flip(0)
    points = pair_hash(users[:, None], torch.arange(5000), seed=3)
    streams = torch.searchsorted(sampler.bounds, points, right=True).tolist()
    for user, stream, drawn in zip(users.tolist(), streams, sampler.draw(users, 2).tolist(), strict=True):
        known = set(data.rows["item"][data.rows["user"] == user])
        fresh = [item for item in dict.fromkeys(stream) if item not in known]
        assert drawn == (fresh[:count] if len(fresh) > count else sorted(fresh) + [-1] * (count - len(fresh)))


def test_no_users_get_no_lists():
    data = scattered()
    assert Ranker(MatrixScorer(random_scores(data)), data).lists(np.array([]), 5).items.shape == (0, 5)


def test_with_too_few_unseen_items_all_are_used_and_the_result_says_so():
    data = scattered()
    scorer = MatrixScorer(random_scores(data))
    sampled = evaluate(scorer, data, Protocol("sampled", uniform=True))
    assert sampled.summary().items() < evaluate(scorer, data).summary().items()
    assert any("all of them are used" in note for note in sampled.notes)


def test_the_result_says_which_unseen_items_were_never_drawn_and_when_users_are_few():
    data = dataset([("a", 0, "train"), ("a", 1, "test"), ("b", 2, "train"), ("b", 3, "test")])
    by_popularity, uniform = (
        " ".join(evaluate(MatrixScorer(random_scores(data)), data, Protocol("sampled", uniform=flag)).notes)
        for flag in (False, True)
    )
    assert "costs a model nothing: 2." in by_popularity and "never drawn" not in uniform
    assert "may be too narrow" in uniform


def test_one_hit_and_one_empty_list_make_half():
    rows = [("a", 0, "train"), ("a", 1, "test"), ("b", 0, "train"), ("b", 1, "test")]
    assert list_metric("hit@2", np.array([[1, -1], [-1, -1]]), dataset(rows).test).mean() == 0.5


def test_cold_users_and_items_are_scored_counted_and_sliced():
    rows = [("one", "x", "train"), ("one", "new", "test"), ("cold", "x", "test")]
    data = dataset([*rows, ("idle", "x", "train"), ("idle", "y", "train")])
    against_popularity = np.tile(-data.popularity, (3, 1))
    result = evaluate(MatrixScorer(against_popularity), data)
    assert result.per_user("ndcg@5").tolist() == [1, 1]  # The cold user's list is by popularity.
    assert result.left_out == 1
    counts = {name: count for name, (count, _) in result.slices("ndcg@5").items()}
    assert counts == {"no train rows": 1, "one train row": 1, "items absent from train": 1}


@pytest.mark.parametrize(
    ("users", "items", "sample"),
    [(68_768, 45_630, None), (400_000, 200, None), (10**6, 5000, 100_000), (226_570, 231_637, 21_000)],
)
def test_only_the_largest_data_are_sampled(users, items, sample):
    assert Protocol.affordable(SimpleNamespace(n_users=users, n_items=items)).max_users == sample


def test_protocols_are_never_mixed():
    data = scattered()
    scorer = MatrixScorer(random_scores(data))
    with pytest.raises(PalateError, match="protocol"):
        evaluate(scorer, data).minus(evaluate(scorer, data, Protocol("sampled")), "auc")


def test_without_valid_rows_a_stand_in_chooses_and_the_final_fit_sees_all_of_train():
    data = scattered()
    data = replace(data, rows=data.rows.replace({"split": {Split.VALID: Split.TRAIN}}))
    fitted = train(data, "ease")
    assert fitted.valid["ndcg@10"] > 0 and fitted.model.data.train.nnz == data.train.nnz
    assert torch.equal(fitted.model.weights, train(data, "ease", l2=fitted.decisions["λ"]).model.weights)


def test_new_items_are_ranked_among_themselves():
    rows = [("a", "old", "train"), ("a", "n1", "valid"), ("a", "n3", "test"), ("a", "was", "test")]
    data = dataset([*rows, ("b", "was", "train"), ("b", "old", "test"), ("c", "n2", "valid")])
    assert data.items["item_id"].tolist() == ["n1", "n2", "n3", "old", "was"]
    result = evaluate(MatrixScorer([[5, 2, 1, 9, 9]] * 3), data)
    first, second = result.per_user("new_ndcg@10")
    assert first == pytest.approx(1 / np.log2(3)) and np.isnan(second)
    assert "new_ndcg@10" in result.to_json()["metrics"]
