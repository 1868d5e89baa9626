"""A data set on disk: `dataset.json`, which points at one complete folder of tables and pictures."""

import shutil
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from safetensors.numpy import load_file, save

from engine.data.dataset import Dataset
from engine.errors import PalateError
from engine.workspace.files import lock_for, read_manifest, reading, remove, staged, write_manifest

MANIFEST = "dataset.json"
TABLES = ("users", "items", "rows")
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

    @classmethod
    def read(cls, folder: Path) -> "StoredDataset":
        with reading(folder / MANIFEST, REMEDY) as path:
            manifest = read_manifest(path)
            return cls(folder, **{**manifest, "notes": tuple(manifest["notes"])})

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def content(self) -> Path:
        return self.folder / f"version-{self.version}"

    def picture(self, item: int) -> Path:
        """The thumbnail of an item whose `picture` is not blank."""
        return self.content / "pictures" / f"{item}.jpg"

    def open(self) -> Dataset:
        tables = []
        for table in TABLES:
            with reading(self.content / f"{table}.parquet", REMEDY) as path:
                tables.append(pd.read_parquet(path, page_checksum_verification=True))
        with reading(self.content / "features.safetensors", REMEDY) as path:
            features = load_file(path)["features"]
        users, items, rows = tables
        data = Dataset(users, items, rows.astype({"date": "datetime64[s]"}), features)
        # The digest was taken when the data were stored. Taking it again would be slow, and could differ
        # under another pandas, cutting the data set off from its checkpoints.
        vars(data)["digest"] = self.digest
        return data


def store(
    folder: Path,
    data: Dataset,
    notes: list[str],
    pictures: dict[int, Path],
    replace: bool,
    simulated: bool = False,
) -> StoredDataset:
    """Write a new version beside any old one, then point the manifest at it. `pictures` maps items to JPEGs."""
    with staged(folder / MANIFEST) as manifest:
        require_free(folder, replace)
        earlier = list(folder.glob("version-*"))
        version = 1 + max((int(path.name.removeprefix("version-")) for path in earlier), default=0)
        sizes = data.n_users, data.n_items, len(data.rows)
        stored = StoredDataset(folder, version, data.digest, *sizes, simulated, tuple(notes))
        with staged(stored.content) as content:
            (content / "pictures").mkdir(parents=True)
            for table in TABLES:
                path = content / f"{table}.parquet"
                getattr(data, table).to_parquet(
                    path, index=False, compression="zstd", write_page_checksum=True
                )
            (content / "features.safetensors").write_bytes(
                save({"features": np.ascontiguousarray(data.image_features)})
            )
            for item, source in pictures.items():
                shutil.copyfile(source, content / "pictures" / stored.picture(item).name)
        write_manifest(manifest, {key: value for key, value in asdict(stored).items() if key != "folder"})
    for path in earlier:
        shutil.rmtree(path, ignore_errors=True)
    return stored


def require_free(folder: Path, replace: bool) -> None:
    if (folder / MANIFEST).exists() and not replace:
        raise PalateError(
            f"A data set called {folder.name!r} already exists. Choose another name, or replace it with --replace."
        )


def delete(folder: Path) -> None:
    """Remove a data set with its checkpoints and results. The manifest goes first, so no half remains listed."""
    with lock_for(folder / MANIFEST):
        (folder / MANIFEST).unlink(missing_ok=True)
        for path in folder.iterdir():
            if path.suffix != ".lock":
                remove(path)
