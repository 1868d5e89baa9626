"""Reading another recommender's lists."""

import numpy as np
import pandas as pd
import pytest

from engine.data.importing import ImportOptions, read_lists
from engine.errors import PalateError
from tests.data.sources import write

LISTS = pd.DataFrame(
    {"user_id": ["007", "NA", "007"], "item_id": [5, 5, 12], "score": [1.5e-120, -np.inf, 0.125]}
)


def test_files_and_frames_give_the_rows_as_they_come(tmp_path):
    write(tmp_path, {"a.csv": LISTS.to_csv(), "b.parquet": LISTS.to_parquet()})
    for source in (LISTS, tmp_path / "a.csv", str(tmp_path / "b.parquet")):
        assert read_lists(source).to_dict("list") == LISTS.astype({"item_id": str}).to_dict("list")


def test_own_headers_and_decimal_commas(tmp_path):
    write(tmp_path, {"a.csv": "Gast;Recipe ID;Position;Prediction\na;1;2;0,25\na;2;1;\n"})
    lists = read_lists(tmp_path / "a.csv", ImportOptions(columns={"user_id": "Gast"}))
    np.testing.assert_array_equal(lists[["rank", "score"]], [[2, 0.25], [1, np.nan]])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("user,item\na,1", "neither a rank nor a score"),
        ("7,1,1\n7,2,2", "neither a rank nor a score among .*'column 3'"),
        ("user,item,rank\na,1,1\na,2,", "row 3: rank is blank"),
        ("user,item,rank\na,1,first", "row 2: rank 'first' is not a number"),
        ("user,item,rank\n,1,1\n,2,2", r"row 2: user is blank.*\(2 rows"),
        ("user,item,rank\n", "no rows"),
    ],
)
def test_lists_that_cannot_be_ordered_say_why(tmp_path, text, cause):
    with pytest.raises(PalateError, match=cause):
        read_lists(write(tmp_path, {"a.csv": text}) / "a.csv")
