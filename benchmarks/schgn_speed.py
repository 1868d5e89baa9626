"""SCHGN's speed on generated data of the paper's shape: `python -m benchmarks.schgn_speed`.

The times of the authors' code are quoted from a separate run on that shape, on an H100 and on 2 cores.
"""

import numpy as np
import torch

from benchmarks.common import seconds
from benchmarks.shapes import paper_shape
from engine.data.dataset import Dataset
from engine.evaluation.negatives import NegativeSampler
from engine.evaluation.protocols import evaluate
from engine.evaluation.ranker import Ranker
from engine.evaluation.result import Protocol
from engine.evaluation.selection import fit
from engine.models.base import Scorer
from engine.models.schgn.config import SchgnConfig
from engine.models.schgn.model import Schgn
from engine.models.trainer import Trainer

CANDIDATES = 505


def show(work: str, ours: float, theirs: float | None = None) -> None:
    print(
        f"{work:<66}{ours:>9.3f} s" + (f"{theirs / ours:>8.0f}× the authors'" if theirs else ""), flush=True
    )


def on_gpu(data: Dataset) -> None:
    device = torch.device("cuda")
    print(torch.cuda.get_device_name(), "torch", torch.__version__)
    fits = []
    took = seconds(lambda: fits.append(fit(Schgn, SchgnConfig(patience=30), data, device)))
    show("tuned: set-up, warm-up, 30 epochs and validation", took, 29 * 60)

    paper, trainer = (
        Schgn(data, SchgnConfig.build("schgn", {"preset": "paper", "epochs": 4})).to(device),
        Trainer(None),
    )
    paper.fit(trainer)
    show(
        "paper: one epoch at batch 512", np.median(np.diff([point.seconds for point in trainer.curve])), 57.8
    )

    for preset, model in (("tuned", fits[0].model), ("paper", paper.requires_grad_(False))):
        scoring(preset, model.scorer(), data)


def scoring(preset: str, scorer: Scorer, data: Dataset) -> None:
    users = torch.arange(data.n_users, device=scorer.device)
    items = NegativeSampler(data, CANDIDATES, False, scorer.device).draw(users, 0)
    show(
        f"{preset}: all users against {CANDIDATES} candidates, first call",
        seconds(lambda: scorer.score_items(users, items)),
    )
    show(f"{preset}: the same, warm", seconds(lambda: scorer.score_items(users, items), 5), 213)
    whole = seconds(lambda: evaluate(scorer, data, Protocol("sampled", repeats=1)), 3, warm_up=1)
    show(f"{preset}: one sampled evaluation, with draws and ranks", whole, 213)
    ranker = Ranker(scorer, data)
    ranker.lists(np.arange(8000), 50)
    show(
        f"{preset}: all pairs scored and ranked",
        seconds(lambda: ranker.lists(np.arange(data.n_users), 50)),
        490,
    )


def on_cpu(data: Dataset) -> None:
    print(f"CPU, {torch.get_num_threads()} threads, torch", torch.__version__)
    for preset in ("tuned", "paper"):
        model = Schgn(data, SchgnConfig.build("schgn", {"preset": preset})).requires_grad_(False)
        ranker, users = Ranker(model.scorer(), data), iter(range(data.n_users))
        took = seconds(lambda ranker=ranker, users=users: ranker.view(next(users)).top(10), 15, warm_up=1)
        show(f"{preset}: one user against the catalogue", took, 2.3)


if __name__ == "__main__":
    (on_gpu if torch.cuda.is_available() else on_cpu)(paper_shape())
