from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest
from scipy.sparse import csr_array

from benchmarks import audit_simulations as simulations
from engine.analysis.groups.lean import _simulate, calorie_leans, find_leans
from engine.data.dataset import Split
from tests.factories import planted


def test_chance_flags_about_one_in_twenty_at_every_history_length():
    rates = simulations.false_flags([3, 10, 40, 41, 150], diners=1500, seed=0)
    assert rates.between(0.03, 0.07).all(), rates


def test_leans_of_0_8_standard_deviations_are_found_in_20_rows():
    assert simulations.power(0.8, rows=20, diners=600, seed=0) >= 0.85


def test_simulated_histories_are_drawn_without_replacement():
    weights, values = np.array([20.0, 4, 2, 1]), np.array([1.0, 2, 4, 8])
    exact = sum(
        weights[a] / 27 * weights[b] / (27 - weights[a]) * (values[a] + values[b]) / 2
        for a, b in permutations(range(4), 2)
    )
    means = _simulate(weights, values, 4)
    assert means[1].mean() == pytest.approx(exact, rel=0.02)
    assert np.allclose(means[3], values.mean())


def test_held_out_rows_change_no_lean():
    data = planted(photos=False)
    train_only = replace(data, rows=data.rows_in(Split.TRAIN))
    assert np.array_equal(calorie_leans(data).p, calorie_leans(train_only).p)
    assert set(calorie_leans(data).labels[0::4]) == {"light"}
    assert set(calorie_leans(data).labels[3::4]) == {"hearty"}


@pytest.mark.parametrize("calories", [np.full(60, 300.0), np.full(60, np.nan), np.zeros(60)])
def test_nobody_leans_when_calories_cannot_differ(calories):
    chosen = np.random.default_rng(0).random((50, 60)) < np.linspace(0, 1, 50)[:, None]
    assert set(find_leans(csr_array(chosen.astype(float)), calories).labels) == {"none"}


def test_a_user_who_chose_everything_has_no_lean():
    chosen = np.random.default_rng(0).random((50, 60)) < np.linspace(0, 1, 50)[:, None]
    leans = find_leans(csr_array(chosen.astype(float)), np.linspace(50, 900, 60))
    assert leans.rows[-1] == 60
    assert leans.labels[-1] == leans.labels[0] == "none"


def test_blank_calories_are_not_light():
    data = planted(photos=False)
    leans = find_leans(data.train, np.where(np.arange(data.n_items) % 4 == 3, np.nan, data.calories))
    assert set(leans.labels[3::4]) == {"none"}
