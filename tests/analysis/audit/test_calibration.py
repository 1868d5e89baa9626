from itertools import combinations

import numpy as np
import pytest
from scipy.stats import entropy

from engine.analysis.audit import calibration
from engine.analysis.audit.reranking import Reranker


def test_miscalibration_is_stecks_divergence():
    wanted, listed = np.array([6, 3, 1, 0]), np.array([0, 5, 3, 2])
    expected = entropy(wanted / 10, 0.99 * listed / 10 + 0.01 * wanted / 10)
    found = calibration.miscalibration(
        np.stack([wanted, wanted, 0 * wanted]), np.stack([listed, wanted, listed])
    )
    assert found == pytest.approx([expected, 0, np.nan], nan_ok=True)


@pytest.mark.parametrize("history", [[6, 3, 1, 0], [0, 9, 0, 0]])
def test_chance_against_history_is_what_random_draws_score(history):
    draws = np.random.default_rng(0).multinomial(7, np.divide(history, sum(history)), 20_000)
    simulated = calibration.miscalibration(np.array([history]), draws).mean()
    exact = calibration.chance_against_history(
        np.array([history] * 2), np.array([[7, 0, 0, 0], [10, 0, 0, 0]])
    )
    assert exact[0] == pytest.approx(simulated, abs=0.01)


@pytest.mark.parametrize("held", [1, 4, 40])
def test_a_list_from_the_same_taste_scores_chance_however_few_the_held_out_rows(held):
    rng, taste = np.random.default_rng(0), [0.5, 0.3, 0.15, 0.05, 0]
    held_out, listed = rng.multinomial(held, taste, 20_000), rng.multinomial(10, taste, 20_000)
    chance = calibration.chance_against_held_out(held_out, listed).mean()
    assert calibration.miscalibration(held_out, listed).mean() == pytest.approx(chance, rel=0.02)


@pytest.mark.parametrize("strength", [0, 0.2, 0.6, 0.95])
def test_reranking_finds_the_best_list_there_is(strength):
    rng, k, n = np.random.default_rng(0), 4, 9
    bins, history = rng.integers(3, size=(12, n)), rng.integers(6, size=(12, 3)) + np.array([1, 0, 0])
    lists = Reranker(np.tile(np.arange(n), (12, 1)), bins, history, k).lists(strength)
    for row, counts, found in zip(bins, history, lists, strict=True):
        subsets = np.array([found, *combinations(range(n), k)])
        mismatch = calibration.miscalibration(counts[None], np.eye(3)[row[subsets]].sum(1))
        merit = (1 - strength) * (1 / np.log2(subsets + 2)).sum(1) - strength * mismatch
        assert merit[0] == pytest.approx(merit.max())
        assert list(found) == sorted(found)


def test_reranking_keeps_short_lists_whole_and_leaves_no_history_alone():
    candidates = np.array([[7, 3, -1, -1, -1], [4, 5, 6, 8, 9]])
    bins = np.array([[0, -1, -1, -1, -1], [0, 0, 0, 1, 1]])
    lists = Reranker(candidates, bins, np.array([[0, 5], [0, 0]]), 3).lists(1)
    assert lists.tolist() == [[7, 3, -1], [4, 5, 6]]


@pytest.mark.parametrize("strength", [0.1, 1])
def test_reranking_neither_drops_nor_adds_blank_calories_and_worsens_no_list(strength):
    rng = np.random.default_rng(0)
    bins = np.where(rng.random((300, 50)) < 0.4, -1, rng.integers(5, size=(300, 50)))
    history = rng.multinomial(20, [0.2] * 5, 300)
    reranker = Reranker(np.tile(np.arange(50), (300, 1)), bins, history, 10)
    blanks, mismatches = [], []
    for lists in (reranker.lists(0), reranker.lists(strength)):
        listed = np.take_along_axis(bins, lists, 1)
        blanks.append(lists[listed < 0])
        mismatches.append(calibration.miscalibration(history, (listed[..., None] == np.arange(5)).sum(1)))
    assert np.array_equal(*blanks)
    assert not (mismatches[1] > mismatches[0] + 1e-6).any()
    assert np.nanmean(mismatches[1]) < np.nanmean(mismatches[0]) / 1.5
