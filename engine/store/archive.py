"""A data set with its recommenders and results as one zip, laid out as its folder is."""

import os
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from engine.data.importing.files import open_archive, readable
from engine.errors import PalateError
from engine.store import datasets
from engine.store.checkpoints import MANIFEST, WEIGHTS, Checkpoint
from engine.store.datasets import CHECKPOINTS, CONTENT, RESULTS, SAVED, StoredDataset
from engine.store.files import lock_for, remove, replacing, writing
from engine.store.leftovers import RESTORING

BROKEN_ZIP = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError)
PART = r"\w[\w.=-]*"
# Nothing else is unpacked, whatever a zip holds.
ENTRY = re.compile(
    rf"{datasets.MANIFEST}|version-\d+/(({CONTENT})|pictures/\d+\.jpg)"
    rf"|{CHECKPOINTS}/{PART}/{PART}/({MANIFEST}|{WEIGHTS})"
    rf"|{SAVED}/{PART}/{PART}\.safetensors|{RESULTS}/{PART}/{PART}/[^/\\.][^/\\]*\.npz"
)


def write(target: Path, stored: StoredDataset, checkpoints: list[Checkpoint], others: Iterable[Path]) -> None:
    """others: the files of saved recommenders, and of results."""
    with replacing(target) as file, zipfile.ZipFile(file, "w") as archive:
        archive.writestr(datasets.MANIFEST, stored.manifest())
        for path in sorted(stored.content.rglob("*.*")):
            archive.write(path, path.relative_to(stored.folder))
        for checkpoint in checkpoints:
            folder = "/".join(checkpoint.folder.parts[-3:])
            archive.writestr(f"{folder}/{MANIFEST}", checkpoint.manifest())
            archive.writestr(f"{folder}/{WEIGHTS}", checkpoint.weights())
        for name, path in {"/".join(p.parts[-4 if p.suffix == ".npz" else -3 :]): p for p in others}.items():
            archive.write(path, name)


def is_export(path: Path) -> bool:
    with readable(path.name):
        if not zipfile.is_zipfile(path):
            return False
        with zipfile.ZipFile(path) as archive:
            names = archive.namelist()
    return datasets.MANIFEST in names and any(name.startswith("version-") for name in names)


@contextmanager
def unpacked(path: Path, home: Path) -> Iterator[StoredDataset]:
    """The exported data set, in a scratch folder of the workspace."""
    with writing(home / RESTORING / path.name), TemporaryDirectory(dir=home / RESTORING) as scratch:
        with readable(path.name, BROKEN_ZIP), open_archive(path, path.name) as archive:
            archive.extractall(scratch, filter(ENTRY.fullmatch, archive.namelist()))
        try:
            stored = StoredDataset.read(Path(scratch))
            stored.load()
        except PalateError as error:
            cause = str(error).replace(scratch + os.sep, "").removesuffix(datasets.REMEDY)
            raise PalateError(f"{path.name} cannot be restored: {cause}") from error
        yield stored


def restore(source: StoredDataset, folder: Path, replace: bool) -> StoredDataset:
    """The manifest goes in last. Until then, what was moved in fits no data set there, or fits it truly."""
    pictures = {int(path.stem): path for path in source.content.glob("pictures/*.jpg")}
    with writing(folder / datasets.MANIFEST), lock_for(folder / datasets.MANIFEST):
        datasets.require_free(folder, replace)
        datasets.tidy(folder)
        for path in [
            path for kind in (CHECKPOINTS, SAVED, RESULTS) for path in source.folder.glob(f"{kind}/*/*")
        ]:
            target = folder / path.relative_to(source.folder)
            with writing(target), lock_for(target):
                remove(target)
                path.rename(target)
        return datasets.store(folder, source.load(), list(source.notes), pictures, replace, source.simulated)
