"""What the benchmarks share: where real data are, and how time and memory are read."""

import os
import resource
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path

import torch

from engine.data.dataset import Dataset
from engine.data.importing import ImportOptions, read_source


def real_data(name: str) -> Path:
    """A folder under $PALATE_REAL_DATA. Without it, the benchmark ends here and says why."""
    folder = Path(os.environ.get("PALATE_REAL_DATA", "")) / name
    if "PALATE_REAL_DATA" not in os.environ or not folder.exists():
        print(f"Skipped: set PALATE_REAL_DATA to a folder that holds {name}/ in Palate's import format.")
        sys.exit(0)
    return folder


def seconds(work: Callable[[], object], repeats: int = 1, warm_up: int = 0) -> float:
    """The median wall time, waiting for the GPU where there is one."""
    times = []
    for _ in range(warm_up + repeats):
        started = time.perf_counter()
        work()
        if torch.cuda.is_available():
            torch.cuda.synchronize()
        times.append(time.perf_counter() - started)
    return statistics.median(times[warm_up:])


def peak_gigabytes() -> float:
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e9


def real_dataset(name: str) -> Dataset:
    """Every row counts as liked, as in the papers."""
    return read_source(real_data(name), ImportOptions(min_rating=0)).data
