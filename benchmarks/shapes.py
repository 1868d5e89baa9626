"""Generated data of the size of the SCHGN paper's Allrecipes, with its long tails but no real tastes.

`python -m benchmarks.shapes` stores it in the workspace as `full`, with the demo's pictures as its photos
(about 1 GB).
"""

from dataclasses import replace

import numpy as np
import pandas as pd

from engine import Workspace
from engine.data.build import build_dataset
from engine.data.dataset import Dataset, Split

USERS, RECIPES, INGREDIENTS, IMAGE_WIDTH = 68_768, 45_630, 33_147, 2048
ROWS = {Split.TRAIN: 676_946, Split.VALID: 133_459, Split.TEST: 283_440}


def paper_shape(seed: int = 0) -> Dataset:
    """Every user has a train row and a test row. Recipes have 2 to 20 ingredients, 9 on average."""
    rng = np.random.default_rng(seed)
    total = sum(ROWS.values())
    drawn = pd.DataFrame(
        {
            "user": np.append(np.tile(np.arange(USERS), 4), _long_tail(rng, USERS, total, 1.3)),
            "item": _long_tail(rng, RECIPES, total + 4 * USERS, 1.6),
        }
    )
    pairs = drawn.drop_duplicates().head(total)
    split = pairs.groupby("user").cumcount().map({0: Split.TRAIN, 1: Split.TEST})
    free = np.repeat(list(ROWS), [count - (split == name).sum() for name, count in ROWS.items()])
    split[split.isna()] = rng.permutation(free)
    rows = pd.DataFrame(
        {"user_id": pairs["user"].astype("str"), "item_id": pairs["item"].astype("str"), "split": split}
    )

    lengths = (rng.poisson(7, RECIPES) + 2).clip(max=20)
    foods = np.append(np.arange(INGREDIENTS), _long_tail(rng, INGREDIENTS, lengths.sum() - INGREDIENTS, 2.5))
    names = np.char.add("food ", rng.permutation(foods).astype(str))
    recipes = pd.DataFrame(
        {
            "item_id": np.arange(RECIPES).astype(str),
            "name": [f"Generated dish {number}" for number in range(RECIPES)],
            "calories": rng.lognormal(5.7, 0.7, RECIPES).round(),
            "ingredients": [part.tolist() for part in np.split(names, lengths.cumsum()[:-1])],
        }
    )
    data = build_dataset(rows, recipes)[0]
    features = rng.random((RECIPES, IMAGE_WIDTH), np.float32).astype(np.float16)
    return replace(data, items=data.items.assign(has_features=True), image_features=features)


def _long_tail(rng: np.random.Generator, count: int, size: int, spread: float) -> np.ndarray:
    weights = rng.lognormal(0, spread, count)
    return rng.choice(count, size, p=weights / weights.sum())


if __name__ == "__main__":
    workspace, data = Workspace(), paper_shape()
    demo = workspace.stored("demo")
    pictures = {item: demo.picture(item % demo.n_items) for item in range(data.n_items)}
    workspace.add("full", replace(data, items=data.items.assign(picture="photo")), pictures=pictures)
