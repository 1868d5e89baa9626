"""From a source to a data set that is ready to store, photos included."""

import hashlib
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from engine.data import photos
from engine.data.dataset import Dataset, Split
from engine.data.importing import Importable, ImportOptions, Source, read_source
from engine.data.importing.files import File
from engine.data.photos import BrokenPhotoError, NoWeightsError
from engine.errors import PalateError
from engine.evaluation.result import Arrays
from engine.paths import typed_path
from engine.progress import Progress, Report
from engine.store.files import lock_for, remove, writing
from engine.store.leftovers import UNFINISHED, clear_leftovers
from engine.store.results import Results

NAMED_PROBLEMS = 10


@dataclass(frozen=True)
class Photo:
    item: int
    digest: bytes
    crop: np.ndarray
    thumbnail: Path


class Import(NamedTuple):
    """What is ready to store. `pictures` are items' thumbnails."""

    data: Dataset
    pictures: dict[int, Path]
    notes: list[str]


@contextmanager
def prepared(
    home: Path,
    path: Importable,
    name: str,
    weights: str | Path | None,
    features: bool,
    report: Report,
    options: dict[str, Any],
) -> Iterator[Import]:
    """See `Workspace.import_data`. Unless the block ends well, the photos' features are kept for a retry."""
    if weights and not (weights := typed_path(weights)).is_dir():
        raise PalateError(f"There is no folder {weights}. --weights names a copy of {photos.WEIGHTS}.")
    source = read_source(path, ImportOptions.of(options), report)
    if not len(source.data.rows_in(Split.TRAIN)):
        raise PalateError("No row is a train row. Correct the split column, or choose another --split.")
    clear_leftovers(home)
    scratch = home / UNFINISHED / name
    with writing(scratch), lock_for(scratch):
        scratch.mkdir(exist_ok=True)
        try:
            network = str(weights or photos.WEIGHTS) if features else None
            data, thumbnails, notes = _with_photos(source, scratch, network, report)
            report(Progress("Storing", 0, 0))
            yield Import(data, thumbnails, [*source.notes, *notes])
        finally:
            for thumbnail in scratch.glob("*.jpg"):  # Quick to make again, unlike the features.
                thumbnail.unlink()
        remove(scratch)


def _with_photos(
    source: Source, scratch: Path, weights: str | None, report: Report
) -> tuple[Dataset, dict[int, Path], list[str]]:
    """The data with its image features, the thumbnails, and notes. Without `weights`, thumbnails only.

    Each batch's features stay in `scratch` under a digest of its photos, so a stopped import resumes.
    """
    data = source.data
    notes: list[str] = []
    if not source.photos:
        return data, {}, notes
    if weights is None:
        notes.append("As asked, the photos are only shown: models will not use them.")
    else:
        report(Progress("Loading ResNet-50", 0, 0))
        try:
            photos.network(weights)
        except NoWeightsError as error:
            weights = None
            notes.append(
                f"{error}, so the photos are shown but models will not use them. Import again when online, "
                f"or with --weights FOLDER naming a copy of {photos.WEIGHTS}."
            )
    thumbnails: dict[int, Path] = {}
    problems: list[str] = []
    features = data.image_features
    for batch in _batches(source, scratch, problems, report):
        thumbnails |= {photo.item: photo.thumbnail for photo in batch}
        if weights and batch:
            found = _features(batch, weights, Results([scratch]))
            if not features.shape[1]:
                features = np.zeros((data.n_items, found.shape[1]), np.float16)
            features[[photo.item for photo in batch]] = found
    shown = data.items.index.isin(thumbnails)
    items = data.items.assign(picture=np.where(shown, "photo", ""), has_features=shown & bool(weights))
    notes.insert(0, f"Kept photos of {len(thumbnails):,} of {data.n_items:,} items.")
    notes += problems[:NAMED_PROBLEMS]
    if len(problems) > NAMED_PROBLEMS:
        notes.append(f"{len(problems) - NAMED_PROBLEMS:,} more photos are broken or missing.")
    return replace(data, items=items, image_features=features), thumbnails, notes


def _batches(source: Source, scratch: Path, problems: list[str], report: Report) -> Iterator[list[Photo]]:
    files = list(source.photos.items())
    with ThreadPoolExecutor() as pool:
        for start in range(0, len(files), photos.BATCH):
            report(Progress("Looking at the photos", start, len(files)))
            chosen = files[start : start + photos.BATCH]
            batch = []
            for item, future in [(item, pool.submit(_prepare, item, file, scratch)) for item, file in chosen]:
                try:
                    batch.append(future.result())
                except BrokenPhotoError as error:
                    problems.append(f"Item {source.data.items['item_id'][item]} has no photo: {error}.")
            yield batch


def _prepare(item: int, file: File, scratch: Path) -> Photo:
    content = photos.read_photo(file)
    image = photos.decode(content, file.name)
    thumbnail = scratch / f"{item}.jpg"
    thumbnail.write_bytes(photos.thumbnail(image))
    return Photo(item, hashlib.sha256(content).digest(), photos.crop(image), thumbnail)


def _features(batch: list[Photo], weights: str, kept: Results) -> np.ndarray:
    def compute() -> Arrays:
        return {"features": photos.embed([photo.crop for photo in batch], weights)}

    key = hashlib.sha256(b"".join([weights.encode(), *(photo.digest for photo in batch)]))
    return kept.get(key.hexdigest()[:32], compute)["features"]
