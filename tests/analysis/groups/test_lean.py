from dataclasses import replace
from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array

from benchmarks import audit_simulations as simulations
from engine.analysis.groups.lean import _simulate, calorie_leans, find_leans
from engine.data.attributes import attribute_of
from engine.data.dataset import Split
from tests.factories import planted


def by_kcal(chosen, calories):
    return find_leans(chosen, attribute_of("calories", calories))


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
    assert set(by_kcal(csr_array(chosen.astype(float)), calories).labels) == {"none"}


def test_a_user_who_chose_everything_has_no_lean():
    chosen = np.random.default_rng(0).random((50, 60)) < np.linspace(0, 1, 50)[:, None]
    leans = by_kcal(csr_array(chosen.astype(float)), np.linspace(50, 900, 60))
    assert leans.rows[-1] == 60
    assert leans.labels[-1] == leans.labels[0] == "none"


def test_blank_calories_are_not_light():
    data = planted(photos=False)
    leans = by_kcal(data.train, np.where(np.arange(data.n_items) % 4 == 3, np.nan, data.calories))
    assert set(leans.labels[3::4]) == {"none"}


def test_dislikes_are_no_part_of_a_lean():
    """The lightest club gives one star to every dish of the heartiest."""
    data = planted(photos=False)
    pairs = [(user, item) for user in range(0, data.n_users, 4) for item in range(3, data.n_items, 4)]
    disliked = pd.DataFrame(pairs, columns=["user", "item"]).assign(split=Split.TRAIN, rating=1.0)
    rows = pd.concat([data.rows, disliked]).sort_values(["user", "item"], ignore_index=True)
    assert np.array_equal(calorie_leans(replace(data, rows=rows)).p, calorie_leans(data).p)
    assert "light" not in calorie_leans(replace(data, rows=rows, scale=None)).labels[0::4]


@pytest.mark.parametrize("shape", ["zeros", "negative", "blanks", "tail"])
def test_awkward_values_flag_one_in_twenty_by_chance_and_show_planted_leans(shape):
    rng = np.random.default_rng(0)
    values = {
        "zeros": rng.lognormal(size=300) * (rng.random(300) < 0.4),
        "negative": rng.normal(-0.01, 0.02, 300),
        "blanks": np.where(rng.random(300) < 0.4, np.nan, rng.lognormal(size=300)),
        "tail": rng.lognormal(0, 2.5, 300),
    }[shape]
    pull = np.outer(np.arange(2100) < 100, 2.0 * (values > np.nanquantile(values, 0.75)))
    merit = rng.normal(size=300) + pull + rng.gumbel(size=(2100, 300))
    chosen = merit > np.quantile(merit, 0.92, axis=1, keepdims=True)
    labels = find_leans(csr_array(chosen.astype(float)), attribute_of("x", values)).labels
    assert 0.03 < (labels[100:] != "none").mean() < 0.08
    assert (labels[:100] == "high").mean() > 0.8
