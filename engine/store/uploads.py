"""Files sent from a browser, kept in the workspace until they have been imported."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path, PureWindowsPath

from engine.data import limits
from engine.errors import PalateError
from engine.store.files import lock_for, remove, staged
from engine.store.leftovers import UPLOAD_NAME, UPLOADS, clear_leftovers


def save_uploads(home: Path, files: Sequence[tuple[str, bytes]]) -> Path:
    """The path to import: a zip, or a folder of the files. Only the last part of each name is trusted."""
    named = {PureWindowsPath(name).name: content for name, content in files}
    if len(named) < len(files) or {"", ".."} & named.keys():
        raise PalateError("Each uploaded file needs a name of its own. Remove the repeated one.")
    if sum(map(len, named.values())) > limits.UPLOAD_MEGABYTES * 2**20:
        raise PalateError(
            f"Uploads are limited to {limits.UPLOAD_MEGABYTES:,} MB in all. Name a folder instead."
        )
    zips = [name for name in named if name.lower().endswith(".zip")]
    if zips and len(named) > 1:
        raise PalateError(f"Upload {zips[0]} alone, with the tables and photos all inside it.")
    digest = hashlib.sha256()
    for name in sorted(named):
        digest.update(name.encode() + hashlib.sha256(named[name]).digest())
    folder = home / UPLOADS / digest.hexdigest()[:16]
    clear_leftovers(home)
    if not folder.exists():
        with staged(folder) as partial:
            partial.mkdir()
            for name, content in named.items():
                (partial / name).write_bytes(content)
    return folder / zips[0] if zips else folder


def discard_upload(home: Path, path: Path) -> None:
    """Remove what `save_uploads` returned. Any other path is left alone."""
    for folder in (path, path.parent):
        if folder.match(UPLOAD_NAME) and folder.resolve().parent == (home / UPLOADS).resolve():
            with suppress(OSError), lock_for(folder):  # What stays is cleared with the leftovers.
                remove(folder)
