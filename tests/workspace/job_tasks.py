"""Tasks for the job tests. They have a module of their own so that a job's process can import them."""

import os
import time

from engine.errors import PalateError
from engine.progress import CurvePoint, Progress
from engine.store.files import staged


def write_slowly(workspace, report, target, name=None):
    """Half writes `target`, and finishes once the test has made a file called `go`."""
    with (workspace.home / "runs").open("a") as runs:
        runs.write("x")
    with staged(workspace.home / target) as partial:
        partial.write_text("half")
        report(Progress("Writing", 0, 4))
        report(Progress("Writing", 1, 4, CurvePoint("Writing", 1, 0.1, 0.7, "NDCG@10", 0.2)))
        for _ in range(6000):
            if (workspace.home / "go").exists():
                break
            time.sleep(0.01)
        partial.write_text("whole")
    return {"wrote": target}


def wait_policy(workspace, report):
    return os.environ.get("OMP_WAIT_POLICY")


def fail(workspace, report, mistake, name=None):
    raise PalateError("No such file. Choose another.") if mistake else KeyError("oops")


def forget(workspace, report, name):
    workspace.jobs.forget(name)
    return "went on"
