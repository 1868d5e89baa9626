import numpy as np
import pytest

from engine.analysis.histogram import calorie_bins, shares


@pytest.mark.parametrize("count", [10, 1000])
def test_one_absurd_recipe_does_not_stretch_the_bins(count):
    calories = np.append(np.linspace(50, 850, count), [400_000, np.nan])
    bins = calorie_bins(calories)
    assert bins.tolist() == list(range(0, 1000, 100))
    assert shares(calories, bins).sum() == pytest.approx(1)


def test_blanks_fall_in_no_bin():
    assert not shares(np.array([np.nan]), calorie_bins(np.array([0.0]))).any()
