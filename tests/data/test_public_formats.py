"""The public formats, on invented rows and, where they are at hand, on real excerpts."""

import zipfile

import numpy as np
import pandas as pd
import pytest

from engine.data.dataset import Split
from engine.data.importing import read_source
from tests.data.published import ALLRECIPES, FILMTRUST, FOODCOM, MOVIELENS_1M
from tests.data.sources import read, triples, write


@pytest.mark.parametrize("zipped", [False, True])
def test_allrecipes_keeps_its_split_and_finds_its_photos(tmp_path, zipped):
    path = write(tmp_path / "download", ALLRECIPES)
    if zipped:
        with zipfile.ZipFile(path := tmp_path / "archive.zip", "w") as archive:
            for name, content in ALLRECIPES.items():
                archive.writestr(name, content)
    source = read_source(path)
    data = source.data
    assert triples(data, "split") == {
        ("1", "10"): Split.TRAIN,
        ("2", "11"): Split.TRAIN,
        ("1", "11"): Split.VALID,
        ("3", "99"): Split.TEST,
    }
    assert triples(data, "date")["1", "10"] == pd.Timestamp("2010-05-06 07:08:09")
    np.testing.assert_array_equal(data.calories, [412.125, np.nan, np.nan])
    assert data.items["ingredients"][0] == ["leeks", "butter", "salt"]
    assert {item: file.name for item, file in source.photos.items()} == {0: "10.jpg"}
    assert any("'99'" in note for note in source.notes)


def test_foodcom_reads_a_zero_as_no_rating(tmp_path):
    data = read(tmp_path, FOODCOM).data
    np.testing.assert_array_equal(data.rows["rating"], [4, np.nan])
    assert data.items.loc[0, ["item_id", "name", "calories"]].tolist() == ["5", "quick bean stew", 210.5]
    assert data.items["ingredients"][0] == ["beans", "baker's yeast", "salt, coarse"]


def test_movielens_1m(tmp_path):
    data = read(tmp_path, MOVIELENS_1M).data
    assert data.items["name"].tolist() == ["Café: A Story (1999)", '"Quoted", The (2000)']
    assert triples(data, "rating") == {("1", "1"): 5, ("1", "2"): 3}
    assert data.users.loc[0, ["gender", "zip"]].tolist() == ["F", "01234"]
    assert not data.has_recipes


def test_movielens_100k(tmp_path):
    files = {"u.data": "9\t2\t4\t881250949\n", "u.item": "2|Harbour (1995)|01-Jan-1995||url" + "|0" * 19}
    data = read(tmp_path, files).data
    assert data.items["name"].tolist() == ["Harbour (1995)"]
    assert triples(data, "date") == {("9", "2"): pd.Timestamp("1997-12-04 15:55:49")}


def test_filmtrust_keeps_half_stars_and_merges_repeats(tmp_path):
    source = read(tmp_path, FILMTRUST)
    assert triples(source.data, "rating") == {("1", "1"): 0.5, ("1", "2"): 2, ("2", "1"): 4}
    assert any("1 repeated row" in note for note in source.notes)


def test_netflix_blocks(tmp_path):
    files = {
        "combined_data_1.txt": "1:\n50,3,2005-09-06\n60,5,2005-05-13\n2:\n50,4,2004-01-02\n",
        "combined_data_2.txt": "3:\n60,1,2003-01-02\n",
        "movie_titles.csv": "1,2003,One\n2,NULL,Two, Again\n3,1999,Three\n",
    }
    data = read(tmp_path, files).data
    assert triples(data, "rating") == {("50", "1"): 3, ("60", "1"): 5, ("50", "2"): 4, ("60", "3"): 1}
    assert data.items["name"][1] == "Two, Again"


@pytest.mark.parametrize("mark", ["\t", ",", " ", "  ", ";", "::"])
def test_a_headerless_rating_file(tmp_path, mark):
    text = "".join(
        mark.join(row) + "\n"
        for row in (["u-a", "b_1", "4.0", "1329148800"], ["0", "7", "2.5", "1329148801"])
    )
    data = read_source(write(tmp_path, {"yelp.rating": text}) / "yelp.rating").data
    assert triples(data, "rating") == {("u-a", "b_1"): 4, ("0", "7"): 2.5}


def test_a_file_for_each_split(tmp_path):
    data = read(tmp_path, {"yelp.train.rating": "1 1 5\n1 2 4\n", "yelp.test.rating": "1 3 2\n"}).data
    assert data.rows["split"].tolist() == [Split.TRAIN, Split.TRAIN, Split.TEST]


@pytest.mark.parametrize(
    ("folder", "rows"),
    [
        ("allrecipes", 23),
        ("foodcom", 9),
        ("movielens-1m", 500),
        ("movielens-100k", 500),
        ("filmtrust", 500),
        ("netflix", 252),
    ],
)
def test_real_excerpts(real_data, folder, rows):
    data = read_source(real_data / "formats" / folder).data
    assert len(data.rows) == rows and data.has_ratings
    assert not any("Â" in name or "Ã" in name for name in [*data.items["name"], *data.vocabulary])
