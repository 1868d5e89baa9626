"""A data set on disk: `dataset.json`, which points at one complete folder of tables and pictures."""

import secrets
import shutil
import zlib
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from functools import lru_cache
from pathlib import Path
from weakref import WeakValueDictionary

import numpy as np
import pandas as pd
from safetensors import safe_open
from safetensors.numpy import save

from engine.data.dataset import Dataset, RatingScale
from engine.errors import PalateError
from engine.store.files import (
    NewerFormatError,
    as_manifest,
    holds_only,
    lock_for,
    patiently,
    read_typed,
    reading,
    remove,
    staged,
    writing,
)
from engine.store.fingerprints import IDS, TESTING, TRAINING, Fingerprints, chosen, digest, fingerprints

MANIFEST = "dataset.json"
DELETED = ".deleted"  # The manifest of a data set whose files are being removed.
FEATURES = "features.safetensors"
CHECKPOINTS, SAVED, RESULTS = "checkpoints", "recommenders", "results"
TABLES = ("users", "items", "rows")
CONTENT = rf"({'|'.join(TABLES)})\.parquet|{FEATURES}|pictures"
REMEDY = "Import the data set again under its name; its checkpoints are kept."


@dataclass(frozen=True)
class StoredDataset:
    """What is known of a data set without opening its tables. `notes` is its import report.

    digest: of all its tables. id: new on every import, even of the same tables, so it can key a cache.
    """

    folder: Path
    version: int
    digest: str
    n_users: int
    n_items: int
    n_rows: int
    simulated: bool
    notes: tuple[str, ...]
    scale: RatingScale | None = None
    id: str = ""
    fingerprints: Fingerprints = field(default_factory=dict, hash=False)

    @classmethod
    def read(cls, folder: Path) -> "StoredDataset":
        return read_typed(cls, folder / MANIFEST, REMEDY, folder=folder)

    def manifest(self) -> str:
        return as_manifest({name: value for name, value in asdict(self).items() if name != "folder"})

    def write_manifest(self) -> None:
        with staged(self.folder / MANIFEST) as partial:
            partial.write_text(self.manifest())

    def has(self, inputs: Fingerprints) -> bool:
        """Whether what was made from these inputs still fits."""
        return bool(inputs) and inputs.items() <= self.fingerprints.items()

    def results_of(self, key: str, version: str, inputs: Fingerprints) -> Path:
        """Where a recommender's results go, within a data set's folder: tied to it and to the rows."""
        rows = chosen(self.fingerprints, (IDS, TRAINING, TESTING))
        return Path(RESULTS, digest(*rows.values()), f"{key}-{digest(version, *inputs.values())}")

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
        vars(data)["digest"] = self.digest  # Taking it again would be slow.
        return data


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
        details = simulated, tuple(notes), data.scale, secrets.token_hex(8), fingerprints(data)
        stored = StoredDataset(
            folder, version, data.digest, data.n_users, data.n_items, len(data.rows), *details
        )
        try:
            with staged(stored.content) as content:
                _write(content, data, {stored.picture(item).name: file for item, file in pictures.items()})
            stored.write_manifest()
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
        patiently((folder / MANIFEST).replace, folder / DELETED)
        tidy(folder)


def tidy(folder: Path) -> None:
    """Finish a deletion, and remove tables that the manifest does not point at. Hold the manifest's lock."""
    if (folder / DELETED).exists():
        # By name: the folder may have been the user's first, with the very files that were imported.
        for path in (folder / CHECKPOINTS, folder / SAVED, folder / RESULTS):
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
