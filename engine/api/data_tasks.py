"""The jobs that add a data set, or outside lists."""

from pathlib import Path
from typing import Any

from engine.api.workspace import Workspace
from engine.data.publishers import published
from engine.errors import PalateError
from engine.jobs.job import Request
from engine.progress import Report
from engine.store.uploads import discard_upload

WOULD_STRAND = "These were made from the old data, and would no longer be shown:"


def importing(path: Path, name: str, strand: bool = False, **options: Any) -> Request:
    """`options` are those of `Workspace.import_data`.

    strand: go ahead with a replacement that strands recommenders. Otherwise the job fails, and names them.
    """
    arguments = {"path": str(path), "name": name, "strand": strand, "options": options}
    return Request.of(import_data, f"Importing {name}", **arguments)


def import_data(
    workspace: Workspace, report: Report, path: str, name: str, strand: bool, options: dict[str, Any]
) -> str:
    def refuse(labels: list[str]) -> None:
        raise PalateError(f"{WOULD_STRAND} {'; '.join(labels)}. Nothing was replaced.")

    workspace.import_data(path, name, report=report, confirm=None if strand else refuse, **options)
    discard_upload(workspace.home, Path(path))
    return name


def importing_lists(name: str, path: Path, label: str, **options: Any) -> Request:
    """`options` are those of `Workspace.import_lists`. The job's result is the import's report."""
    arguments = {"name": name, "path": str(path), "label": label, "options": options}
    return Request.of(import_lists, f"Importing {label} into {name}", **arguments)


def import_lists(
    workspace: Workspace, report: Report, name: str, path: str, label: str, options: dict[str, Any]
) -> list[str]:
    recommender = workspace.import_lists(name, path, label, **options)
    discard_upload(workspace.home, Path(path))
    if recommender.data.test.nnz:
        recommender.evaluate(report=report)
    return recommender.notes


def fetching(key: str, photos: bool = True) -> Request:
    return Request.of(fetch, f"Fetching {published(key).label}", name=key, photos=photos)


def fetch(workspace: Workspace, report: Report, name: str, photos: bool) -> str:
    return workspace.fetch(name, photos=photos, report=report).name
