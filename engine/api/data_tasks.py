"""The jobs that add a data set. Each returns its name."""

from pathlib import Path
from typing import Any

from engine.api.workspace import Workspace
from engine.data.publishers import published
from engine.jobs.job import Request
from engine.progress import Report
from engine.store.uploads import discard_upload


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
