"""A job's own process: `python -m engine.jobs.runner HOME FOLDER`, with its request as input."""

import _thread
import json
import os
import signal
import sys
import threading
import time
import traceback
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, NoReturn

from filelock import FileLock

from engine.errors import PalateError
from engine.jobs.job import ALIVE, CANCEL, LOG, Job, Request
from engine.progress import Progress

TICK = 0.25  # Seconds between looks at the progress and for a cancellation.
GRACE = 3.0  # Seconds that a cancelled task gets to clear up, if it is deep in native code.
NICENESS = 5


class Stopped(BaseException):
    """Unwinds the task, so that it removes what it had half written. No `except Exception` catches it."""


class Runner:
    def __init__(self, folder: Path, request: Request) -> None:
        self.folder = folder
        self.job = Job(request, os.getpid(), time.time())
        self._stage_began = time.monotonic(), 0
        self._ended = threading.Event()

    def report(self, progress: Progress) -> None:
        now, left = time.monotonic(), self.job.seconds_left
        curve = self.job.curve if progress.part == self.job.part else []
        if progress.stage != self.job.stage or progress.done < self.job.done:
            self._stage_began, left = (now, progress.done), None
        elif self.job.done < progress.done <= progress.total:
            since, done_then = self._stage_began
            left = (now - since) / (progress.done - done_then) * (progress.total - progress.done)
        self.job = replace(
            self.job,
            part=progress.part,
            stage=progress.stage,
            done=int(progress.done),
            total=int(progress.total),
            seconds_left=left,
            curve=[*curve, progress.point] if progress.point else curve,
        )

    def run(self, home: Path) -> None:
        watcher = threading.Thread(target=self._watch, daemon=True)
        try:
            signal.signal(signal.SIGTERM, _stop)
            self._publish()
            watcher.start()
            outcome = {"status": "done", "result": self._call(home)}
        except (Exception, Stopped) as error:
            traceback.print_exc()
            cancelled = (self.folder / CANCEL).exists()
            outcome = (
                {"status": "cancelled"} if cancelled else {"status": "failed", "reason": self._why(error)}
            )
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        self._ended.set()
        if watcher.is_alive():
            watcher.join()
        self._publish(seconds_left=None, **outcome)

    def _call(self, home: Path) -> Any:
        from engine import Workspace

        task = resolve_name(self.job.request.task)
        return task(Workspace(home), self.report, **self.job.request.arguments)

    def _watch(self) -> None:
        published = self.job
        while not self._ended.wait(TICK):
            if (self.folder / CANCEL).exists():
                _thread.interrupt_main(signal.SIGTERM)
                if not self._ended.wait(GRACE):
                    os._exit(1)
            elif self.job is not published:
                published = self.job
                # A full disk is for the task to report, when it comes to write its own files.
                with suppress(PalateError):
                    self._publish()

    def _publish(self, **outcome: Any) -> None:
        replace(self.job, **outcome).write(self.folder)

    def _why(self, error: BaseException) -> str:
        if isinstance(error, PalateError):
            return str(error)
        if isinstance(error, Stopped):
            return "Another program, or a shutdown, told its process to stop. Start it again."
        if isinstance(error, MemoryError):
            return "The machine ran out of memory. Close other programs, or use less data."
        return f"{type(error).__name__}: {error}. This is a fault in Palate; see {self.folder / LOG}."


def _stop(*_: object) -> NoReturn:
    raise Stopped


def main() -> None:
    home, folder = map(Path, sys.argv[1:])
    with FileLock(folder / ALIVE):
        if sys.platform != "win32":  # There the process is started at a low priority.
            os.nice(NICENESS)  # The dashboard's redraws go first.
        Runner(folder, Request(**json.load(sys.stdin))).run(home)


if __name__ == "__main__":
    main()
