"""The Workspace: where Palate's Python API, its commands and its pages all start."""

import os
import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal, NamedTuple

import pandas as pd
from platformdirs import user_data_path

from engine.analysis.calibration.calibrator import Calibration
from engine.api.checks import checked
from engine.api.comparison import Comparison
from engine.api.context import DatasetContext, valid_label
from engine.api.measurements import Measurements
from engine.api.recommender import Recommender
from engine.api.sweep import fill, grid
from engine.api.trained import Trained
from engine.data.attributes import CALORIES
from engine.data.dataset import Dataset
from engine.data.publishers import published
from engine.errors import PalateError
from engine.evaluation.result import Protocol
from engine.jobs.board import Jobs
from engine.models.registry import MODELS
from engine.paths import ASSETS
from engine.progress import Report, silent
from engine.store import archive, datasets
from engine.store.checkpoints import Checkpoint
from engine.store.datasets import StoredDataset
from engine.store.files import each_readable
from engine.store.fingerprints import fingerprints
from engine.store.leftovers import clear_leftovers
from engine.store.saved import Saved
from engine.store.spec import Spec

DEMO = "demo"
RELEASED_DEMO = "demo@0.1"  # Its rows are shipped for the checkpoints that users trained on them.
TRAINED_ON_RELEASED_DEMO = "datasets/demo/checkpoints/1d45079e53ff5be5a923"
BUILT_IN = (DEMO, RELEASED_DEMO)
NAME = re.compile(r"[^\W_][\w.-]{0,63}")
WINDOWS_OWN = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?|.*\.", re.IGNORECASE)
Device = Literal["auto", "cpu", "cuda"]
Confirm = Callable[[list[str]], None]


class Listing(NamedTuple):
    """Everything stored, and a message for each file that could not be read."""

    checkpoints: dict[StoredDataset, list[Checkpoint]]
    saved: dict[StoredDataset, list[Saved]]
    problems: list[str]


