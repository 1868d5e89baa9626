"""A data set with its recommenders and results as one zip, laid out as its folder is."""

import os
import re
import shutil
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
from engine.store.files import NewerFormatError, holds_only, lock_for, reading, remove, replacing, writing
from engine.store.fingerprints import fingerprints
from engine.store.leftovers import RESTORING
from engine.store.saved import Saved, SavedStore

BROKEN_ZIP = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError)
PART = r"\w[\w.=-]*"
TOP_LEVEL = rf"{datasets.MANIFEST}|version-\d+|{CHECKPOINTS}|{SAVED}|{RESULTS}|\..*"
# Nothing else is unpacked, whatever a zip holds.
ENTRY = re.compile(
    rf"{datasets.MANIFEST}|version-\d+/(({CONTENT})|pictures/\d+\.jpg)"
    rf"|{CHECKPOINTS}/{PART}/{PART}/({MANIFEST}|{WEIGHTS})"
    rf"|{SAVED}/{PART}/{PART}\.safetensors|{RESULTS}/{PART}/{PART}/[^/\\.][^/\\]*\.npz"
)


def write(target: Path, stored: StoredDataset, checkpoints: list[Checkpoint], others: Iterable[Path]) -> None:
    """others: the files of saved recommenders, and of results."""
    with replacing(target) as file, zipfile.ZipFile(file, "w", strict_timestamps=False) as archive:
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
    """Also once it has been unzipped, as some browsers do unasked, or zipped again with its folder."""
    with readable(path.name):
        if path.is_dir():
            has_tables = (path / datasets.MANIFEST).exists() and any(path.glob("version-*/"))
            return has_tables and holds_only(path, TOP_LEVEL)
        if not zipfile.is_zipfile(path):
            return False
        with zipfile.ZipFile(path) as archive:
            return _root(archive.namelist()) is not None


@contextmanager
def unpacked(path: Path, home: Path) -> Iterator[StoredDataset]:
    """The exported data set, in a scratch folder of the workspace. Any damage in it is refused."""
    with writing(home / RESTORING / path.name), TemporaryDirectory(dir=home / RESTORING) as scratch:
        folder = (_copy if path.is_dir() else _unzip)(path, Path(scratch))
        try:
            stored = StoredDataset.read(folder)
            _require_whole(stored)
        except NewerFormatError:
            raise PalateError(f"{path.name} was written by a later Palate. Upgrade Palate.") from None
        except PalateError as error:
            cause = str(error).replace(f"{folder}{os.sep}", "").rpartition(". ")[0]
            raise PalateError(f"{path.name} cannot be restored: {cause}. Export it again.") from error
        yield stored


def restore(source: StoredDataset, folder: Path, notes: list[str], replace: bool) -> StoredDataset:
    """The manifest goes in last. Until then, what was moved in fits no data set there, or fits it truly."""
    pictures = {int(path.stem): path for path in source.content.glob("pictures/*.jpg")}
    restored = [folder / path.relative_to(source.folder) for path in source.folder.glob(f"{SAVED}/*/*")]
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
        stored = datasets.store(folder, source.load(), notes, pictures, replace, source.simulated)
        SavedStore(stored, folder).keep_only(restored)
    return stored


def _root(names: list[str]) -> str | None:
    """The folder of a zip that holds an export, such as "" or "mine/"."""
    roots = (name.removesuffix(datasets.MANIFEST) for name in names if Path(name).name == datasets.MANIFEST)
    return next((root for root in roots if any(name.startswith(f"{root}version-") for name in names)), None)


def _unzip(path: Path, scratch: Path) -> Path:
    with readable(path.name, BROKEN_ZIP), open_archive(path, path.name) as archive:
        root = _root(archive.namelist()) or ""
        archive.extractall(scratch, [n for n in archive.namelist() if ENTRY.fullmatch(n.removeprefix(root))])
    return scratch / root


def _copy(folder: Path, scratch: Path) -> Path:
    for path in folder.rglob("*.*"):
        if ENTRY.fullmatch(name := path.relative_to(folder).as_posix()):
            (scratch / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, scratch / name)
    return scratch


def _require_whole(stored: StoredDataset) -> None:
    """Or a restore would seem to work, and its recommenders would be missing."""
    with reading(stored.content, datasets.REMEDY):
        if stored.fingerprints and fingerprints(stored.load()) != stored.fingerprints:
            raise ValueError("its tables were edited")
    for folder in stored.folder.glob(f"{CHECKPOINTS}/*/*/"):
        Checkpoint.described(folder).weights()
    for path in stored.folder.glob(f"{SAVED}/*/*"):
        Saved.read(path).arrays()
