"""Whether SCHGN's attention finds planted tastes: `python -m benchmarks.schgn_attention`.

Diners are simulated over the demo's cookbook, and over the real recipes of allrecipes-dense.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd
import torch
from sklearn.metrics import roc_auc_score

from benchmarks.common import real_dataset
from engine.data.build import build_dataset
from engine.data.dataset import Dataset, row_of
from engine.data.options import BuildOptions
from engine.demo.cookbook import read_cookbook
from engine.demo.diners import DinerSettings, simulate
from engine.evaluation.ranker import Ranker
from engine.evaluation.selection import fit
from engine.models.attentive import AttentiveScorer, Variant
from engine.models.devices import pick_device
from engine.models.schgn.config import SchgnConfig
from engine.models.schgn.model import Schgn
from engine.paths import ASSETS


class Found(NamedTuple):
    """The first three are how often each picks a planted favourite out of a recipe that holds one."""

    attention: float
    counting: float  # The best of three rules: a history's count, its excess over the expected, its ratio.
    chance: float
    lean_auc: float  # Of the calorie attention on a diner's top 10, in telling who leans.


def planted(cookbook: pd.DataFrame, settings: DinerSettings) -> tuple[Dataset, pd.DataFrame]:
    """Simulated diners, and the truth about each in their order."""
    simulation = simulate(cookbook, settings)
    rows, recipes = (
        table.rename(columns={"recipe_id": "item_id"}) for table in (simulation.interactions, cookbook)
    )
    data = build_dataset(rows, recipes, options=BuildOptions(min_rating=0))[0]
    return data, simulation.truth.set_index("user_id").loc[data.users["user_id"]]


def measure(scorer: AttentiveScorer, data: Dataset, truth: pd.DataFrame) -> Found:
    """Over the unchosen recipes that hold a diner's favourite pair. Tied picks share the credit."""
    share = data.popularity @ data.ingredients / data.train.nnz
    hits = []
    for user, pairs in enumerate(truth["pairs"]):
        history, favourites = (
            row_of(data.train, user),
            [data.vocabulary.get_indexer(list(pair)) for pair in pairs],
        )
        holding = np.any([data.ingredients[:, pair].sum(1) == 2 for pair in favourites], axis=0)
        variants = [Variant.of(data, item) for item in np.setdiff1d(np.flatnonzero(holding), history)]
        count, expected = data.ingredients[history].sum(0), len(history) * share
        rules = np.stack([count, count - expected, (count + 0.5) / (expected + 0.5)])
        for variant, reading in zip(variants, scorer.read(user, variants) if variants else [], strict=True):
            listed = list(variant.ingredients)
            favourite = np.isin(listed, favourites)
            picks = (reading.ingredients, np.ones(len(listed)), *rules[:, listed])
            hits.append([favourite[weights == weights.max()].mean() for weights in picks])
    ranker, users = Ranker(scorer, data), np.arange(data.n_users)
    calories = scorer.component_attention(ranker.tensor(users), ranker.tensor(ranker.lists(users, 10).items))
    attention, chance, *counting = np.mean(hits, axis=0)
    auc = roc_auc_score(truth["lean"] != "none", calories["calories"].mean(1).cpu())
    return Found(attention, max(counting), chance, auc)


def real_cookbook() -> pd.DataFrame:
    items = real_dataset("allrecipes-dense").items.query("calories > 0")
    columns = items[["item_id", "name", "calories", "ingredients"]].rename(columns={"item_id": "recipe_id"})
    return columns.assign(cuisine="", ingredients=columns["ingredients"].map(list)).reset_index(drop=True)


def report(name: str, cookbook: pd.DataFrame, settings: DinerSettings) -> None:
    data, truth = planted(cookbook, settings)
    scorer = fit(Schgn, SchgnConfig(), data, pick_device()).model.scorer()
    assert isinstance(scorer, AttentiveScorer)
    with torch.no_grad():
        found = measure(scorer, data, truth)
    print(
        f"{name}: the top weight is on a favourite {found.attention:.1%} of the time, "
        f"{found.attention / found.counting:.2f} of counting's {found.counting:.1%}; "
        f"chance is {found.chance:.1%}. Calorie attention tells who leans: AUC {found.lean_auc:.3f}.",
        flush=True,
    )


if __name__ == "__main__":
    report("The demo's cookbook", read_cookbook(ASSETS / "cookbook"), DinerSettings())
    # A favourite pair is in at least 8 of the demo's 455 dishes. This is the same share of 3,568.
    report("allrecipes-dense's recipes", real_cookbook(), DinerSettings(cuisines=0, pair_recipes=60))
