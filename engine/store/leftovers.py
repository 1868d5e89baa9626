"""Clearing away what killed or abandoned work leaves behind, without touching what is in use."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from engine.errors import PalateError
from engine.store import datasets
from engine.store.files import holds_only, lock_for, remove

UNFINISHED = "unfinished"  # The photo features of imports that were stopped, for resuming.
RESTORING = ".restoring"  # Exports, unpacked.
UPLOADS, DOWNLOADS = "uploads", "downloads"
UPLOAD_NAME = "[0-9a-f]" * 16
UNFINISHED_FILE = r"\d+\.jpg|\.?[0-9a-f]{32}\.\d+\.npz(\.lock|\.partial)?"
STAGED_IN = ("checkpoints/*", "checkpoints/*/*", "recommenders/*", "results/*/*")
KEPT_DAYS = 7


def clear_leftovers(home: Path) -> None:
    for folder in home.glob("datasets/*/"):
        with _unless_in_use(), lock_for(folder / datasets.MANIFEST).acquire(blocking=False):
            datasets.tidy(folder)
        for partial in [path for place in STAGED_IN for path in folder.glob(f"{place}/.*.partial")]:
            target = partial.with_name(partial.name[1:].removesuffix(".partial"))
            with _unless_in_use(), lock_for(target).acquire(blocking=False):
                remove(partial)
    uploads = [*home.glob(f"{UPLOADS}/{UPLOAD_NAME}/"), *home.glob(f"{UPLOADS}/.{UPLOAD_NAME}.partial/")]
    uploads += [*home.glob(f"{RESTORING}/*/"), *home.glob(f"{DOWNLOADS}/{UPLOAD_NAME}/")]
    for folder in [*home.glob(f"{UNFINISHED}/*/"), *uploads]:
        with _unless_in_use():
            ours = folder in uploads or holds_only(folder, UNFINISHED_FILE)
            if ours and time.time() - folder.stat().st_mtime > KEPT_DAYS * 86_400:
                with lock_for(folder).acquire(blocking=False):
                    remove(folder)


@contextmanager
def _unless_in_use() -> Iterator[None]:
    """A held lock raises an OSError. Whatever cannot be cleared now waits for the next time."""
    with suppress(OSError, PalateError):
        yield