class Workspace:
    """Data sets, recommenders and results under `home`: by default $PALATE_HOME, else the user's data folder.

    The demo is read from the package. Whatever is trained on it later is written here, never there.
    Every call raises PalateError for an unknown name, an argument of the wrong type, or a file that is
    damaged or cannot be written. `report`, where a call takes one, is called with each `Progress`.
    """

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

    def check_name(self, name: str, replace: bool) -> None:
        """Raise unless a data set may be stored under this name."""
        if (
            not NAME.fullmatch(name)
            or name.lower() == DEMO
            or (os.name == "nt" and WINDOWS_OWN.fullmatch(name))
        ):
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

        self.check_name(name, replace)
        if isinstance(path, str | Path) and archive.is_export(path := Path(os.path.expanduser(path))):  # noqa: PTH111
            with archive.unpacked(path, self.home) as source:
                self._make_way(name, source.load(), replace, confirm)
                return archive.restore(source, self._folders(name)[0], replace)
        with prepared(self.home, path, name, weights, features, report, options) as found:
            return self.add(name, found.data, [*notes, *found.notes], found.pictures, replace, confirm)

    @checked
    def import_lists(
        self, name: str, path: str | Path | pd.DataFrame, label: str, replace: bool = False, **options: Any
    ) -> Recommender:
        """Save another system's lists as a recommender of a data set, for as long as its split lasts.

        path: a file or data frame of user, item, and a rank or a score, in any row order.
        options: `columns`, `encoding` and `decimal`, as for `import_data`.

        Returns the recommender, whose `notes` are the report. Raises PalateError if the label is taken
        without `replace`, or if no id matches the data set's.
        """
        from engine.data.importing import ImportOptions, read_lists

        context, label = self.context(name), valid_label(label)
        return context.add_lists(read_lists(path, ImportOptions.of(options)), label, replace)

    @checked
    def calibrate(
        self,
        name: str,
        model: str,
        label: str,
        attribute: str = CALORIES,
        strength: float = 1.0,
        nudge: float = 0.0,
        estimated: bool = True,
        alpha: float | None = None,
        replace: bool = False,
        **settings: Any,
    ) -> Recommender:
        """Save, as `label`, a recommender that aims each list at a forecast of the user's later choices.

        model, settings: the recommender to build on, as for `load`. alpha: the value of its knob.
        attribute: a column of numbers on the recipes. strength: from 0, no change, to 1.
        nudge: the aim, in percent above the forecast. estimated: whether estimated calories count.

        Returns the new recommender. Raises PalateError if the label is taken without `replace`, if too few
        values are known to forecast from, or if outside lists are too short to re-rank.
        """
        base = self.load(name, model, **settings).fused_at(alpha)
        calibration = Calibration(attribute, strength, nudge, estimated)
        return self.context(base.stored.name).add_calibration(base, label, calibration, replace)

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
    def export(self, name: str, path: str | Path) -> None:
        """Write a data set with its recommenders and results as a zip, which `import_data` restores."""
        self.context(name).export(Path(os.path.expanduser(path)))  # noqa: PTH111

    def rows(self, name: str) -> pd.DataFrame:
        """A data set's rows as `user_id`, `item_id`, `split`, `rating`, `liked` and `date`."""
        from engine.data.export import rows_table

        return rows_table(self.dataset(name))

    def check_deletable(self, name: str) -> None:
        """Raise unless `delete` could remove this data set."""
        self._require(name)
        if name in BUILT_IN:
            raise PalateError("The demo is part of Palate and cannot be deleted.")

    @checked
    def delete(self, name: str, model: str | None = None) -> None:
        """Remove a data set with its jobs, recommenders and results or, given `model`, only the outside
        lists or the calibration with that label."""
        if model is not None:
            self.context(name).remove(model)
            return
        self.check_deletable(name)
        self.jobs.forget(name)
        datasets.delete(self._folders(name)[0])
        clear_leftovers(self.home)

    def spec(self, name: str, model: str = "schgn", **settings: Any) -> Spec:
        """A model's full settings, as they apply to a data set."""
        return Spec.of(self.dataset(name), model, **settings)

    def checkpoints(self, name: str, problems: list[str] | None = None) -> list[Checkpoint]:
        """Those that fit the data set as it is now. Unreadable ones are named in `problems`."""
        return self.context(name).contents(problems)[0]

    def recommenders(self, name: str) -> list[Recommender]:
        """A data set's outside lists, calibrations and trained models."""
        return self.context(name).recommenders()

    def listing(self) -> Listing:
        """Every data set with its recommenders. A damaged file is named in `problems`, and stops nothing."""
        listing = Listing({}, {}, [])
        for context in each_readable(self.context, self.names(), listing.problems):
            contents = context.contents(listing.problems)
            listing.checkpoints[context.stored], listing.saved[context.stored] = contents
        return listing

    def find(self, name: str, spec: Spec) -> Checkpoint | None:
        return self.context(name).find(spec)

    def open(self, name: str, checkpoint: Checkpoint, device: str = "auto") -> Trained:
        return self.context(name).open(checkpoint, device)

    @checked
    def load(self, name: str, model: str = "schgn", device: Device = "auto", **settings: Any) -> Recommender:
        """A recommender: the checkpoint that `train` made with these same settings, under today's defaults
        or else earlier ones. `model` can also be a label, or a checkpoint's key.

        Raises PalateError if there is none.
        """
        context = self.context(name)
        if model not in MODELS:
            found = context.recommender(model, device)
            if settings:
                raise PalateError(f"{model!r} names one recommender. Leave out {', '.join(settings)}.")
            return found
        if checkpoint := context.trained_with(model, settings):
            return context.open(checkpoint, device)
        if name == DEMO and RELEASED_DEMO in self.names():
            with suppress(PalateError):
                return self.load(RELEASED_DEMO, model, device, **settings)
        others = sum(other.model == model for other in context.checkpoints)
        raise PalateError(
            f"{name} has no checkpoint of {self.spec(name, model, **settings).label}. "
            f"Run `palate train {name} --model {model}` with the same options first."
            + f" `palate list` shows the options of those that it has ({others})."
            * bool(others)
        )

    @checked
    def train(
        self,
        name: str,
        model: str = "schgn",
        device: Device = "auto",
        report: Report = silent,
        **settings: Any,
    ) -> Trained:
        """Train and store a checkpoint, unless a sound one with these settings exists, and return it.

        settings: the model's, such as `levels=5`. Raises PalateError for a setting that it lacks or that
        would have no effect, for data that it does not fit, and if training diverges.
        """
        context = self.context(name)
        return context.train(Spec.of(context.data, model, **settings), device, report)

    @checked
    def sweep(
        self,
        name: str,
        model: str | None = None,
        device: Device = "auto",
        all_users: bool = False,
        report: Report = silent,
        **settings: Any,
    ) -> list[Checkpoint]:
        """Train and evaluate what is missing of a model's grid, ablations and extra seeds, and return them.

        model: by default the main one for this data. all_users: on large data, judge everyone.
        settings: apply to every checkpoint. Raises as `train` does, and if a result cannot be stored.
        """
        context = self.context(name)
        specs = grid(context.data, model, **settings)
        return [recommender.checkpoint for recommender in fill(context, specs, device, all_users, report)]

    @checked
    def compare(
        self,
        name: str,
        metric: str = "ndcg@10",
        protocol: Protocol | str = "full",
        against: str | None = None,
        report: Report = silent,
    ) -> dict[str, pd.DataFrame]:
        """The Compare page's tables, by name. Whatever has yet to be evaluated is evaluated first.

        against: the model or label that differences are from; by default the best.
        Raises PalateError for an unknown metric, and if there is nothing to compare.
        """
        comparison = Comparison(Measurements(self.context(name), Protocol.of(protocol).name))
        comparison.measure(report)
        return comparison.tables(metric, against)

    def _make_way(self, name: str, data: Dataset, replace: bool, confirm: Confirm | None) -> list[str]:
        """Ask before stranding anything, then stop the old data's jobs. Returns a note of what is stranded."""
        self.check_name(name, replace)
        stranded = []
        with suppress(PalateError):  # Absent, or damaged and about to be mended.
            stranded = self.context(name).stranded_by(fingerprints(data))
        if stranded and confirm:
            confirm(stranded)
        self.jobs.forget(name)
        return [stranding(stranded)] * bool(stranded)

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


def stranding(labels: list[str]) -> str:
    return f"Made from the old data, and hidden unless that is imported again: {'; '.join(labels)}."
