import numpy as np
import pytest

from engine.evaluation.intervals import estimate, estimates, paired


@pytest.mark.parametrize("users", [300, 5000])
def test_intervals_cover_the_true_mean_95_times_in_100(users):
    found = estimates(np.random.default_rng(0).exponential(size=(users, 600)))
    assert np.mean([value.low <= 1 <= value.high for value in found]) == pytest.approx(0.95, abs=0.025)


@pytest.mark.parametrize(("users", "differing"), [(1, 1), (2, 1), (5, 1), (10, 1), (200, 0.05)])
def test_a_few_users_who_differ_by_chance_seldom_make_a_clear_difference(users, differing):
    rng = np.random.default_rng(0)
    differences = rng.normal(size=(600, users)) * (rng.random((600, users)) < differing)
    assert np.mean([paired(row).excludes_zero for row in differences]) <= 0.08


def test_six_users_who_all_gain_are_a_clear_difference():
    assert paired(np.append(np.linspace(0.2, 0.3, 6), np.nan)).excludes_zero


def test_users_without_a_value_do_not_count():
    assert estimate(np.array([1.0, np.nan, 3.0])).mean == 2
    assert np.isnan(estimate(np.array([np.nan])).mean)
