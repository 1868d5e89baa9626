"""EASE on a large catalogue: memory and time at Food.com's shape, then what approximating the tail costs.

python -m benchmarks.ease_large
"""

from unittest.mock import patch

import numpy as np
import pandas as pd
import torch

from benchmarks.bcpmlp_peers import cpu_seconds, ndcg
from benchmarks.common import peak_gigabytes, real_dataset
from engine.data.build import build_dataset
from engine.data.dataset import Dataset
from engine.evaluation.ranker import Ranker
from engine.evaluation.selection import fit
from engine.models.baselines import ease
from engine.models.baselines.config import EaseConfig
from engine.models.trainer import Trainer

USERS, ITEMS, ROWS = 226_570, 231_637, 1_132_367
CPU = torch.device("cpu")


def foodcom_shape() -> Dataset:
    """Random rows. Every user and item has one, and the rest follow long tails, as Food.com's do."""
    rng = np.random.default_rng(0)

    def column(count: int, offset: int, power: float) -> np.ndarray:
        odds = (np.arange(count) + offset) ** -power
        drawn = rng.choice(count, ROWS - count, p=odds / odds.sum())
        return rng.permutation(np.concatenate([np.arange(count), drawn])).astype(str)

    rows = pd.DataFrame({"user_id": column(USERS, 20, 1.05), "item_id": column(ITEMS, 20, 0.7)})
    return build_dataset(rows, None)[0]


if __name__ == "__main__":
    data = foodcom_shape()
    model, users = ease.Ease(data, EaseConfig(l2=500)), np.flatnonzero(np.diff(data.test.indptr))
    solving = cpu_seconds(lambda: model.fit(Trainer(None)))
    ranker = Ranker(model.scorer(), data)
    ranking = cpu_seconds(lambda: ranker.lists(np.random.default_rng(0).choice(users, 200), 10)) / 200
    print(f"{data.n_items:,} items: one λ in {solving:.0f} CPU s, a list in {1000 * ranking:.1f} CPU ms")
    print(f"Peak memory {peak_gigabytes():.1f} GB", flush=True)
    for name in ("ml-1m", "allrecipes-dense"):
        data = real_dataset(name)
        for head in (data.n_items, data.n_items // 3):
            with patch.object(ease, "MAX_ITEMS", head):
                scorer = fit(ease.Ease, EaseConfig(l2=1000), data, CPU).model.scorer()
            share = np.sort(data.popularity)[-head:].sum() / data.train.nnz
            print(f"{name}, a head of {head:,} with {share:.0%} of rows: NDCG@10 {ndcg(scorer, data):.4f}")
