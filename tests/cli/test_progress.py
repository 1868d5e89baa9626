import re
import time

import pytest

from engine.cli import progress
from engine.progress import Progress


@pytest.mark.parametrize(
    ("reported", "line"),
    [
        (Progress("Reading the tables", 0, 0), "Reading the tables"),
        (Progress("Ranking", 1, 4, part="EASE (1 of 2)"), "EASE (1 of 2), Ranking: 25%"),
    ],
)
def test_a_file_gets_plain_lines_while_a_stage_is_silent(monkeypatch, capsys, reported, line):
    monkeypatch.setattr(progress, "SECONDS_BETWEEN_LINES", 0.01)
    written, deadline = "", time.monotonic() + 30
    with progress.progress_bar() as report:
        report(reported)
        while written.count(line) < 2 and time.monotonic() < deadline:
            time.sleep(0.01)
            written += capsys.readouterr().err
    assert len(re.findall(rf"(?m)^{re.escape(line)} \(0:00:\d\d so far\)$", written)) >= 2


def test_quick_work_writes_only_its_notes(capsys):
    with progress.progress_bar() as report:
        report(Progress("Downloading", 0, 9, note="It is 9 bytes."))
        report(Progress("Downloading", 9, 9))
    assert capsys.readouterr() == ("", "It is 9 bytes.\n")
