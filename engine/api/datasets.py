"""The half of the Workspace that adds, lists, exports and deletes data sets."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
from platformdirs import user_data_path

from engine.api.checks import checked
from engine.api.context import DatasetContext
from engine.api.names import valid_name
from engine.data.dataset import Dataset
from engine.data.publishers import published
from engine.errors import PalateError
from engine.jobs.board import Jobs
from engine.paths import ASSETS, typed_path
from engine.progress import Report, silent
from engine.store import datasets
from engine.store.checkpoints import Checkpoint
from engine.store.datasets import StoredDataset
from engine.store.files import each_readable
from engine.store.fingerprints import fingerprints
from engine.store.leftovers import clear_leftovers
from engine.store.saved import Saved

DEMO = "demo"
RELEASED_DEMO = "demo@0.1"  # Its rows are shipped for the checkpoints that users trained on them.
TRAINED_ON_RELEASED_DEMO = "datasets/demo/checkpoints/1d45079e53ff5be5a923"
BUILT_IN = (DEMO, RELEASED_DEMO)
STRANDED = "Made from the old data, and hidden unless that is imported again"
Confirm = Callable[[list[str]], None]


class Listing(NamedTuple):
    """Everything stored, and a message for each file that could not be read."""

    checkpoints: dict[StoredDataset, list[Checkpoint]]
    saved: dict[StoredDataset, list[Saved]]
    problems: list[str]


class Datasets:
    """See `Workspace`."""

    @checked
    def __init__(self, home: str | Path | None = None) -> None:
        self.home = (
            Path(home or os.environ.get("PALATE_HOME") or user_data_path("palate")).expanduser().absolute()
        )
        self.jobs = Jobs(self.home)

    def names(self) -> list[str]:
        """The data sets, with the demo first. The demo of release 0.1 is among them if it was trained on."""
        stored = (self.home / "datasets").glob(f"*/{datasets.MANIFEST}")
        released = [RELEASED_DEMO] * (self.home / TRAINED_ON_RELEASED_DEMO).exists()
        return [DEMO, *released, *sorted(path.parent.name for path in stored)]

    @checked
    def context(self, name: str) -> DatasetContext:
        """A data set with its recommenders."""
        self._require(name)
        return DatasetContext(self._folders(name))

    def stored(self, name: str) -> StoredDataset:
        """A data set's sizes and import report, without opening its tables."""
        return self.context(name).stored

    def dataset(self, name: str) -> Dataset:
        """A data set's tables."""
        stored = self.stored(name)
        try:
            return stored.load()
        except PalateError:
            if self.stored(name) == stored:
                raise
            return self.dataset(name)  # It was replaced while its tables were being read.

    @checked
    def check_name(self, name: str, replace: bool) -> None:
        """Raise unless a data set may be stored under this name."""
        datasets.require_free(self._folders(valid_name(name, DEMO))[0], replace)

    @checked
    def add(
        self,
        name: str,
        data: Dataset,
        notes: Sequence[str] = (),
        pictures: dict[int, Path] | None = None,
        replace: bool = False,
        confirm: Confirm | None = None,
    ) -> StoredDataset:
        """Store a Dataset that is already built. `pictures` are items' JPEGs. See `import_data`."""
        stranded = self._make_way(name, data, replace, confirm)
        return datasets.store(self._folders(name)[0], data, [*notes, *stranded], pictures or {}, replace)

    @checked
    def import_data(
        self,
        path: str | Path | pd.DataFrame | dict[str, pd.DataFrame],
        name: str,
        replace: bool = False,
        weights: str | Path | None = None,
        features: bool = True,
        report: Report = silent,
        notes: Sequence[str] = (),
        confirm: Confirm | None = None,
        **options: Any,
    ) -> StoredDataset:
        """Import a folder, a zip, a file or data frames, or restore what `export` wrote.

        path: for data frames, one of interactions, or a dict of "interactions", "recipes" and "users".
        weights: a folder with ResNet-50, in place of the download. features: false to only show the photos.
        notes: lines to put before the import's report, such as a credit.
        confirm: before a replacement, is given the recommenders that will no longer fit. Raise to stop it.
        options: those of `palate import`, such as `min_rating` and `split`.

        Returns the stored data set, whose `notes` are the report. Raises PalateError, and changes nothing,
        if the name is taken without `replace` or a table cannot be read.
        """
        from engine.api.importing import prepared
        from engine.data.importing import ImportOptions
        from engine.store import archive  # Slow to import, and seldom needed.

        self.check_name(name, replace)
        if isinstance(path, str | Path) and archive.is_export(export := typed_path(path)):
            if ImportOptions.of(options) != ImportOptions():
                raise PalateError(
                    f"{export.name} is an export, which is restored as it was. Leave out the options."
                )
            with archive.unpacked(export, self.home) as source:
                stranded = self._make_way(name, source.load(), replace, confirm)
                kept = [note for note in source.notes if not note.startswith(STRANDED)]
                return archive.restore(source, self._folders(name)[0], [*kept, *stranded], replace)
        with prepared(self.home, path, name, weights, features, report, options) as found:
            return self.add(name, found.data, [*notes, *found.notes], found.pictures, replace, confirm)

    @checked
    def fetch(
        self,
        key: str,
        name: str | None = None,
        replace: bool = False,
        photos: bool = True,
        report: Report = silent,
    ) -> StoredDataset:
        """Download a public data set, such as "allrecipes" or "ml-1m", and import it, by default as `key`.

        photos: false to skip them. Returns as `import_data` does. Raises PalateError if the download fails.
        """
        from engine.api.fetching import downloaded

        notes = [published(key).notice]
        self.check_name(name or key, replace)  # Before the download, which can take an hour.
        with downloaded(self.home, key, photos, report) as path:
            return self.import_data(path, name or key, replace, features=photos, report=report, notes=notes)

    @checked
    def export(self, name: str, path: str | Path) -> list[str]:
        """Write a data set with its recommenders and results as a zip, which `import_data` restores.

        Returns a message for each damaged recommender that was left out. Raises PalateError, and leaves any
        file at `path` as it was, if the zip cannot be written whole.
        """
        return self.context(name).export(typed_path(path))

    def rows(self, name: str) -> pd.DataFrame:
        """A data set's rows as `user_id`, `item_id`, `split`, `rating`, `liked` and `date`."""
        from engine.data.export import rows_table

        return rows_table(self.dataset(name))

    @checked
    def check_deletable(self, name: str) -> None:
        """Raise unless `delete` could remove this data set."""
        self._require(name)
        if name in BUILT_IN:
            raise PalateError("The demo is part of Palate and cannot be deleted.")

    @checked
    def delete(self, name: str, model: str | None = None) -> None:
        """Remove a data set with its jobs, recommenders and results or, given `model`, only the outside
        lists or the calibration with that label, and any calibration of it.

        Raises PalateError for the demo itself, and for a label that is neither.
        """
        if model is not None:
            self.context(name).remove(model)
            return
        self.check_deletable(name)
        self.jobs.forget(name)
        datasets.delete(self._folders(name)[0])
        clear_leftovers(self.home)

    def listing(self) -> Listing:
        """Every data set with its recommenders. A damaged file is named in `problems`, and stops nothing."""
        listing = Listing({}, {}, [])
        for context in each_readable(self.context, self.names(), listing.problems):
            contents = context.contents(listing.problems)
            listing.checkpoints[context.stored], listing.saved[context.stored] = contents
        return listing

    def _make_way(self, name: str, data: Dataset, replace: bool, confirm: Confirm | None) -> list[str]:
        """Ask before stranding anything, then stop the old jobs. Returns a note of what is stranded."""
        self.check_name(name, replace)
        stranded = []
        with suppress(PalateError):  # Absent, or damaged and about to be mended.
            stranded = self.context(name).stranded_by(fingerprints(data))
        if stranded and confirm:
            confirm(stranded)
        self.jobs.forget(name)
        return [f"{STRANDED}: {'; '.join(stranded)}."] * bool(stranded)

    def _require(self, name: str) -> None:
        if name not in self.names():
            known = ", ".join(self.names())
            raise PalateError(
                f"There is no data set called {name!r}. Choose from {known}, or run `palate import`."
            )

    def _folders(self, name: str) -> list[Path]:
        """Where a data set's files are: first the folder to write in, last the one with its tables."""
        if name in BUILT_IN:
            return [self.home / "datasets" / DEMO, ASSETS / name]
        return [self.home / "datasets" / name]
