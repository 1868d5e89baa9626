"""Each demo dish's sodium, sugar, fat and protein, from the model-written pantry.

The cookbook lists no salt, so sodium is what the ingredients bring before any is added.
"""

from pathlib import Path

import pandas as pd

from engine.demo.cookbook import read_cookbook

DECIMALS = {"sodium_mg": 0, "sugar_g": 1, "fat_g": 1, "protein_g": 1}
NOTE = "Sodium, sugar, fat and protein are model-written, per serving, and sodium is before added salt."


def nutrients(folder: Path) -> pd.DataFrame:
    """The columns of DECIMALS per serving, indexed by `recipe_id`, for the cookbook in this folder."""
    ids = read_cookbook(folder).set_index("name")["recipe_id"]  # It also checks the quantities.
    dishes = pd.concat(pd.read_csv(path, index_col="name") for path in (folder / "dishes").glob("*.csv"))
    entries = dishes["ingredients"].str.split("|").explode().str.rpartition(" ")
    pantry = pd.read_csv(folder / "pantry.csv", index_col="ingredient")
    per_gram = pantry.loc[entries[0], [f"{name}_per_100g" for name in DECIMALS]].to_numpy() / 100
    amounts = pd.DataFrame(per_gram * entries[[2]].to_numpy(float), entries.index, list(DECIMALS))
    per_serving = amounts.groupby(level=0).sum().div(dishes["servings"], axis=0)
    return per_serving.loc[ids.index].set_axis(ids).round(DECIMALS)
