"""The jobs that add a data set, which return its name, and the one that gives it its first models."""

from pathlib import Path
from typing import Any

from engine.data.dataset import Dataset
from engine.data.publishers import published
from engine.progress import Report
from engine.workspace.jobs.job import Request
from engine.workspace.jobs.tasks import settings_of, train
from engine.workspace.sweep import untrained_models
from engine.workspace.uploads import discard_upload
from engine.workspace.workspace import Workspace


def importing(path: Path, name: str, **options: Any) -> Request:
    """`options` are those of `Workspace.import_data`."""
    return Request.of(import_data, f"Importing {name}", path=str(path), name=name, options=options)


def import_data(workspace: Workspace, report: Report, path: str, name: str, options: dict[str, Any]) -> str:
    workspace.import_data(path, name, report=report, **options)
    discard_upload(workspace.home, Path(path))
    return name


def fetching(key: str, photos: bool = True) -> Request:
    return Request.of(fetch, f"Fetching {published(key).label}", key=key, photos=photos)


def fetch(workspace: Workspace, report: Report, key: str, photos: bool) -> str:
    return workspace.fetch(key, photos=photos, report=report).name


def default_models(data: Dataset) -> tuple[str, ...]:
    """The quickest first, so that the other pages have something to show within seconds."""
    return "popularity", "ease", "schgn" if data.has_recipes else "bcpmlp"


def starting(name: str) -> Request:
    """Train the default models that have no checkpoint. The result says which do not fit, and why."""
    return Request.of(start, f"Training the default models on {name}", name=name)


def start(workspace: Workspace, report: Report, name: str) -> list[str]:
    specs, refusals = untrained_models(workspace, name, default_models(workspace.dataset(name)))
    for spec in specs:
        train(workspace, report, name, settings_of(spec))
    return refusals
