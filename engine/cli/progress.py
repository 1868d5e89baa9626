"""Progress on standard error: a bar on a terminal, and a plain line now and then in a file."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from engine.cli.output import remark
from engine.progress import Progress, Report

SECONDS_BETWEEN_LINES = 10.0


@contextmanager
def progress_bar() -> Iterator[Report]:
    """A report that shows the current stage. Notes and validated epochs are printed as lines that stay."""
    with _bar() if sys.stderr.isatty() else _lines() as show:

        def report(progress: Progress) -> None:
            show(progress)
            if progress.note:
                remark(progress.note)
            if (point := progress.point) and point.valid is not None:
                valid = f"valid {point.measure} {point.valid:.4f}"
                remark(f"{progress.stage}, epoch {point.epoch}: loss {point.loss:.4f}, {valid}")

        yield report


@contextmanager
def _bar() -> Iterator[Report]:
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress as Bar

    with Bar(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task, shown = bar.add_task("Starting", total=None), ""

        def show(progress: Progress) -> None:
            nonlocal shown
            if _title(progress) != shown:
                shown = _title(progress)
                bar.reset(task, description=escape(shown))
            bar.update(task, completed=progress.done, total=progress.total or None)

        yield show


@contextmanager
def _lines() -> Iterator[Report]:
    """The lines come from a thread, because a stage such as reading one large table reports only once."""
    latest, began, ended = Progress("Working", 0, 0), time.monotonic(), threading.Event()

    def show(progress: Progress) -> None:
        nonlocal latest
        latest = progress

    def write() -> None:
        while not ended.wait(SECONDS_BETWEEN_LINES):
            now = latest
            share = f": {min(1, now.done / now.total):.0%}" if now.total else ""
            remark(f"{_title(now)}{share} ({timedelta(seconds=round(time.monotonic() - began))} so far)")

    writer = threading.Thread(target=write, daemon=True)
    writer.start()
    try:
        yield show
    finally:
        ended.set()
        writer.join()


def _title(progress: Progress) -> str:
    return f"{progress.part}, {progress.stage}" if progress.part else progress.stage
