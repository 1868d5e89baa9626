import csv
import subprocess
import sys
import zlib
from pathlib import Path

import numpy as np
import pytest

from engine.illustration import illustrate
from engine.illustration.dishes import PAINTERS
from engine.illustration.foods import food, recognise
from engine.illustration.keywords import read_table
from engine.illustration.pieces import DRAWINGS, piece
from engine.illustration.scene import Scene

LARDERS = [
    [],
    ["chicken", "tomato", "lettuce", "cheddar", "rice", "egg", "soy sauce", "basil", "lime"],
    ["sugar", "cocoa", "strawberries", "walnuts", "cream"],
]


def middle(picture):
    return np.asarray(picture.crop((160, 100, 320, 260)), dtype=float)


@pytest.mark.parametrize("form", PAINTERS)
def test_every_form_draws_a_dish_whatever_is_in_it(form):
    for ingredients in LARDERS:
        scene = Scene("", recognise("", ingredients), seed=len(ingredients))
        table = middle(scene.canvas)
        PAINTERS[form](scene)
        assert np.abs(middle(scene.canvas) - table).mean() > 10


def test_the_tables_name_exactly_the_drawings_that_exist():
    assert {row["form"] for row in read_table("forms.csv")} | {"covered"} == set(PAINTERS)
    shapes = {row["shape"] for row in read_table("foods.csv")}
    assert shapes - {"", "strand", "band"} == set(DRAWINGS)


def test_every_food_with_a_shape_can_be_drawn():
    for row in read_table("foods.csv"):
        if row["shape"] in DRAWINGS:
            assert piece(food(row["keywords"].split("|")[0]), 1, 0).mask.getbbox()


@pytest.mark.parametrize("name", ["", " ", "麻婆豆腐", "Борщ", "🍕", "(((", "\ud800\0", "a pie " * 2000])
def test_any_name_gets_a_picture(name):
    picture = illustrate(name, ["", name], kind="no such kind")
    assert (picture.mode, picture.size) == ("RGB", (480, 360))


def test_soups_take_the_colour_of_their_ingredients():
    tomato = middle(illustrate("Soup", ["tomatoes"])).mean(axis=(0, 1))
    pea = middle(illustrate("Soup", ["frozen green peas"])).mean(axis=(0, 1))
    assert tomato[0] > tomato[1] + 60
    assert pea[1] > pea[0]


def test_a_picture_depends_neither_on_the_process_nor_on_earlier_pictures():
    dish = ("Ramen", ["noodles", "pork", "egg", "miso", "scallions"])
    illustrate(*dish).paste("black", (0, 0, 480, 360))
    script = (
        "import zlib; from engine.illustration import illustrate;"
        f"print(zlib.crc32(illustrate(*{dish}).tobytes()))"
    )
    elsewhere = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert int(elsewhere) == zlib.crc32(illustrate(*dish).tobytes())


def test_every_cookbook_dish_has_a_known_kind_and_a_picture_of_its_own():
    files = sorted((Path(__file__).parents[2] / "assets/cookbook/dishes").glob("*.csv"))
    dishes = [row for file in files for row in csv.DictReader(file.read_text("utf-8").splitlines())]
    assert {dish["kind"] for dish in dishes} <= {
        row["kinds"].split("|")[0] for row in read_table("forms.csv")
    }
    pictures = {
        zlib.crc32(illustrate(dish["name"], dish["ingredients"].split("|"), dish["kind"]).tobytes())
        for dish in dishes
    }
    assert len(pictures) == len(dishes) > 0
