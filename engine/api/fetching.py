"""Downloading a public data set, and importing it."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from engine.data.publishers import download, published
from engine.progress import Report
from engine.store.datasets import StoredDataset

if TYPE_CHECKING:
    from engine.api.workspace import Workspace


def fetch(
    workspace: "Workspace", key: str, name: str | None, replace: bool, photos: bool, report: Report
) -> StoredDataset:
    source = published(key)
    workspace.check_name(name or key, replace)  # Before the download, which can take an hour.
    with TemporaryDirectory() as scratch:
        path = download(key, Path(scratch), photos, report)
        credit = f"{source.label}, from {source.credit} ({source.page}). {source.terms}"
        return workspace.import_data(
            path, name or key, replace, features=photos, report=report, notes=[credit]
        )
