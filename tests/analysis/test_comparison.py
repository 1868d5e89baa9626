import math
from dataclasses import replace

import numpy as np
import pytest

from engine.analysis.comparison import published, standings
from engine.analysis.comparison.change import Change, judge
from engine.analysis.comparison.slices import bands, slices
from engine.analysis.comparison.standings import Run
from engine.evaluation.intervals import Estimate
from engine.evaluation.protocols import evaluate
from engine.progress import CurvePoint
from tests.factories import MatrixScorer, dataset, planted

DATA = planted()
NOISE = np.random.default_rng(0).random((DATA.n_users, DATA.n_items))
ORACLE = DATA.test.toarray() + NOISE / 2


def run(label, *scores, model="schgn", data=DATA):
    seeds = [evaluate(MatrixScorer(matrix), data) for matrix in scores]
    return Run(label, model, label, seeds[0], seeds if model == "schgn" else None, 1.0, "cpu", [])


@pytest.mark.parametrize(
    ("difference", "spread", "metric", "verdict"),
    [
        ((0.02, 0.01, 0.03), 0.01, "ndcg@10", "gain"),
        ((-0.02, -0.03, -0.01), 0.01, "ndcg@10", "loss"),
        ((-0.02, -0.03, -0.01), 0.01, "cer", "gain"),
        ((0.02, 0.01, 0.03), 0.025, "ndcg@10", "within seed spread"),
        ((0.02, -0.001, 0.04), 0.0, "ndcg@10", "within chance"),
        ((0.02, 0.01, 0.03), math.nan, "ndcg@10", "ahead, one seed"),
    ],
)
def test_a_change_must_clear_both_its_interval_and_the_seed_spread(difference, spread, metric, verdict):
    assert judge(Estimate(*difference), spread, metric) == verdict


def test_the_seeds_of_either_model_can_explain_a_difference():
    guess = run("guess", NOISE, model="popularity")
    assert run("steady", ORACLE, ORACLE).against(guess, "ndcg@10").verdict == "gain"
    assert guess.against(run("lucky", ORACLE, -ORACLE), "ndcg@10").verdict == "within seed spread"
    assert run("once", ORACLE).against(guess, "ndcg@10").verdict == "ahead, one seed"
    assert run("once", ORACLE).against(run("often", NOISE, NOISE), "ndcg@10").verdict == "ahead, one seed"
    assert run("exact", ORACLE, model="ease").against(guess, "ndcg@10").verdict == "gain"


def test_coverage_is_compared_although_it_has_no_value_per_user():
    same_for_all = run("same", np.tile(NOISE[0], (DATA.n_users, 1)))
    change = Change.between(run("varied", NOISE).evaluation, same_for_all.evaluation, "coverage@5", 0.0)
    assert change.verdict == "gain"
    assert change.difference.low < change.difference.mean < change.difference.high


def test_the_lowest_calorie_error_comes_first():
    runs = [run("noise", NOISE), run("oracle", ORACLE)]
    for metric in ("cer", "ndcg@10"):
        assert standings.ranked(runs, metric)[0].label == "oracle"


def test_disagreements_lead_with_the_widest_gap_and_count_shared_items():
    partly = NOISE.copy()
    partly[7] = ORACLE[7] - 2 * DATA.test.toarray()[7]
    better = NOISE.copy()
    better[7] = ORACLE[7]
    table = standings.disagreements(run("a", better), run("b", partly), "ndcg@10")
    top = table.iloc[0]
    assert (top["user_id"], top["first"], top["second"]) == (DATA.users["user_id"][7], 1, 0)
    assert top["shared"] == 10 - DATA.test[[7]].nnz
    assert (table["shared"][1:] == 10).all()


def test_bands_cover_every_count_once():
    assert bands(np.array([0, 1, 1, 1, 1, 2, 5, 9]), 1, (0.5, 0.8)) == [(0, 0), (1, 1), (2, 5), (6, 9)]
    assert bands(np.array([3, 3, 3]), 2, (0.3, 0.6)) == [(0, 0), (1, 1), (3, 3)]


def test_cold_users_and_items_have_slices_of_their_own():
    rows = [("a", "x", "train"), ("a", "new", "test"), ("b", "y", "train"), ("b", "z", "train")]
    data = dataset([*rows, ("b", "x", "test"), ("stranger", "x", "test")])
    scores = np.zeros((3, 4))
    scores[:, data.item_index("new")] = 1
    table = slices([run("m", scores, data=data)], "recall@1").set_index(["of", "most"])
    assert table.loc[("items", 0), ["users", "mean"]].tolist() == [1, 1.0]
    assert table.loc["users", "users"].to_dict() == {0: 1, 1: 1, 2: 1}
    assert table.loc[("users", 2), "mean"] == 0


def test_the_papers_figures_need_its_data_and_not_just_its_size(monkeypatch):
    items = DATA.items.copy()
    items.loc[0, ["item_id", "name"]] = published.LANDMARK
    assert published.published(replace(DATA, items=items)).empty
    for name, size in {"USERS": DATA.n_users, "ITEMS": DATA.n_items, "ROWS": len(DATA.rows)}.items():
        monkeypatch.setattr(published, name, size)
    assert published.published(DATA).empty
    table = published.published(replace(DATA, items=items))
    assert set(table["published_in"]) == {"the SCHGN paper"}


def test_a_learning_curve_counts_the_passes_of_earlier_stages():
    stages = [("Warming up", None), ("Training", 0.5)]
    curve = [
        CurvePoint(stage, epoch, 1.0, 1.0, "NDCG@10", valid) for stage, valid in stages for epoch in (1, 2)
    ]
    table = standings.learning_curves([replace(run("one", NOISE), curve=curve)])
    assert table[["epoch", "passes"]].to_numpy().tolist() == [[1, 3], [2, 4]]
