"""The scale, the line between likes and dislikes, and which rating of a repeated pair counts."""

import numpy as np
import pandas as pd
import pytest

from engine.data.build import build_dataset
from engine.data.dataset import RatingScale, Split
from engine.data.options import BuildOptions
from engine.errors import PalateError

STARS = [1, 2, 3, 4, 4, 5, 5, 5] * 30


def rated(ratings, **options):
    table = pd.DataFrame({"user_id": "a", "item_id": map(str, range(len(ratings))), "rating": ratings})
    return build_dataset(table, options=BuildOptions(**options))


@pytest.mark.parametrize(
    ("ratings", "options", "scale", "dislikes"),
    [
        (STARS, {}, (1, 5, 2.5), 60),
        (STARS, {"min_rating": 4}, (1, 5, 4), 90),
        (STARS, {"min_rating": 0}, (1, 5, None), 0),
        ([*STARS, 99], {"unrated": 99}, (1, 5, 2.5), 60),
        ([*STARS, 99], {"min_rating": 3}, (1, 99, 3), 60),
        ([0.5, 1.5, 2, 4, np.nan], {}, (0.5, 4, 2), 2),
        ([0, 1, 1], {}, (0, 1, 0.5), 1),
        ([0, 0, 1], {"min_rating": 0.5}, (0, 1, 0.5), 2),
        ([-2, -1, 0, 1, 2], {}, (-2, 2, 0), 2),
        ([-1, 1], {"min_rating": 0}, (-1, 1, None), 0),
        ([0, 0], {}, (0, 0, None), 0),
        ([*range(4, 10)] * 20 + [10], {}, (4, 10, 5), 20),
    ],
)
def test_the_scale_and_the_line_are_stored_and_no_row_is_dropped(ratings, options, scale, dislikes):
    data, _ = rated(ratings, **options)
    assert data.scale == RatingScale(*scale)
    assert (data.known.nnz, data.known.nnz - data.liked.nnz) == (len(ratings), dislikes)


def test_the_report_gives_the_counts():
    assert rated([0, 2, 4, 5, np.nan])[1][-2:] == [
        "Ratings run from 0 to 5, and one below 2.5 is a dislike: "
        "2 disliked and 3 liked, of which 1 without a rating.",
        "Dislikes rated 0: 1. If 0 stands for no rating, import with --unrated 0.",
    ]


@pytest.mark.parametrize(
    ("ratings", "cause"),
    [
        *(([*STARS, stray], f"rating {stray} would set the scale") for stray in (6, 7, 10, 55, -1)),
        ([*STARS, 10, 45], "all except 2 of 242 ratings are 5 or less"),
        ([*STARS, *[99] * 300], "rating 99 would set the scale"),
        ([*STARS, *[99] * 20, *[np.nan] * 400], "rating 99 would set the scale"),
        ([1, 1, 1, 2, 3, 6], "4 of 6 rows would be dislikes"),
        ([0, 0, 1], "2 of 3 rows would be dislikes"),
    ],
)
def test_a_doubtful_scale_is_asked_about(ratings, cause):
    with pytest.raises(PalateError, match=f"{cause}.*--min-rating"):
        rated(ratings)


def test_moving_the_line_makes_another_data_set():
    assert rated(STARS)[0].digest != rated(STARS, min_rating=4)[0].digest


def test_no_line_needs_no_ratings():
    assert rated([np.nan], min_rating=0)[0].scale is None


def test_the_latest_rating_wins_and_one_in_a_test_row_never_reaches_training():
    listed = [
        ("soup", 5, "03", Split.TRAIN),
        ("soup", 2, "01", Split.TRAIN),
        ("soup", None, "04", Split.TRAIN),
        ("pie", 5, "01", Split.TRAIN),
        ("pie", 1, "09", Split.TEST),
        ("tea", None, "01", Split.TRAIN),
        ("tea", 4, "09", Split.TEST),
        ("stew", 4, "09", Split.TEST),
        ("stew", 1, "08", Split.TEST),
    ]
    table = pd.DataFrame(listed, columns=["item_id", "rating", "date", "split"])
    data, _ = build_dataset(table.assign(user_id="a", date=pd.to_datetime("2024-01-" + table["date"])))
    assert data.items["item_id"].tolist() == ["pie", "tea", "soup", "stew"]
    np.testing.assert_array_equal(data.rows["rating"], [5, np.nan, 5, 4])
    assert data.rows["latest_rating"].tolist() == [1, 4, 5, 4]
    assert data.train.indices.tolist() == [0, 1, 2] and data.liked.indices.tolist() == [1, 2, 3]
    assert "latest_rating" not in data.without_test().rows


@pytest.mark.parametrize("step", [1, -1])
def test_of_one_days_orders_the_higher_number_has_the_latest_rating(step):
    table = pd.DataFrame({"user_id": "a", "item_id": "soup", "order_id": ["#99", "#100"], "rating": [1, 5]})
    data, _ = build_dataset(table[::step].assign(date=pd.Timestamp("2024-01-01"), split=Split.TRAIN))
    assert data.rows["rating"].tolist() == [5]


def test_orders_are_split_before_a_repeated_dish_is_merged():
    table = pd.DataFrame(
        {
            "user_id": "a",
            "item_id": ["soup", "pie", "soup", "tea"],
            "rating": [5, 4, 1, 4],
            "date": pd.to_datetime(["2024-01-01"] * 2 + ["2024-02-01"] * 2),
        }
    )
    data, _ = build_dataset(table, options=BuildOptions(split="user-date"))
    assert data.rows[["split", "rating", "latest_rating"]].to_numpy().tolist() == [
        [0, 4, 4],
        [2, 4, 4],
        [0, 5, 1],
    ]
