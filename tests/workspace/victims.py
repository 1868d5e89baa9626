"""Work on a workspace in a real process, which is killed, runs out of disk, or races another."""

import itertools
import multiprocessing
import os
import resource
import shutil
import signal
import sys

from engine import PalateError, Workspace

REFUSED = 3
CHANGES = ("os.rename", "os.remove", "os.rmdir", "os.mkdir")

# Each process is forked from one that has done the slow imports.
PROCESSES = multiprocessing.get_context("forkserver")
PROCESSES.set_forkserver_preload(
    [
        "pytest",
        "engine.api.importing",
        "engine.api.workspace",
        "pyarrow.parquet",
        "engine.evaluation.selection",
    ]
)


def start(home, method, *arguments, kill_at=None, file_limit=None, barrier=None, **options):
    process = PROCESSES.Process(
        target=_work, args=(home, method, arguments, options, kill_at, file_limit, barrier)
    )
    process.start()
    return process


def finish(process):
    process.join(120)
    process.kill()
    return process.exitcode


def killed_at_every_step(workspace, method, *arguments, every=1, **options):
    """A copy of the workspace after each."""
    for step in itertools.count(step=every):
        home = shutil.copytree(workspace.home, workspace.home.with_name(f"killed-{step}"))
        code = finish(start(home, method, *arguments, kill_at=step, **options))
        if code == 0:
            return
        assert code == -signal.SIGKILL
        yield Workspace(home)


def _work(home, method, arguments, options, kill_at, file_limit, barrier):
    if kill_at is not None:
        _die_at(kill_at, str(home))
    if file_limit is not None:  # Writes past it fail part way, as on a full disk.
        resource.setrlimit(resource.RLIMIT_FSIZE, (file_limit, file_limit))
    if barrier is not None:
        barrier.wait(120)
    try:
        getattr(Workspace(home), method)(*arguments, **options)
    except PalateError:
        sys.exit(REFUSED)


def _die_at(step, home):
    """SIGKILL just before the given change to the workspace's files, counting from 0."""
    steps = iter(range(step))

    def watch(event, details):
        if event == "open":
            path = str(details[0])
            changes = path.startswith(home) and "w" in (details[1] or "") and not path.endswith(".lock")
        else:
            changes = event in CHANGES and not (event == "os.mkdir" and os.path.isdir(details[0]))  # noqa: PTH112
        if changes and next(steps, None) is None:
            os.kill(os.getpid(), signal.SIGKILL)

    sys.addaudithook(watch)
