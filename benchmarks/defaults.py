"""Whether the defaults carry: BC-PMLP and SCHGN with no options, beside a tuned EASE, on data of many shapes.

    python -m benchmarks.defaults [DATA SET]...

Each line is the full NDCG@10 on test rows at seed 0, its ratio to EASE's with a paired 95% interval, and the
CPU seconds of the whole fit. Exits with 1 if either model is more than 2% below EASE.
"""

import sys
import time
from collections.abc import Callable
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd

from benchmarks.common import real_dataset
from engine.data.build import build_dataset
from engine.data.dataset import Dataset
from engine.data.options import BuildOptions
from engine.evaluation.protocols import evaluate
from engine.evaluation.result import Evaluation
from engine.evaluation.selection import fit
from engine.models.devices import pick_device
from engine.models.registry import entry
from engine.store.spec import Spec

METRIC, FLOOR = "ndcg@10", 0.98
whole = cache(real_dataset)


def thinned(rows: pd.DataFrame, share: float) -> pd.DataFrame:
    return rows.sample(frac=share, random_state=0).sort_index()


def ml1m(cut: Callable[[pd.DataFrame], pd.DataFrame]) -> Dataset:
    """Some of ML-1M's rows, each on the side of the split that it was on."""
    rows = whole("ml-1m").rows
    rows = cut(rows.assign(rank=rows["item"].map(rows["item"].value_counts().rank(ascending=False))))
    ids = {"user_id": rows["user"].astype(str), "item_id": rows["item"].astype(str)}
    table = rows[["rating", "split"]].assign(**ids).reset_index(drop=True)
    return build_dataset(table, options=BuildOptions(min_rating=0))[0]


def markets(rows: pd.DataFrame) -> pd.DataFrame:
    """Six groups of users, each with a catalogue of its own: sparse as a whole, with strong local tastes."""
    market = rows["user"] % 6
    return rows.assign(item=rows["item"] * 6 + market)[(rows["item"] % 6 == market) & (rows["rank"] > 50)]


def thinned_recipes(name: str, share: float) -> Dataset:
    return replace(whole(name), rows=thinned(whole(name).rows, share).reset_index(drop=True))


DATA_SETS: dict[str, Callable[[], Dataset]] = {
    "ml-1m-thinned": lambda: ml1m(lambda rows: thinned(rows, 0.05)),
    "ml-1m-light-users": lambda: ml1m(lambda rows: rows[rows.groupby("user")["item"].transform("size") < 35]),
    "ml-1m-few-users": lambda: ml1m(lambda rows: rows[rows["user"] % 20 == 0]),
    "ml-1m-rare-items": lambda: ml1m(lambda rows: rows[rows["rank"] > 1800]),
    "ml-1m-markets": lambda: ml1m(lambda rows: thinned(markets(rows), 0.5)),
    "allrecipes-dense": lambda: whole("allrecipes-dense"),
    "allrecipes-thinned": lambda: thinned_recipes("allrecipes-dense", 0.3),
    "foodcom-dense": lambda: whole("foodcom-dense"),
}


def tested(data: Dataset, model: str) -> tuple[Evaluation, float]:
    started = time.process_time()
    found = fit(entry(model).model, Spec.of(data, model).config, data, pick_device())
    seconds = time.process_time() - started
    return evaluate(found.model.scorer(), data), seconds


def holds_its_own(name: str, data: Dataset) -> bool:
    print(f"{name}: {data.n_users:,} users, {data.n_items:,} items, {data.train.nnz:,} train rows")
    models = ["ease", "popularity", "bcpmlp"] + ["schgn"] * data.has_recipes
    results = {model: tested(data, model) for model in models}
    ease = results["ease"][0]
    level, ratios = ease.estimate(METRIC).mean, {}
    for model, (result, seconds) in results.items():
        lead = result.minus(ease, METRIC)
        ratios[model], low, high = 1 + np.array([lead.mean, lead.low, lead.high]) / level
        print(
            f"  {entry(model).label:12}{result.estimate(METRIC).mean:.4f}  "
            f"{ratios[model]:.2f} × EASE ({low:.2f} to {high:.2f})  {seconds:.0f} CPU s",
            flush=True,
        )
    return all(ratios[model] >= FLOOR for model in models[2:])


if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(DATA_SETS):
        sys.exit(f"There is no data set {min(unknown)}. Choose from {', '.join(DATA_SETS)}.")
    held = [holds_its_own(name, DATA_SETS[name]()) for name in sys.argv[1:] or DATA_SETS]
    sys.exit(not all(held))
