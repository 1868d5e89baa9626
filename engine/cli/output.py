"""Results go to standard output; progress and remarks to standard error."""

import json
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any


def remark(*lines: str) -> None:
    for line in lines:
        print(line, file=sys.stderr)


def write_file(path: Path, text: str, encoding: str = "utf-8") -> None:
    """Any file at `path` stays as it is until the new one is whole."""
    from engine.api.tables import replacing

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
    return f"{metrics['ndcg@10']:.4f}" if "ndcg@10" in metrics else "not measured"
