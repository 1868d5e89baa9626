"""Starting, watching and cancelling the jobs of one workspace."""

import json
import os
import subprocess
import sys
import threading
import time
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from engine.errors import PalateError
from engine.jobs.job import ALIVE, CANCEL, LOG, STATE, Job, Request
from engine.store.files import lock_for, remove

POLL = 0.02
PATIENCE = 10.0  # Seconds that a cancelled job gets to end by itself.
# torch's threads otherwise spin while they wait for each other, which all but stops two jobs on few cores.
# With no spin at all, a lone job takes half as long again.
SHARING = {"OMP_WAIT_POLICY": "PASSIVE", "GOMP_SPINCOUNT": "500"}
KILLED = (
    "Its process was killed before it finished, which most often means that the machine ran out of memory "
    "or was restarted. Nothing half-written was kept. Start it again."
)


class Jobs:
    """A job outlives the process that started it. Its outcome stays until it is dismissed or run again."""

    def __init__(self, home: Path) -> None:
        self.home = home

    def start(self, request: Request) -> Job:
        """Run the request, unless it is running already."""
        folder = self._folder(request)
        try:
            folder.mkdir(parents=True, exist_ok=True)
            # Held until the new process has announced itself, so that a second asker finds it running.
            with lock_for(folder):
                self.dismiss(request)
                job = self.find(request) or self._spawn(request, folder)
        except OSError as error:
            raise PalateError(
                f"Could not start a job in {folder}: {error.strerror or error}. "
                "Free some space, or set PALATE_HOME to a folder that can be written."
            ) from error
        return job

    def find(self, request: Request) -> Job | None:
        return _read(self._folder(request))

    def all(self) -> list[Job]:
        """Newest first."""
        jobs = (_read(path.parent) for path in (self.home / "jobs").glob(f"*/{STATE}"))
        return sorted(filter(None, jobs), key=lambda job: -job.started)

    def cancel(self, request: Request) -> None:
        """Ask a running job to stop. It shows as cancelled once it has cleared up, within seconds."""
        if (job := self.find(request)) and job.running:
            (self._folder(request) / CANCEL).touch()

    def dismiss(self, request: Request) -> None:
        """Forget a job that has ended. What it made is kept."""
        folder = self._folder(request)
        with lock_for(folder):
            if not ((job := self.find(request)) and job.running):
                for name in (STATE, CANCEL):
                    remove(folder / name)

    def wait(self, request: Request) -> Job | None:
        """The job once it has ended. One that is cancelled and does not answer is killed."""
        folder, deadline = self._folder(request), time.monotonic() + PATIENCE
        while (job := self.find(request)) and job.running:
            if not (folder / CANCEL).exists():
                deadline = time.monotonic() + PATIENCE
            elif time.monotonic() > deadline:
                _kill(job, folder)
            time.sleep(POLL)
        return job

    def forget(self, dataset: str) -> None:
        """Stop every job of a data set, wait until they have ended, and forget them and their outcomes.

        A job that calls this, as an import does when it replaces a data set, goes on.
        """
        requests = [
            job.request
            for job in self.all()
            if job.request.dataset == dataset and not (job.running and job.pid == os.getpid())
        ]
        for request in requests:
            self.cancel(request)
        for request in requests:
            self.wait(request)
            self.dismiss(request)

    def _folder(self, request: Request) -> Path:
        return self.home / "jobs" / request.key

    def _spawn(self, request: Request, folder: Path) -> Job:
        with (folder / LOG).open("wb") as log:
            process = subprocess.Popen(
                [sys.executable, "-P", "-m", "engine.jobs.runner", self.home, folder],
                stdin=subprocess.PIPE,
                stdout=log,
                stderr=log,
                env={**SHARING, **os.environ, "PYTHONPATH": os.pathsep.join(sys.path)},
                **_apart(),
            )
        # The thread hands over the request and, in the end, reaps the process.
        feeder = threading.Thread(
            target=process.communicate, args=[json.dumps(asdict(request)).encode()], daemon=True
        )
        feeder.start()
        while feeder.is_alive() and not (folder / STATE).exists():
            feeder.join(POLL)
        if job := self.find(request):
            return job
        raise PalateError(f"The job's process ended as it started. See {folder / LOG}, then start it again.")


def _apart() -> dict[str, Any]:
    """Options for Popen, so that Ctrl-C on the dashboard leaves a job running."""
    if sys.platform == "win32":
        # It ignores `process_group`. With a hidden console of its own, a job also outlasts the window.
        own_console = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW
        return {"creationflags": own_console | subprocess.BELOW_NORMAL_PRIORITY_CLASS}
    return {"process_group": 0}


def _kill(job: Job, folder: Path) -> None:
    import psutil

    with suppress(psutil.Error):
        process = psutil.Process(job.pid)
        # In a workspace that machines share, the id may be that of another program here.
        if any(argument.endswith(folder.name) for argument in process.cmdline()):
            process.kill()


def _read(folder: Path) -> Job | None:
    """The job as it last described itself, or as its process left it. A damaged record counts as none."""
    try:
        job = Job.read(folder)
        if not job.running:
            return job
        # The outer lock keeps one onlooker's probe from looking, to another, like a living process.
        with lock_for(folder), FileLock(folder / ALIVE, blocking=False):
            job = Job.read(folder)
    except Timeout:
        return job
    except PalateError:
        return None
    if not job.running:
        return job
    if (folder / CANCEL).exists():
        return replace(job, status="cancelled", seconds_left=None)
    return replace(job, status="failed", reason=KILLED, seconds_left=None)
