"""How long the Tune page takes to rerun when a slider moves between cached checkpoints.

    python -m benchmarks.sliders [NAME ...]

It reads the workspace, so run `palate sweep NAME` and `palate sweep NAME --model bcpmlp` first. Each stop is
visited once, so no move is a repeat. The times are the server's; the browser then has the charts to draw.
"""

import statistics
import sys
import time
from pathlib import Path

from streamlit.testing.v1 import AppTest

from engine import Workspace
from engine.workspace.measurements import Measurements
from engine.workspace.sweep import LEVELS, SSL_WEIGHTS, grid

HOME = Path(__file__).parents[1] / "dashboard" / "Home.py"
Moves = list[tuple[str, int, object]]  # The kind of slider, which of them, and the value.
MOVES: dict[str, Moves] = {
    "schgn": [
        *(("select_slider", 0, str(levels)) for levels in LEVELS),
        *(("select_slider", 1, f"{weight:g}") for weight in SSL_WEIGHTS),
    ],
    "bcpmlp": [("slider", 0, step / 100) for step in range(3, 100, 8)],
}


def is_cached(name: str, model: str) -> bool:
    known = Measurements(Workspace(), name)
    plainest = next((spec for spec in known.checkpoints if spec.model == model), None)
    if plainest is None or model == "bcpmlp":
        return bool(plainest and known.fusion_sweep(plainest))
    specs = grid(known.data, model, **plainest.config.model_dump())
    return known.data.has_calories and all(map(known.evaluation, specs))


def main() -> None:
    for name in sys.argv[1:] or ["demo"]:
        for model, moves in MOVES.items():
            if not is_cached(name, model):
                print(f"{name}, {model}: skipped, since it has not been swept.")
                continue
            app = AppTest.from_file(HOME, default_timeout=120).switch_page("app_pages/tune.py")
            app.query_params.update(data=name, model=model)
            app.run()
            walls, cpus = [], []
            for kind, place, value in moves:
                wall, cpu = time.perf_counter(), time.process_time()
                getattr(app, kind)[place].set_value(value).run()
                assert not app.exception
                walls.append(time.perf_counter() - wall)
                cpus.append(time.process_time() - cpu)
            print(
                f"{name}, {model}: median {statistics.median(walls):.3f} s, slowest {max(walls):.3f} s "
                f"(CPU {statistics.median(cpus):.3f} and {max(cpus):.3f} s); "
                f"torch {'was' if 'torch' in sys.modules else 'was not'} imported."
            )


if __name__ == "__main__":
    main()
