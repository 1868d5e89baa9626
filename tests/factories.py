"""Small data sets and scorers for tests."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import torch

from engine.data.build import build_dataset
from engine.data.dataset import Split
from engine.evaluation.selection import fit
from engine.models.base import Scorer
from engine.models.registry import entry
from engine.store.checkpoints import Spec


class MatrixScorer(Scorer):
    device = torch.device("cpu")

    def __init__(self, scores):
        self.scores = torch.as_tensor(scores, dtype=torch.float32)

    def score_all(self, users):
        return self.scores[users]


def dataset(rows, recipes=None):
    """From (user, item, "train" | "valid" | "test") and, optionally, a list of recipe dicts."""
    table = pd.DataFrame(
        {"user_id": str(u), "item_id": str(i), "split": Split[s.upper()]} for u, i, s in rows
    )
    return build_dataset(table, None if recipes is None else pd.DataFrame(recipes))[0]


def planted(n_users=80, n_items=48, per_user=10, seed=0, photos=True):
    """Four clubs. A user chooses only their own club's items (index % 4), alike in ingredients and kcal."""
    rng = np.random.default_rng(seed)
    recipes = pd.DataFrame(
        {
            "item_id": str(i),
            "name": f"Dish {i}",
            "calories": 150.0 + 200 * (i % 4) + i,
            "ingredients": [
                "salt",
                *(f"club {i % 4} food {g}" for g in rng.choice(6, 1 + i % 5, replace=False)),
            ],
        }
        for i in range(n_items)
    )
    rows = pd.DataFrame(
        {"user_id": str(u), "item_id": str(i), "rating": float(rng.integers(3, 6))}
        for u in range(n_users)
        for i in rng.choice(np.arange(u % 4, n_items, 4), per_user, replace=False)
    )
    data = build_dataset(rows, recipes)[0]
    if not photos:
        return data
    features = (np.eye(4, 8)[np.arange(n_items) % 4] + rng.normal(0, 0.1, (n_items, 8))).astype(np.float16)
    return type(data)(data.users, data.items.assign(has_features=True), data.rows, features)


def dated(data):
    """The same rows and split, each on a day of its own."""
    days = np.random.default_rng(0).permutation(len(data.rows))
    return replace(data, rows=data.rows.assign(date=pd.to_datetime(days, unit="D", origin="2020-01-01")))


def documented_source(page="architecture.md"):
    """The example of a user's own model, as the manual prints it."""
    text = (Path(__file__).parents[1] / "docs" / page).read_text(encoding="utf-8")
    return next(block for block in re.findall(r"```python\n(.*?)```", text, re.DOTALL) if "(Model[" in block)


def documented_model():
    exec(documented_source(), names := {"__name__": "lightest"})
    return names["Lightest"]


def train(data, model, device="cpu", **settings):
    """The Fit, without a workspace."""
    return fit(entry(model).model, Spec.of(data, model, **settings).config, data, torch.device(device))
