"""Each reading command, and its Python call, once results are cached.

    python -m benchmarks.commands NAME [--model MODEL] [--set NAME=VALUE ...]

It reads the workspace and trains nothing. NAME needs the checkpoint that the options choose. A command's time
is that of a new process, beside processes that only import what it must. A call's "first" is on a newly
opened checkpoint, in a process that has its libraries and data loaded; "again" is on the same object.
"""

import subprocess
import sys
from collections.abc import Callable
from functools import partial

import psutil
import typer

from benchmarks.common import seconds
from engine import Workspace
from engine.api.recommender import Recommender
from engine.cli.options import Choice, Name, with_choice
from engine.evaluation.result import Protocol

REPEATS = 3


def show(label: str, *arguments: str) -> None:
    run = partial(subprocess.run, [sys.executable, *arguments], check=True, capture_output=True)
    run()  # Fills the cache.
    before = psutil.Process().cpu_times()
    wall = seconds(run, REPEATS)
    after = psutil.Process().cpu_times()
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    print(f"{label:42}{wall:8.2f}{cpu / REPEATS:8.2f}", flush=True)


@with_choice
def main(name: Name, choice: Choice) -> None:
    workspace, loaded = Workspace(), choice.load(name)
    chosen = [name, "--model", loaded.key]
    user = loaded.data.users["user_id"].iloc[0]
    item = loaded.recommend(user)["item_id"].iloc[0]
    print(f"{f'Seconds: {loaded.label} on {name}':42}{'wall':>8}{'CPU':>8}")
    for baseline in ("pass", "import pandas", "import torch, pandas"):
        show(f"python -c '{baseline}'", "-c", baseline)
    commands = {
        "--help": [],
        "list": [],
        "evaluate --sample": chosen,
        "recommend --user": [user, *chosen],
        "explain": [*chosen, "--user", user, "--item", item],
        "audit": chosen,
        "compare": [name],
    }
    for command, arguments in commands.items():
        show(f"palate {command}", "-m", "engine.cli", *command.split(), *arguments)

    calls: dict[str, Callable[[Recommender], object]] = {
        "listing": lambda _: workspace.listing(),
        "load": lambda _: choice.load(name),
        "evaluate, with every interval": lambda it: it.evaluate(Protocol.affordable(it.data)).summary(),
        "recommend": lambda it: it.recommend(user),
        "explain": lambda it: it.explain(user, item),
        "audit, with its findings": lambda it: it.audit().findings,
        "compare": lambda _: workspace.compare(name),
    }
    print(f"\n{'Python':42}{'first':>8}{'again':>8}")
    for label, call in calls.items():
        work = partial(call, choice.load(name))
        print(f"{label:42}{seconds(work):8.3f}{seconds(work, REPEATS):8.3f}", flush=True)


if __name__ == "__main__":
    typer.run(main)
