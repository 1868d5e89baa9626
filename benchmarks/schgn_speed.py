"""SCHGN's speed on generated data of the paper's shape: `python -m benchmarks.schgn_speed`.

It uses the GPU where there is one. On a CPU it takes a quarter of an hour, and leaves `paper`'s training out.
"""

import numpy as np
import torch

from benchmarks.common import peak_gigabytes, seconds
from benchmarks.shapes import paper_shape
from engine.data.dataset import Dataset
from engine.evaluation.protocols import evaluate
from engine.evaluation.ranker import Ranker
from engine.evaluation.result import Protocol
from engine.evaluation.selection import fit
from engine.models.base import Scorer
from engine.models.devices import pick_device
from engine.models.schgn.config import SchgnConfig
from engine.models.schgn.model import Schgn
from engine.models.trainer import Trainer


def show(work: str, took: float) -> None:
    print(f"{work:<70}{took:>9.3f} s", flush=True)


def tuned(data: Dataset, device: torch.device) -> None:
    """These data hold no tastes, so training would stop early. It is made to run every epoch."""
    fitted = fit(Schgn, SchgnConfig(patience=1000), data, device)
    show(f"tuned: set-up, all {len(fitted.curve)} epochs and validation", fitted.seconds)
    scoring("tuned", fitted.model.scorer(), data)


def paper(data: Dataset, device: torch.device) -> None:
    model = Schgn(data, SchgnConfig.build("schgn", {"preset": "paper", "epochs": 3})).to(device)
    model.fit(trainer := Trainer(None))
    show("paper: one epoch at batch 512", np.median(np.diff([point.seconds for point in trainer.curve])))


def scoring(preset: str, scorer: Scorer, data: Dataset) -> None:
    ranker, users = Ranker(scorer, data), np.arange(data.n_users)
    ranker.lists(users[:2000], 50)
    show(f"{preset}: one user's top 10", seconds(lambda: ranker.lists(users[:1], 10), 9))
    show(f"{preset}: all pairs scored and ranked", seconds(lambda: ranker.lists(users, 50)))
    on_gpu = scorer.device.type == "cuda"
    sampled = seconds(lambda: evaluate(scorer, data, Protocol("sampled", repeats=1)), 3 if on_gpu else 1)
    show(f"{preset}: one sampled evaluation, with draws and ranks", sampled)


if __name__ == "__main__":
    chosen, shape = pick_device(), paper_shape()
    where = torch.cuda.get_device_name() if chosen.type == "cuda" else f"{torch.get_num_threads()} threads"
    print(f"{where}, torch {torch.__version__}")
    if chosen.type == "cuda":
        paper(shape, chosen)
    tuned(shape, chosen)
    print(f"Peak memory: {peak_gigabytes():.2f} GB")
