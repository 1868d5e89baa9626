"""The default BC-PMLP pipeline on ML-1M, then its α sweep: time and peak memory, on a GPU where there is one.

python -m benchmarks.bcpmlp_speed
"""

import time
from collections.abc import Callable
from functools import partial
from tempfile import TemporaryDirectory

from benchmarks.common import peak_gigabytes, real_dataset, seconds
from engine import Workspace
from engine.evaluation.fusion import FusionSweep
from engine.models.devices import pick_device


def show(name: str, work: Callable[[], object]) -> None:
    started = time.process_time()
    wall = seconds(work)
    cpu = time.process_time() - started
    print(f"{name}: {wall:.3f} s ({cpu:.3f} CPU s), peak so far {peak_gigabytes():.2f} GB", flush=True)


def slider_move(sweep: FusionSweep) -> None:
    sweep.at(0.37).minus(sweep.at(0.9), "ndcg@10")


if __name__ == "__main__":
    with TemporaryDirectory() as home:
        workspace = Workspace(home)
        workspace.add("ml-1m", real_dataset("ml-1m"))
        print(f"On {pick_device()}")
        show("Stand-in fit, α on valid rows and final fit", partial(workspace.train, "ml-1m", "bcpmlp"))
        for protocol in ("full", "sampled"):
            show(f"Sweep, {protocol}", partial(workspace.load("ml-1m", "bcpmlp").fusion_sweep, protocol))
            stored = workspace.load("ml-1m", "bcpmlp").fusion_sweep(protocol)
            show("  a slider move, read from disk, with its paired change", partial(slider_move, stored))
