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


def test_foodcom_with_its_own_split_and_its_nutrients_in_percent_of_a_day(tmp_path):
    header = "user_id,recipe_id,date,rating,u,i\n"
    files = {
        "RAW_recipes.csv": 'name,id,nutrition,ingredients\nstew,5,"[90.5, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0]",[]',
        "interactions_train.csv": header + "1,5,2003-02-17,0.0,0,0",
        "interactions_validation.csv": header + "2,5,2004-02-17,4.0,1,0",
    }
    data = read(tmp_path, files).data
    assert data.rows["split"].tolist() == [Split.TRAIN, Split.VALID] and np.isnan(data.rows["rating"][0])
    assert data.items.loc[0, ["calories", "sodium_pdv", "carbohydrates_pdv"]].tolist() == [90.5, 3, 6]


def test_allrecipes_nutrients_have_the_units_that_the_file_states(tmp_path):
    nutrition = (
        "{u'saturatedFat': {u'amount': 1.125, u'unit': u'g'}, u'vitaminB6': {u'unit': u'mg', u'amount': 0.5},"
        " u'iron': {u'amount': None, u'unit': None}, u'calories': {u'amount': 80}}"
    )
    recipes = f'recipe_id,recipe_name,ingredients,nutritions\n10,Tea,tea,"{nutrition}"\n11,Ice,ice,{{}}'
    items = read(tmp_path, {**ALLRECIPES, "core-data_recipe.csv": recipes}).data.items
    found = items.select_dtypes("number").iloc[0].to_dict()
    assert found == {"calories": 80, "saturated_fat_g": 1.125, "vitamin_b6_mg": 0.5}


def test_recbole_atomic_files(tmp_path):
    files = {
        "bar.inter": "user_id:token\titem_id:token\trating:float\n1\t7\t4\n2\t7\t5\n",
        "bar.item": "item_id:token\tmovie_title:token_seq\tprice:float\n7\tHot, sour soup\t4.5\n",
        "bar.user": "user_id:token\tage:token\n1\t31\n2\t45\n",
    }
    data = read(tmp_path, files).data
    assert data.items.loc[0, ["name", "price"]].tolist() == ["Hot, sour soup", 4.5]
    assert data.users["age"].tolist() == ["31", "45"] and data.rows["rating"].tolist() == [4, 5]


def test_movielens_1m(tmp_path):
    data = read(tmp_path, MOVIELENS_1M).data
    assert data.items["name"].tolist() == ["Café: A Story (1999)", '"Quoted", The (2000)']
    assert triples(data, "rating") == {("1", "1"): 5, ("1", "2"): 3}
    assert data.users.iloc[0].tolist() == ["1", "F", "25-34", "K-12 student", "01234"]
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
