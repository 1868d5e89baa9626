"""The Workspace: Palate's Python API, and all that the command line and the pages call."""

import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
from platformdirs import user_data_path

from engine.api.comparison import Comparison
from engine.api.measurements import Measurements
from engine.api.recommender import Recommender
from engine.api.sweep import fill, grid
from engine.data.dataset import Dataset
from engine.errors import PalateError
from engine.jobs.board import Jobs
from engine.progress import Report, silent
from engine.store import datasets
from engine.store.checkpoint_store import CheckpointStore
from engine.store.checkpoints import Checkpoint, Spec
from engine.store.datasets import StoredDataset
from engine.store.files import each_readable
from engine.store.leftovers import clear_leftovers

DEMO = "demo"
ASSETS = Path(__file__).parents[2] / "assets"
NAME = re.compile(r"[^\W_][\w.-]{0,63}")


class Listing(NamedTuple):
    """Everything stored, and a message for each file that could not be read."""

    checkpoints: dict[StoredDataset, list[Checkpoint]]
    problems: list[str]


class Workspace:
    """Data sets, checkpoints and results under `home`: by default $PALATE_HOME, else the user's data folder.

    The demo is read from the package. Whatever is trained on it later is written here, never there.
    """

    half_precision = False  # Whether new checkpoints are rounded to float16, before anything is measured.

    def __init__(self, home: str | Path | None = None) -> None:
        self.home = (
            Path(home or os.environ.get("PALATE_HOME") or user_data_path("palate")).expanduser().absolute()
        )
        self.jobs = Jobs(self.home)

    def names(self) -> list[str]:
        stored = (self.home / "datasets").glob(f"*/{datasets.MANIFEST}")
        return [DEMO, *sorted(path.parent.name for path in stored)]

    def stored(self, name: str) -> StoredDataset:
        self._require(name)
        return StoredDataset.read(self._folders(name)[-1])

    def dataset(self, name: str) -> Dataset:
        stored = self.stored(name)
        try:
            return stored.load()
        except PalateError:
            if self.stored(name) == stored:
                raise
            return self.dataset(name)  # It was replaced while its tables were being read.

    def check_name(self, name: str, replace: bool) -> None:
        """Raise unless a data set may be stored under this name."""
        if not NAME.fullmatch(name) or name.lower() == DEMO:
            raise PalateError(
                f"A data set cannot be called {name!r}. Use up to 64 letters, digits, '.', '-' or '_', "
                f"starting with a letter or digit, and not {DEMO!r}."
            )
        datasets.require_free(self._folders(name)[0], replace)

    def add(
        self,
        name: str,
        data: Dataset,
        notes: Iterable[str] = (),
        pictures: dict[int, Path] | None = None,
        replace: bool = False,
    ) -> StoredDataset:
        self.check_name(name, replace)
        return datasets.store(self._folders(name)[0], data, list(notes), pictures or {}, replace)

    def import_data(
        self,
        path: str | Path,
        name: str,
        replace: bool = False,
        weights: str | Path | None = None,
        features: bool = True,
        report: Report = silent,
        notes: Sequence[str] = (),
        **options: Any,
    ) -> StoredDataset:
        """Import a folder, a zip or a file. `options` are the fields of ImportOptions.

        weights: a folder with ResNet-50, in place of the download. features: false to only show the photos.
        notes: lines to put before the import's report, such as a credit.
        """
        from engine.api.importing import import_data

        return import_data(self, Path(path), name, replace, weights, features, report, notes, options)

    def fetch(
        self,
        key: str,
        name: str | None = None,
        replace: bool = False,
        photos: bool = True,
        report: Report = silent,
    ) -> StoredDataset:
        """Download a public data set, such as "allrecipes" or "ml-1m", and import it under that name."""
        from engine.api.fetching import fetch

        return fetch(self, key, name, replace, photos, report)

    def check_deletable(self, name: str) -> None:
        self._require(name)
        if name == DEMO:
            raise PalateError("The demo is part of Palate and cannot be deleted.")

    def delete(self, name: str) -> None:
        """Remove a data set, with its checkpoints and results."""
        self.check_deletable(name)
        datasets.delete(self._folders(name)[0])
        clear_leftovers(self.home)

    def spec(self, name: str, model: str = "schgn", **settings: Any) -> Spec:
        return Spec.of(self.dataset(name), model, **settings)

    def checkpoints(self, name: str, problems: list[str] | None = None) -> list[Checkpoint]:
        """Those trained on the data set as it is now. Unreadable ones are named in `problems`."""
        return self._store(name).checkpoints(problems)

    def listing(self) -> Listing:
        problems: list[str] = []
        stored = each_readable(self.stored, self.names(), problems)
        return Listing({dataset: self.checkpoints(dataset.name, problems) for dataset in stored}, problems)

    def find(self, name: str, spec: Spec) -> Checkpoint | None:
        return self._store(name).find(spec)

    def open(self, name: str, checkpoint: Checkpoint, device: str = "auto") -> Recommender:
        return Recommender(self.dataset(name), checkpoint, self._store(name).results(checkpoint), device)

    def load(self, name: str, model: str = "schgn", device: str = "auto", **settings: Any) -> Recommender:
        """The checkpoint that `train` made with these same settings."""
        spec = self.spec(name, model, **settings)
        if checkpoint := self.find(name, spec):
            return self.open(name, checkpoint, device)
        others = sum(other.spec.model == model for other in self.checkpoints(name))
        raise PalateError(
            f"{name} has no checkpoint of {spec.label}. Run `palate train {name} --model {model}` with the "
            "same options first."
            + f" `palate list` shows the options of those that it has ({others})."
            * bool(others)
        )

    def train(
        self, name: str, model: str = "schgn", device: str = "auto", report: Report = silent, **settings: Any
    ) -> Recommender:
        """Train and store a checkpoint, unless a sound one with these settings exists."""
        data = self.dataset(name)
        spec = Spec.of(data, model, **settings)
        checkpoint = self._store(name).train(data, spec, device, report, self.half_precision)
        if self.stored(name).digest != data.digest:
            raise PalateError(
                f"{name} was imported again while this model trained. Train it on the new data."
            )
        return self.open(name, checkpoint, device)

    def sweep(
        self,
        name: str,
        model: str | None = None,
        device: str = "auto",
        all_users: bool = False,
        report: Report = silent,
        **settings: Any,
    ) -> list[Checkpoint]:
        """Train and evaluate what is missing of `sweep.grid`: SCHGN's or, without recipes, BC-PMLP's."""
        specs = grid(self.dataset(name), model, **settings)
        return [recommender.checkpoint for recommender in fill(self, name, specs, device, all_users, report)]

    def compare(
        self,
        name: str,
        metric: str = "ndcg@10",
        protocol: str = "full",
        against: str | None = None,
        report: Report = silent,
    ) -> dict[str, pd.DataFrame]:
        """The Compare page's tables. Differences are from the model `against`, by default the best."""
        comparison = Comparison(Measurements(self, name, protocol))
        comparison.measure(report)
        return comparison.tables(metric, against)

    def _require(self, name: str) -> None:
        if name not in self.names():
            known = ", ".join(self.names())
            raise PalateError(
                f"There is no data set called {name!r}. Choose from {known}, or run `palate import`."
            )

    def _folders(self, name: str) -> list[Path]:
        """Where a data set's files are: first the folder to write in, last the one with its tables."""
        return [self.home / "datasets" / name, *([ASSETS / DEMO] if name == DEMO else [])]

    def _store(self, name: str) -> CheckpointStore:
        return CheckpointStore(self.stored(name), self._folders(name))
