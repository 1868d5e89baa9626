"""BC-PMLP's full NDCG@10 on test rows, over three seeds, beside the baselines.

python -m benchmarks.bcpmlp_accuracy [ml-1m] [filmtrust] [allrecipes-dense] [--ablations]
"""

import sys
from typing import Any

import numpy as np

from benchmarks.common import real_dataset
from engine.data.dataset import Dataset
from engine.evaluation.protocols import evaluate
from engine.evaluation.selection import fit
from engine.models.devices import pick_device
from engine.models.registry import entry
from engine.store.checkpoints import Spec

DATA_SETS = ("ml-1m", "filmtrust", "allrecipes-dense")
SEEDS = (0, 1, 2)


def show(data: Dataset, model: str, seeds: tuple[int, ...], **settings: Any) -> None:
    specs = [Spec.of(data, model, seed=seed, **settings) for seed in seeds]
    fits = (fit(entry(model).model, spec.config, data, pick_device()) for spec in specs)
    values = [evaluate(found.model.scorer(), data).estimate("ndcg@10").mean for found in fits]
    print(f"  {specs[0].label:40}{np.mean(values):.4f}  ({min(values):.4f} to {max(values):.4f})", flush=True)


if __name__ == "__main__":
    for name in [name for name in DATA_SETS if name in sys.argv] or DATA_SETS:
        print(name)
        data = real_dataset(name)
        for baseline in ("popularity", "ease"):
            show(data, baseline, SEEDS[:1])
        show(data, "bcpmlp", SEEDS)
        show(data, "bcpmlp", SEEDS, preset="paper")
        show(data, "ncf", SEEDS)
        for part in ("transfer", "quadruple", "pmlp") if "--ablations" in sys.argv else ():
            show(data, "bcpmlp", SEEDS, without=part)
