"""However a command's surroundings end it, there is no traceback."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.factories import planted


def start(line, stdout, **variables):
    return subprocess.Popen(
        [sys.executable, "-m", "engine.cli", *line.split()],
        stdout=stdout,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        env={**os.environ, "PYTHONUNBUFFERED": "", "OMP_NUM_THREADS": "1", **variables},
    )


def test_a_closed_pipe_ends_quietly(workspace):
    reader, writer = os.pipe()
    os.close(reader)
    process = start("list", writer)
    os.close(writer)
    assert (process.communicate()[1], process.returncode) == ("", 1)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="This system has no /dev/full")
def test_output_to_a_full_disk_gets_a_message(workspace):
    with Path("/dev/full").open("w") as full:
        process = start("list", full)
    [message] = process.communicate()[1].splitlines()
    assert "No space left" in message and process.returncode == 1


def test_output_is_utf_8_whatever_the_system_prefers():
    assert "α" in start("evaluate --help", subprocess.PIPE, PYTHONIOENCODING="cp1252").communicate()[0]


@pytest.mark.skipif(
    signal.getsignal(signal.SIGINT) == signal.SIG_IGN, reason="A background run ignores Ctrl-C"
)
def test_ctrl_c_ends_quietly_and_stores_nothing(workspace):
    workspace.add("clubs", planted())
    process = start("train clubs --model mfbpr --set epochs=99999 --set patience=99999", subprocess.DEVNULL)
    assert any("epoch" in line for line in iter(process.stderr.readline, ""))
    process.send_signal(signal.SIGINT)
    assert "Traceback" not in process.communicate()[1]
    assert process.returncode == 130 and workspace.checkpoints("clubs") == []


def test_unbuffered_output_that_is_cut_short_fails_loudly(workspace, tmp_path):
    with (tmp_path / "lists.csv").open("w") as file:
        command = f"ulimit -f 16; exec {sys.executable} -m engine.cli export demo --rows"
        environment = {**os.environ, "PYTHONUNBUFFERED": "1"}
        done = subprocess.run(["sh", "-c", command], stdout=file, stderr=subprocess.PIPE, env=environment)
    assert done.returncode == 1 and b"File too large" in done.stderr
