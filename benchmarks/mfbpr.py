"""MF-BPR beside cornac's BPR: full NDCG@10 on test rows, and CPU seconds on one thread each.

    python -m benchmarks.mfbpr [ml-1m] [filmtrust]

Needs the `bench` extra. The peer is given its best on the test rows. Ours runs at its defaults, and its
time includes the fit on stand-in valid rows that chooses where to stop. Exits with 1 if ours loses.
"""

import sys
import time

import numpy as np
import torch
from threadpoolctl import threadpool_limits

from benchmarks.bcpmlp_peers import cornac_bpr, ndcg
from benchmarks.common import real_dataset
from engine.data.dataset import Dataset
from engine.evaluation.selection import fit
from engine.models.baselines.config import BprConfig
from engine.models.baselines.factorisation import MfBpr

DATA_SETS = ("ml-1m", "filmtrust")
SEEDS = (0, 1, 2)


def holds_its_own(name: str, data: Dataset) -> bool:
    theirs, spent = max(cornac_bpr(data))
    print(f"{name}\n  cornac BPR  {theirs:.4f} in {spent:.1f} s", flush=True)
    started = time.process_time()
    fits = [fit(MfBpr, BprConfig(seed=seed), data, torch.device("cpu")) for seed in SEEDS]
    spent = (time.process_time() - started) / len(SEEDS)
    ours = [ndcg(found.model.scorer(), data) for found in fits]
    print(f"  MF-BPR      {np.mean(ours):.4f} in {spent:.1f} s (seeds {min(ours):.4f} to {max(ours):.4f})")
    return bool(np.mean(ours) >= theirs)


if __name__ == "__main__":
    torch.set_num_threads(1)
    with threadpool_limits(1):
        names = [name for name in DATA_SETS if name in sys.argv] or DATA_SETS
        held = [holds_its_own(name, real_dataset(name)) for name in names]
    sys.exit(not all(held))
