"""Results go to standard output; progress and remarks to standard error."""

import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from engine.progress import Progress, Report


def remark(*lines: str) -> None:
    for line in lines:
        print(line, file=sys.stderr)


def write_file(path: Path, text: str, encoding: str = "utf-8") -> None:
    """Any file at `path` stays as it is until the new one is whole."""
    from engine.store.files import replacing

    with replacing(path) as file:
        file.write(text.encode(encoding))


def print_json(content: Any) -> None:
    print(json.dumps(content, indent=2, allow_nan=False))


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Columns as wide as their text, so that nothing is wrapped or cut when the output is piped."""
    cells = [list(header), *([str(cell) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        print("  ".join(map(str.ljust, row, widths)).rstrip())


def valid_ndcg(metrics: dict[str, float]) -> str:
    return f"{metrics['ndcg@10']:.4f}" if metrics else "not measured"


@contextmanager
def progress_bar() -> Iterator[Report]:
    """A bar for the current stage on a terminal; in a log, one line for each validated epoch."""
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress as Bar

    console = Console(stderr=True)
    with Bar(console=console, transient=True, disable=not console.is_terminal, redirect_stdout=False) as bar:
        task, stage = bar.add_task("Starting", total=None), ""

        def report(progress: Progress) -> None:
            nonlocal stage
            if progress.stage != stage:
                stage = progress.stage
                bar.reset(task, description=escape(stage))
            bar.update(task, completed=progress.done, total=progress.total or None)
            if (point := progress.point) and point.valid is not None:
                valid = f"valid {point.measure} {point.valid:.4f}"
                remark(f"{stage}, epoch {point.epoch}: loss {point.loss:.4f}, {valid}")

        yield report
