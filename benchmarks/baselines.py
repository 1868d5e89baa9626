"""Any model at its defaults on ML-1M: full NDCG@10 on test rows, and training time on the best device.

    python -m benchmarks.baselines [MODEL]... [--cornac]

Without names: popularity and the BC-PMLP paper's baselines. The time covers both fits, on the stand-in split
and on all train rows. ML-1M has no dates here, so SVAE gets random ones: that shows it to be sound, not what
it gains from a true order. --cornac adds cornac's RecVAE at its defaults, and needs the `bench` extra.
Times are CPU seconds, or wall seconds on a GPU.
"""

import sys
import time
from dataclasses import replace
from unittest.mock import patch

import numpy as np
import pandas as pd
import torch

from benchmarks.bcpmlp_peers import cornac_rows, ndcg
from benchmarks.common import real_dataset
from engine.data.dataset import Dataset
from engine.evaluation.selection import fit
from engine.models.base import DotScorer
from engine.models.devices import pick_device
from engine.models.registry import entry

DEFAULT_MODELS = ("popularity", "ngcf", "selfcf", "dmf", "svae", "recvae", "jova")


def with_random_dates(data: Dataset) -> Dataset:
    seconds = np.random.default_rng(0).permutation(len(data.rows))
    return replace(data, rows=data.rows.assign(date=pd.to_datetime(seconds, unit="s")))


def now(device: torch.device) -> float:
    return time.perf_counter() if device.type == "cuda" else time.process_time()


def ours(name: str, data: Dataset, device: torch.device) -> tuple[float, float]:
    config = entry(name).config.build(name, {}).resolved(data)
    started = now(device)
    found = fit(entry(name).model, config, with_random_dates(data) if name == "svae" else data, device)
    seconds = now(device) - started
    return ndcg(found.model.scorer(), data), seconds


def cornac_recvae(data: Dataset, device: torch.device) -> tuple[float, float]:
    import cornac

    peer, rows = cornac.models.RecVAE(seed=0, use_gpu=device.type == "cuda"), cornac_rows(data)
    # After each epoch it ranks the train rows, only to show a figure in its progress bar. Spare it that time.
    with patch("cornac.eval_methods.ranking_eval", return_value=[[0.0]]):
        started = now(device)
        peer.fit(rows)
        seconds = now(device) - started
    scores = torch.tensor(np.stack([peer.score(user) for user in range(data.n_users)]))
    return ndcg(DotScorer(scores, torch.eye(data.n_items)), data), seconds


if __name__ == "__main__":
    ml1m, chosen = real_dataset("ml-1m"), pick_device()
    print(f"On {chosen}, with {torch.get_num_threads()} threads")
    line = "{:16}NDCG@10 {:.4f} in {:.1f} s".format
    for model in [word for word in sys.argv[1:] if word != "--cornac"] or DEFAULT_MODELS:
        print(line(entry(model).label, *ours(model, ml1m, chosen)), flush=True)
    if "--cornac" in sys.argv:
        print(line("cornac's RecVAE", *cornac_recvae(ml1m, chosen)))
