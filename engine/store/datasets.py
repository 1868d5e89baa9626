"""A data set on disk: `dataset.json`, which points at one complete folder of tables and pictures."""

import shutil
import zlib
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import lru_cache
from pathlib import Path
from weakref import WeakValueDictionary

import numpy as np
import pandas as pd
from pydantic import TypeAdapter
from safetensors import safe_open
from safetensors.numpy import save

from engine.data.dataset import Dataset, RatingScale
from engine.errors import PalateError
from engine.store.files import (
    NewerFormatError,
    holds_only,
    lock_for,
    read_manifest,
    reading,
    remove,
    staged,
    write_manifest,
    writing,
)

MANIFEST = "dataset.json"
DELETED = ".deleted"  # The manifest of a data set whose files are being removed.
FEATURES = "features.safetensors"
CHECKPOINTS, RESULTS = "checkpoints", "results"
TABLES = ("users", "items", "rows")
CONTENT = rf"({'|'.join(TABLES)})\.parquet|{FEATURES}|pictures"
REMEDY = "Import the data set again under its name; its checkpoints are kept."


@dataclass(frozen=True)
class StoredDataset:
    """What is known of a data set without opening its tables. `notes` is its import report."""

    folder: Path
    version: int
    digest: str
    n_users: int
    n_items: int
    n_rows: int
    simulated: bool
    notes: tuple[str, ...]
    scale: RatingScale | None = None

    @classmethod
    def read(cls, folder: Path) -> "StoredDataset":
        with reading(folder / MANIFEST, REMEDY) as path:
            return _STORED.validate_python({**read_manifest(path), "folder": folder})

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def content(self) -> Path:
        return self.folder / f"version-{self.version}"

    def picture(self, item: int) -> Path:
        """The thumbnail of an item whose `picture` is not blank."""
        return self.content / "pictures" / f"{item}.jpg"

    def load(self) -> Dataset:
        """As `open`, but from memory if it is there."""
        return _load(self)

    def open(self) -> Dataset:
        tables = []
        for table in TABLES:
            with reading(self.content / f"{table}.parquet", REMEDY) as path:
                tables.append(pd.read_parquet(path, page_checksum_verification=True))
        with reading(self.content / FEATURES, REMEDY) as path, safe_open(path, "numpy") as file:
            features, checksum = file.get_tensor("features"), (file.metadata() or {}).get("crc32")
            if checksum and int(checksum) != zlib.crc32(features.data):
                raise ValueError("its checksum has changed")
        users, items, rows = tables
        data = Dataset(users, items, rows.astype({"date": "datetime64[s]"}), features, self.scale)
        # The digest was taken when the data were stored. Taking it again would be slow, and could differ
        # under another pandas, cutting the data set off from its checkpoints.
        vars(data)["digest"] = self.digest
        return data


_STORED = TypeAdapter(StoredDataset)
_in_use: WeakValueDictionary[StoredDataset, Dataset] = WeakValueDictionary()


@lru_cache(maxsize=3)
def _load(stored: StoredDataset) -> Dataset:
    """One that a cached result still holds is used again, or each return to it would add a copy."""
    return _in_use.get(stored) or _in_use.setdefault(stored, stored.open())


def store(
    folder: Path,
    data: Dataset,
    notes: list[str],
    pictures: dict[int, Path],
    replace: bool,
    simulated: bool = False,
) -> StoredDataset:
    """Write a new version beside any old one, then point the manifest at it. `pictures` are items' JPEGs."""
    with writing(folder / MANIFEST), lock_for(folder / MANIFEST):
        require_free(folder, replace)
        tidy(folder)
        versions = (path.name.removeprefix("version-") for path in folder.glob("version-*"))
        version = 1 + max(map(int, filter(str.isdecimal, versions)), default=0)
        sizes = data.n_users, data.n_items, len(data.rows)
        stored = StoredDataset(folder, version, data.digest, *sizes, simulated, tuple(notes), data.scale)
        try:
            with staged(stored.content) as content:
                _write(content, data, {stored.picture(item).name: file for item, file in pictures.items()})
            with staged(folder / MANIFEST) as manifest:
                write_manifest(
                    manifest, {key: value for key, value in asdict(stored).items() if key != "folder"}
                )
        finally:
            with suppress(OSError):
                tidy(folder)
    return stored


def require_free(folder: Path, replace: bool) -> None:
    if (folder / MANIFEST).exists() and not replace:
        raise PalateError(
            f"A data set called {folder.name!r} already exists. "
            "Choose another name, or replace it with --replace."
        )
    try:
        StoredDataset.read(folder)
    except NewerFormatError:
        raise
    except PalateError:
        pass  # Absent, or damaged and about to be mended.


def delete(folder: Path) -> None:
    """Remove a data set with its checkpoints and results. It is unlisted first, in one step."""
    with writing(folder / MANIFEST), lock_for(folder / MANIFEST):
        (folder / MANIFEST).replace(folder / DELETED)
        tidy(folder)


def tidy(folder: Path) -> None:
    """Finish a deletion, and remove tables that the manifest does not point at. Hold the manifest's lock."""
    if (folder / DELETED).exists():
        # By name: the folder may have been the user's first, with the very files that were imported.
        for path in (folder / CHECKPOINTS, folder / RESULTS):
            remove(path)
        (folder / DELETED).unlink()
    try:
        current = StoredDataset.read(folder).content if (folder / MANIFEST).exists() else None
    except PalateError:
        return  # It may point at any of them.
    for path in [*folder.glob("version-*/"), *folder.glob(".*.partial")]:
        if path != current and (path.suffix == ".partial" or holds_only(path, CONTENT)):
            remove(path)


def _write(content: Path, data: Dataset, pictures: dict[str, Path]) -> None:
    (content / "pictures").mkdir(parents=True)
    for table in TABLES:
        path = content / f"{table}.parquet"
        getattr(data, table).to_parquet(path, index=False, compression="zstd", write_page_checksum=True)
    features = np.ascontiguousarray(data.image_features)
    (content / FEATURES).write_bytes(save({"features": features}, {"crc32": str(zlib.crc32(features.data))}))
    for name, source in pictures.items():
        shutil.copyfile(source, content / "pictures" / name)
