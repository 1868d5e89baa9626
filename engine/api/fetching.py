"""Downloading a public data set into the workspace, where it stays until it has been imported."""

import hashlib
import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from zipfile import BadZipFile

from kagglehub.config import get_kaggle_credentials
from kagglesdk.kaggle_env import KaggleEnv, get_endpoint
from kagglesdk.kaggle_http_client import KaggleHttpClient
from rich.filesize import decimal

from engine.data import limits
from engine.data.importing.files import open_archive, readable
from engine.data.publishers import Published, published
from engine.data.transfer import Remote, TransferError, Waiting, download, locate
from engine.errors import PalateError
from engine.progress import Progress, Report
from engine.store.files import lock_for, remove, writing
from engine.store.leftovers import DOWNLOADS

KAGGLE_CALL = "v1/datasets.DatasetApiService/DownloadDataset"


@contextmanager
def downloaded(home: Path, key: str, photos: bool, report: Report) -> Iterator[Path]:
    """The zip or folder to import. It is removed if the block ends well, and kept for the next try if not.

    Raises PalateError, with the cause and the way to get the files by hand, if the download fails.
    """
    source = published(key)
    # A zip holds everything. From Kaggle, a few tables are far smaller than the archive with its photos.
    names = source.files if source.files and not (photos and source.photos) else (f"{key}.zip",)
    folder = home / DOWNLOADS / hashlib.sha256(repr((key, names)).encode()).hexdigest()[:16]
    with ExitStack() as stack:
        with writing(folder):
            stack.enter_context(lock_for(folder))
            try:
                path = _download(source, names, folder, report)
                os.utime(folder)  # Or the import would clear one that was begun long ago as a leftover.
            except TransferError as error:
                sign_in = " Kaggle may want a token in KAGGLE_API_TOKEN." * bool(
                    source.files and error.status in (401, 403)
                )
                kept = f" What has arrived is kept in {folder}." * any(folder.glob("*/*"))
                raise PalateError(
                    f"Could not download {source.label} ({error}).{sign_in}{kept} "
                    f"Try again, or {source.by_hand(key)}."
                ) from error
        yield path
        with suppress(OSError):  # On Windows the zip may still be open. It is then cleared as a leftover.
            remove(folder)


def _download(source: Published, names: tuple[str, ...], folder: Path, report: Report) -> Path:
    def waiting(seconds: float) -> None:
        said = f"Trying {source.label} again in {seconds:.0f} s"
        report(Progress(said, 0, 0, note=f"{said}."))

    report(Progress(f"Asking for {source.label}", 0, 0))
    remotes = {name: _locate(source, name, waiting) for name in names}
    copies = {name: folder / remote.key / name for name, remote in remotes.items()}
    for other in set(folder.glob("*")) - {copy.parent for copy in copies.values()}:
        remove(other)

    total = sum(remote.size or 0 for remote in remotes.values())
    held = {name: remote.held(copies[name]) for name, remote in remotes.items()}
    size = decimal(total) if all(remote.size for remote in remotes.values()) else "size not stated"
    stage, done = f"Downloading {source.label} ({size})", sum(held.values())
    if (free := shutil.disk_usage(folder.parent).free) < total - done:
        raise PalateError(
            f"{source.label} is a download of {size}, and {folder.parent} has {decimal(free)} free. "
            "Free some space, or set PALATE_HOME to a folder on a larger disk."
        )
    report(Progress(stage, done, total, note=f"{stage}{f', from {decimal(done)} on' * bool(done)}."))

    def arrived(name: str, size: int) -> None:
        held[name] = size
        report(Progress(stage, sum(held.values()), total))

    for name, remote in remotes.items():
        copies[name].parent.mkdir(parents=True, exist_ok=True)
        download(remote, copies[name], _is_zip(name, remote), partial(arrived, name), waiting)
    if names != source.files:
        return copies[names[0]]

    (tables := folder / "tables").mkdir()
    for name, copy in copies.items():
        if _is_zip(name, remotes[name]):
            with (
                readable(name, (KeyError, BadZipFile)),
                open_archive(copy, name, limits.TABLE_BYTES) as archive,
            ):
                archive.extract(name, tables)
        else:
            shutil.copyfile(copy, tables / name)
    return tables


def _locate(source: Published, name: str, waiting: Waiting) -> Remote:
    """Kaggle is asked as kagglehub asks it. That client is not used: its calls have no time-out, it resumes
    without checking that the file is the same, and it unpacks the whole archive."""
    if not source.files:
        return locate("GET", source.address, waiting, source.md5)
    try:
        account = get_kaggle_credentials()
    except ValueError as error:
        raise TransferError(str(error)) from error
    owner, dataset = source.address.split("/")
    asked = {"ownerSlug": owner, "datasetSlug": dataset} | (
        {"fileName": name} if name in source.files else {}
    )
    sign_in: dict[str, Any] = {}
    if account and account.api_key:
        sign_in["auth"] = KaggleHttpClient.BearerAuth(account.api_key)
    elif account:
        sign_in["auth"] = account.username, account.key
    return locate("POST", f"{get_endpoint(KaggleEnv.PROD)}/{KAGGLE_CALL}", waiting, json=asked, **sign_in)


def _is_zip(name: str, remote: Remote) -> bool:
    """Kaggle sends a large table as NAME.zip."""
    return name.endswith(".zip") or urlsplit(remote.url).path.endswith(".zip")
