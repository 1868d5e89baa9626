"""SCHGN beside EASE and popularity on both recipe sets, then on recipes that it never trained on.

`python -m benchmarks.schgn_accuracy`
"""

import time
import timeit
from dataclasses import replace

import numpy as np
import torch
from sklearn.feature_extraction.text import TfidfTransformer
from torch import Tensor

from benchmarks.common import peak_gigabytes, real_dataset
from engine.data.dataset import Dataset, Split
from engine.evaluation.intervals import Estimate, estimate
from engine.evaluation.protocols import evaluate
from engine.evaluation.ranker import Ranker
from engine.evaluation.result import Protocol
from engine.evaluation.selection import Fit, fit
from engine.models.base import DotScorer, Scorer
from engine.models.devices import pick_device
from engine.models.registry import entry
from engine.store.checkpoints import Spec

SEEDS = (0, 1, 2)
COLD_SHARE = 0.2


class Only(Scorer):
    """Another scorer, with every item outside `kept` sent to the bottom."""

    def __init__(self, scorer: Scorer, kept: np.ndarray) -> None:
        self.scorer, self.device = scorer, scorer.device
        self.kept = torch.tensor(kept, device=self.device)

    def score_all(self, users: Tensor) -> Tensor:
        return self.scorer.score_all(users).where(self.kept, -1e6)


def train(data: Dataset, model: str, seed: int = 0) -> Fit:
    return fit(entry(model).model, Spec.of(data, model, seed=seed).config, data, pick_device())


def shown(value: Estimate) -> str:
    return f"{value.mean:.4f} ({value.low:.4f} to {value.high:.4f})"


def warm(data: Dataset) -> None:
    ndcg: dict[str, list[np.ndarray]] = {}
    for model, seed in [("popularity", 0), ("ease", 0), *(("schgn", seed) for seed in SEEDS)]:
        started = time.process_time()
        fitted = train(data, model, seed)
        used = time.process_time() - started
        full, sampled = (
            evaluate(fitted.model.scorer(), data, Protocol(name)) for name in ("full", "sampled")
        )
        ndcg.setdefault(model, []).append(full.per_user("ndcg@10"))
        print(
            f"{model}, seed {seed}: NDCG@10 {shown(full.estimate('ndcg@10'))}, "
            f"recall@10 {full.estimate('recall@10').mean:.4f}, "
            f"sampled AUC {sampled.estimate('auc').mean:.4f}, "
            f"trained in {fitted.seconds:.0f} s on {fitted.model.device.type} ({used:.0f} CPU s)",
            flush=True,
        )
    ours = np.mean(ndcg["schgn"], axis=0)
    print(
        f"schgn, mean of seeds: {shown(estimate(ours))}; "
        f"less EASE: {shown(estimate(ours - ndcg['ease'][0]))}; "
        f"{ours.mean() / ndcg['ease'][0].mean():.3f} times EASE"
    )
    print(f"Peak memory: {peak_gigabytes():.2f} GB")


def top_50(data: Dataset) -> None:
    """Everyone's lists, against a bare 64-wide dot product with top-k, in CPU seconds on one thread."""
    torch.set_num_threads(1)
    ranker, users = Ranker(train(data, "schgn").model.cpu().scorer(), data), np.arange(data.n_users)
    left, right = torch.randn(data.n_users, 64), torch.randn(data.n_items, 64)
    ours, bare = (
        min(timeit.repeat(work, timer=time.process_time, number=1, repeat=7))
        for work in (
            lambda: ranker.lists(users, 50),
            lambda: [(some @ right.T).topk(50) for some in left.split(512)],
        )
    )
    print(f"Everyone's top 50: {ours:.3f} s, {ours / bare:.1f} times a bare dot product's {bare:.3f} s")


def hold_out_recipes(data: Dataset) -> tuple[Dataset, np.ndarray]:
    """A fifth of the recipes lose their train and valid rows; their test rows are the only ones left."""
    cold = np.random.default_rng(0).random(data.n_items) < COLD_SHARE
    is_cold, split = cold[data.rows["item"]], data.rows["split"]
    return replace(data, rows=data.rows[is_cold == (split == Split.TEST)]), cold


def tfidf_cosine(data: Dataset) -> Scorer:
    """Each recipe's cosine with the mean of the user's history."""
    recipes = TfidfTransformer().fit_transform(data.ingredients.copy()).toarray().astype(np.float32)
    return DotScorer(torch.tensor(data.train @ recipes), torch.tensor(recipes))


def cold(whole: Dataset) -> None:
    data, kept = hold_out_recipes(whole)
    scorers = [tfidf_cosine(data), *(train(data, "schgn", seed).model.scorer() for seed in SEEDS)]
    theirs, *seeds = (evaluate(Only(scorer, kept), data).per_user("ndcg@10") for scorer in scorers)
    ours = np.mean(seeds, axis=0)
    print(f"{kept.sum()} cold recipes among themselves, NDCG@10: TF-IDF cosine {shown(estimate(theirs))}")
    print(f"schgn, mean of seeds: {shown(estimate(ours))}; less TF-IDF: {shown(estimate(ours - theirs))}")


if __name__ == "__main__":
    for name in ("foodcom-dense", "allrecipes-dense"):
        print(name)
        warm(dense := real_dataset(name))
    cold(dense)
    top_50(dense)
