import numpy as np

from engine.analysis.profile import by_calories, profile
from tests.factories import dataset


def test_the_profile_counts_train_rows_and_cold_test_rows():
    train = [("a", item, "train") for item in range(4)] + [("b", 0, "train")]
    found = profile(dataset([*train, ("b", 1, "test"), ("b", 9, "test"), ("c", 0, "test"), ("c", 9, "test")]))
    assert found.activity.to_numpy().tolist() == [["0", 1], ["1", 1], ["2–3", 0], ["4–7", 1]]
    assert found.popularity.to_numpy().tolist() == [["0", 1], ["1", 3], ["2–3", 1]]
    assert (found.cold_share, found.cold_users, found.cold_items) == (0.75, 1, 1)
    assert (found.head_share, found.median_calories) == (0.4, None)


def test_blank_calories_sort_last_either_way():
    recipes = [{"item_id": str(n), "calories": kcal} for n, kcal in enumerate([None, 500.0, 100.0])]
    data = dataset([("a", 0, "train")], recipes)
    assert [by_calories(data, np.arange(3), down).tolist() for down in (False, True)] == [
        [2, 1, 0],
        [1, 2, 0],
    ]
