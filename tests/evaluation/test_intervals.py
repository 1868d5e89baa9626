import numpy as np
import pytest

from engine.evaluation.intervals import estimate, estimates


@pytest.mark.parametrize("users", [300, 5000])
def test_intervals_cover_the_true_mean_95_times_in_100(users):
    found = estimates(np.random.default_rng(0).exponential(size=(users, 600)))
    assert np.mean([value.low <= 1 <= value.high for value in found]) == pytest.approx(0.95, abs=0.025)


def test_users_without_a_value_do_not_count():
    assert estimate(np.array([1.0, np.nan, 3.0])).mean == 2
    assert np.isnan(estimate(np.array([np.nan])).mean)
