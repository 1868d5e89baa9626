"""The demo's model-written cookbook, with calories worked out from quantities.

A cookbook folder holds `pantry.csv` (ingredient, kcal_per_100g) and one `dishes/<cuisine>.csv` per cuisine.
A dish lists `ingredient grams` for the whole recipe, joined by `|`, the most visible first. Rice, pasta and
lentils are weighed dry, beans cooked and meat without bone; frying oil counts only as far as it is absorbed.
"""

import re
import unicodedata
from pathlib import Path

import pandas as pd

from engine.errors import PalateError

COLUMNS = ["recipe_id", "name", "cuisine", "course", "kind", "calories", "ingredients"]


def read_cookbook(folder: Path) -> pd.DataFrame:
    """One row per dish, with `calories` in whole kcal per serving and `ingredients` as a list of names."""
    pantry = pd.read_csv(folder / "pantry.csv", index_col="ingredient")["kcal_per_100g"].to_dict()
    cuisines = [_read_cuisine(path, pantry) for path in sorted((folder / "dishes").glob("*.csv"))]
    cookbook = pd.concat(cuisines, ignore_index=True)
    repeated = cookbook.loc[cookbook["recipe_id"].duplicated(), "name"]
    if len(repeated):
        raise PalateError(f"The cookbook lists {repeated.iloc[0]!r} twice. Rename or remove one of them.")
    return cookbook


def _read_cuisine(path: Path, pantry: dict[str, float]) -> pd.DataFrame:
    dishes = pd.read_csv(path)
    quantities = [
        [_quantity(entry, pantry, f"{path.name}, {name}") for entry in entries.split("|")]
        for name, entries in zip(dishes["name"], dishes["ingredients"], strict=True)
    ]
    totals = [sum(pantry[ingredient] * grams / 100 for ingredient, grams in dish) for dish in quantities]
    return dishes.assign(
        recipe_id=dishes["name"].map(_slug),
        cuisine=path.stem.replace("_", " ").title(),
        calories=(totals / dishes["servings"]).round(),
        ingredients=[[ingredient for ingredient, _ in dish] for dish in quantities],
    )[COLUMNS]


def _quantity(entry: str, pantry: dict[str, float], where: str) -> tuple[str, int]:
    ingredient, _, grams = entry.rpartition(" ")
    if not grams.isdecimal():
        raise PalateError(f"{where}: {entry!r} does not end in whole grams. Write it like 'egg 200'.")
    if ingredient not in pantry:
        raise PalateError(f"{where}: {ingredient!r} is not in pantry.csv. Add it or mend the spelling.")
    return ingredient, int(grams)


def _slug(name: str) -> str:
    unaccented = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    return "-".join(re.findall(r"[a-z0-9]+", unaccented.lower().replace("'", "")))
