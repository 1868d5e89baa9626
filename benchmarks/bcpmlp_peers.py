"""BC-PMLP's parts beside their peers on ML-1M, in CPU seconds on one thread each.

    python -m benchmarks.bcpmlp_peers [svdpp] [bpr] [evaluator]

Needs the `bench` extra. The peer is given its best on the test rows; our settings are the defaults.
"""

import sys
import time
from collections.abc import Callable
from functools import partial
from itertools import count

import numpy as np
import torch
from scipy.sparse import csr_matrix
from threadpoolctl import threadpool_limits

from benchmarks.common import real_dataset
from engine.data.dataset import Dataset, Split
from engine.evaluation.metrics import list_metric
from engine.evaluation.protocols import evaluate
from engine.evaluation.ranker import Ranker
from engine.evaluation.result import Protocol
from engine.models.base import DotScorer, Scorer
from engine.models.bcpmlp.config import BcPmlpConfig
from engine.models.bcpmlp.model import BcPmlp
from engine.models.bcpmlp.svdpp import SvdPlusPlus
from engine.models.trainer import Trainer

RMSE_MARGIN = 0.005
BPR_SETTINGS = [{"k": 32, "learning_rate": 0.05}, {"k": 64, "learning_rate": 0.02}]
BPR_EPOCHS, BPR_EPOCHS_PER_LOOK = 200, 10


def cpu_seconds(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def ndcg(scorer: Scorer, data: Dataset) -> float:
    users = Protocol().users(data)
    return float(list_metric("ndcg@10", Ranker(scorer, data).lists(users, 10).items, data.test[users]).mean())


def svdpp(data: Dataset) -> None:
    import surprise

    train, test = (data.rows_in(split)[["user", "item", "rating"]] for split in (Split.TRAIN, Split.TEST))
    trainset = surprise.Dataset.load_from_df(train, surprise.Reader()).build_full_trainset()
    peer = surprise.SVDpp(n_factors=BcPmlpConfig().factors, cache_ratings=True, random_state=0)
    theirs = cpu_seconds(partial(peer.fit, trainset))
    target = surprise.accuracy.rmse(peer.test(list(test.itertuples(index=False))), verbose=False)
    print(f"surprise SVD++: RMSE {target:.4f} in {theirs:.1f} s")
    for epochs in range(2, BcPmlpConfig().source_epochs + 1, 2):
        owner = BcPmlp(data, BcPmlpConfig(source_epochs=epochs))
        model = SvdPlusPlus(data, owner.config, owner.rows, owner.ratings)
        ours, error = cpu_seconds(partial(model.fit, Trainer(None))), model.error(Split.TEST)
        if error <= target + RMSE_MARGIN:
            break
    verdict = f"{theirs / ours:.0f} times sooner" if error <= target + RMSE_MARGIN else "not reached"
    print(f"Our SVD++: RMSE {error:.4f} after {epochs} epochs, in {ours:.1f} s: {verdict}")


def cornac_rows(data: Dataset) -> object:
    """The train rows as cornac's Dataset, each with the value 1."""
    import cornac

    rows = data.rows_in(Split.TRAIN)
    pairs = (rows["user"].to_numpy(np.int64), rows["item"].to_numpy(np.int64), np.ones(len(rows)))
    users, items = ({n: n for n in range(size)} for size in (data.n_users, data.n_items))
    return cornac.data.Dataset(data.n_users, data.n_items, users, items, pairs)


def cornac_bpr(data: Dataset) -> list[tuple[float, float]]:
    """NDCG@10 on test rows, and the CPU seconds spent by then, all along each of its runs."""
    import cornac

    trainset, looks = cornac_rows(data), []
    for settings in BPR_SETTINGS:
        peer = cornac.models.BPR(max_iter=BPR_EPOCHS_PER_LOOK, lambda_reg=0.01, seed=0, **settings)
        spent = 0.0
        for _ in range(BPR_EPOCHS // BPR_EPOCHS_PER_LOOK):
            spent += cpu_seconds(partial(peer.fit, trainset))  # It goes on from the factors that it has.
            p = np.pad(peer.u_factors, ((0, 0), (0, 1)), constant_values=1)
            q = np.column_stack([peer.i_factors, peer.i_biases])
            looks.append((ndcg(DotScorer(torch.tensor(p), torch.tensor(q)), data), spent))
    return looks


def bpr(data: Dataset) -> None:
    looks = cornac_bpr(data)
    target, theirs = max(looks)
    close = min(spent for value, spent in looks if value >= target - 0.005)
    print(f"cornac BPR: best NDCG@10 {target:.4f} in {theirs:.1f} s, and within 0.005 of it in {close:.1f} s")
    for epochs in count(2):
        model = BcPmlp(data, BcPmlpConfig(without=("pmlp",), epochs=epochs))
        ours, value = cpu_seconds(partial(model.fit, Trainer(None))), ndcg(model.scorer(), data)
        if value >= target or ours > theirs:
            break
    print(
        f"SVD++ and BC: {value:.4f} after {epochs} BC epochs, in {ours:.1f} s ({ours / theirs:.0%} of that)"
    )


def evaluator(data: Dataset) -> None:
    from implicit.cpu.als import AlternatingLeastSquares
    from implicit.evaluation import ranking_metrics_at_k

    train, test = (csr_matrix(matrix.toarray()) for matrix in (data.train, data.test))
    peer = AlternatingLeastSquares(factors=32, num_threads=1, random_state=0)
    peer.fit(train, show_progress=False)
    scorer = DotScorer(torch.tensor(peer.user_factors), torch.tensor(peer.item_factors))
    ways: dict[str, Callable[[], float]] = {
        "implicit, k = 10": lambda: ranking_metrics_at_k(peer, train, test, 10, False, 1)["ndcg"],
        "Ours, k = 10": lambda: ndcg(scorer, data),
        "Ours, every k to 50 and exact AUC": lambda: evaluate(scorer, data).per_user("ndcg@10").mean(),
    }
    for name, work in ways.items():
        print(f"{name}: NDCG@10 {work():.4f} in {min(cpu_seconds(work) for _ in range(5)):.3f} s")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (evaluator, bpr, svdpp)}
    ml1m = real_dataset("ml-1m")
    torch.set_num_threads(1)
    with threadpool_limits(1):
        for name in sys.argv[1:] or parts:
            parts[name](ml1m)
