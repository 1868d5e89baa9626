import pandas as pd

from engine.data.diets.reading import read
from engine.demo.nutrients import nutrients
from engine.paths import ASSETS

FOLDER = ASSETS / "cookbook"


def test_nutrients_follow_the_quantities(tmp_path):
    (tmp_path / "dishes").mkdir()
    (tmp_path / "dishes" / "a.csv").write_text(
        "name,course,kind,servings,ingredients\nSweet Egg,dessert,pudding,2,egg yolk 50|sugar 30\n"
    )
    (tmp_path / "pantry.csv").write_text((FOLDER / "pantry.csv").read_text())
    assert nutrients(tmp_path).to_dict("index") == {
        "sweet-egg": {"sodium_mg": 12, "sugar_g": 15.2, "fat_g": 6.6, "protein_g": 4}
    }


def test_the_pantrys_nutrients_fit_within_its_calories():
    pantry = pd.read_csv(FOLDER / "pantry.csv").rename(columns=lambda name: name.split("_")[0])
    energy = 9 * pantry["fat"] + 4 * (pantry["sugar"] + pantry["protein"])
    assert pantry.notna().all(axis=None)
    assert pantry["ingredient"][energy > 1.1 * pantry["kcal"] + 5].tolist() == []


def test_the_table_of_foods_knows_the_whole_pantry():
    assert [
        name for name in pd.read_csv(FOLDER / "pantry.csv")["ingredient"] if not read(name).may_hold
    ] == []
