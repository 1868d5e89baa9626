import numpy as np

from engine.data.levels import NO_LEVEL, CalorieLevels


def test_the_papers_example():
    levels = CalorieLevels.fit(np.array([50.0, 4700.0]), 10, "uniform")
    assert levels.of(np.array([1000, 10, 400_000, np.nan])).tolist() == [2, 0, 9, NO_LEVEL]


def test_an_outlier_leaves_the_others_their_spread():
    calories = np.append(np.arange(100.0, 199), 400_000)
    assert np.bincount(CalorieLevels.fit(calories, 10).of(calories)).tolist() == [10] * 10


def test_few_distinct_values_give_fewer_levels_and_a_note():
    for calories, count in (
        ([300] * 9, 1),
        ([100, 100, 200, 300], 3),
        ([100] * 99 + list(range(101, 111)), 2),
    ):
        levels = CalorieLevels.fit(np.array(calories, float), 10)
        assert levels.count == count and f"using {count}" in levels.note
        assert np.bincount(levels.of(np.array(calories, float))).all()
