"""What is asked of a job, and where it stands."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Literal

from engine.progress import CurvePoint
from engine.store.files import read_typed, staged, write_manifest

# The files of a job's folder.
STATE = "job.json"
LOG = "log.txt"
CANCEL = "cancel"
ALIVE = "alive.lock"  # Held by the job's process. The system lets go of it however that process ends.

Status = Literal["running", "done", "failed", "cancelled"]


@dataclass(frozen=True)
class Request:
    """A call to make in another process. Requests with the same task and arguments are the same job."""

    task: str
    title: str
    arguments: dict[str, Any]

    @classmethod
    def of(cls, task: Callable[..., Any], title: str, /, **arguments: Any) -> "Request":
        """`task(workspace, report, **arguments)`: a module's function that takes and returns JSON values."""
        return cls(f"{task.__module__}:{task.__name__}", title, json.loads(json.dumps(arguments)))

    @property
    def dataset(self) -> str | None:
        """The data set that it works on or makes. Tasks take it as the argument `name`."""
        return self.arguments.get("name")

    @property
    def key(self) -> str:
        call = json.dumps([self.task, self.arguments], sort_keys=True)
        return hashlib.sha256(call.encode()).hexdigest()[:16]


@dataclass(frozen=True)
class Job:
    """`done`, `total` and `seconds_left` describe the current stage of the current part. It may stop early.

    started: seconds since the epoch. reason: why it failed. result: what the task returned.
    """

    request: Request
    pid: int
    started: float
    status: Status = "running"
    part: str = ""
    stage: str = "Starting"
    done: int = 0
    total: int = 0
    seconds_left: float | None = None
    curve: list[CurvePoint] = field(default_factory=list)
    reason: str = ""
    result: Any = None

    @property
    def running(self) -> bool:
        return self.status == "running"

    @property
    def fraction(self) -> float:
        return min(1.0, self.done / self.total) if self.total else 0.0

    @classmethod
    def read(cls, folder: Path) -> "Job":
        return read_typed(cls, folder / STATE, "Start the job again.")

    def write(self, folder: Path) -> None:
        with staged(folder / STATE) as partial:
            write_manifest(partial, asdict(self))
