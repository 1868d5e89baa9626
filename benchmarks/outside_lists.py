"""Outside lists at scale: `python -m benchmarks.outside_lists [RECTOOLS_PYTHON]`.

RecTools needs an older NumPy than Palate, so it runs in the interpreter named, which also needs pyarrow.
"""

import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from engine import Workspace
from engine.evaluation.lists import evaluate_lists
from engine.evaluation.result import Protocol

ITEMS, LENGTH, ROWS_PER_USER = 5000, 10, 10
METRICS = ("precision@10", "recall@10", "ndcg@10", "hit@10")
RECTOOLS = """
import time, pandas as pd
from rectools.metrics import NDCG, HitRate, Precision, Recall, calc_metrics
lists, test = pd.read_parquet("lists.parquet"), pd.read_parquet("test.parquet")
ndcg = NDCG(10, divide_by_achievable=True)
metrics = {"precision": Precision(10), "recall": Recall(10), "ndcg": ndcg, "hit": HitRate(10)}
started = time.process_time()
found = calc_metrics(metrics, reco=lists, interactions=test)
print(f"RecTools: {time.process_time() - started:.2f} CPU s", found)
"""


def generate(folder: Path, users: int) -> None:
    """Orders and lists that share a long tail of popularity, and nothing else."""
    rng = np.random.default_rng(0)
    weights = rng.lognormal(0, 1.3, ITEMS)

    def draws(each: int) -> pd.DataFrame:
        items = rng.choice(ITEMS, users * each, p=weights / weights.sum())
        return pd.DataFrame(
            {"user_id": np.repeat(np.arange(users), each), "item_id": items}
        ).drop_duplicates()

    (folder / "data").mkdir()
    draws(ROWS_PER_USER).to_csv(folder / "data/interactions.csv", index=False)
    recipes = pd.DataFrame({"item_id": range(ITEMS), "calories": rng.lognormal(6, 0.5, ITEMS).round()})
    recipes.to_csv(folder / "data/recipes.csv", index=False)
    lists = draws(LENGTH)
    lists.assign(rank=lists.groupby("user_id").cumcount() + 1).to_csv(folder / "lists.csv", index=False)


def command(folder: Path, line: str) -> None:
    started = time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, "-m", "engine.cli", *line.format(folder).split()],
        env={**os.environ, "PALATE_HOME": str(folder / "home")},
        stdout=subprocess.DEVNULL,
    )
    _, status, usage = os.wait4(process.pid, 0)
    cpu, wall = usage.ru_utime + usage.ru_stime, time.perf_counter() - started
    print(f"{line.split()[0]}: {wall:.1f} s, {cpu:.1f} CPU s, {usage.ru_maxrss / 1e6:.2f} GB", flush=True)
    if status:
        sys.exit("The command failed.")


def beside_rectools(folder: Path, python: str) -> None:
    """Each starts from its own form of the same tested lists, in memory, and gives four means."""
    outside = Workspace(folder / "home").load("big", "theirs")
    data, users = outside.data, Protocol(max_users=500_000).users(outside.data)
    lists, held_out = outside.lists(users, LENGTH, as_tested=True).items, data.test[users].tocoo()
    row, place = np.nonzero(lists >= 0)
    pd.DataFrame({"user_id": row, "item_id": lists[row, place], "rank": place + 1}).to_parquet(
        folder / "lists.parquet"
    )
    pd.DataFrame({"user_id": held_out.row, "item_id": held_out.col}).to_parquet(folder / "test.parquet")
    started = time.process_time()
    result = evaluate_lists(lists, data, Protocol(max_users=500_000))
    means = {name: round(float(result.per_user(name).mean()), 6) for name in METRICS}
    print(f"Palate, {len(users):,} lists: {time.process_time() - started:.2f} CPU s", means, flush=True)
    subprocess.run([python, "-c", RECTOOLS], cwd=folder, check=True)


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        generate(Path(scratch), 1_000_000)
        command(Path(scratch), "import {0}/data --name big")
        command(Path(scratch), "import-lists big {0}/lists.csv --name theirs")
        command(Path(scratch), "audit big --model theirs")
        for peer in sys.argv[1:]:
            beside_rectools(Path(scratch), peer)
