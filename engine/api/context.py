"""One stored data set with its recommenders: finding them, making them and removing them."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from engine.analysis.calibration.calibrator import Calibration
from engine.analysis.outside.lists import OutsideLists
from engine.analysis.outside.mistakes import mistakes
from engine.api.calibrated import Calibrated, shortfall, to_store
from engine.api.names import KEY, valid_label
from engine.api.outside import Outside
from engine.api.recommender import Recommender
from engine.api.trained import Trained
from engine.data.dataset import Dataset
from engine.errors import PalateError
from engine.models.registry import MODELS, entry
from engine.progress import Report, silent
from engine.store.checkpoint_store import CheckpointStore
from engine.store.checkpoints import Checkpoint
from engine.store.files import reading
from engine.store.fingerprints import IDS, SPLIT, Fingerprints
from engine.store.migration import format_1_key, open_dataset
from engine.store.results import Results
from engine.store.saved import REMEDY, Saved, SavedStore
from engine.store.spec import Spec

if TYPE_CHECKING:
    from engine.evaluation.selection import Fit


class DatasetContext:
    """The data set as it was when this was made. Each of `folders` is looked in, the first is written to,
    and the last holds the tables.

    half_precision: round new checkpoints to float16, before anything is measured.
    """

    def __init__(self, folders: Sequence[Path], half_precision: bool = False) -> None:
        self.folders, self.half_precision = folders, half_precision
        self.stored = open_dataset(folders[-1])
        self._checkpoints = CheckpointStore(self.stored, folders)
        self._saved = SavedStore(self.stored, folders[0])

    @property
    def name(self) -> str:
        return self.stored.name

    @cached_property
    def data(self) -> Dataset:
        return self.stored.load()

    @cached_property
    def checkpoints(self) -> list[Checkpoint]:
        """By model, and the plainest of each first."""
        order = list(MODELS)
        return sorted(self._checkpoints.checkpoints(), key=lambda found: order.index(found.model))

    def contents(self, problems: list[str] | None = None) -> tuple[list[Checkpoint], list[Saved]]:
        """Its checkpoints and saved recommenders, without opening its tables. `problems` names the rest."""
        return self._checkpoints.checkpoints(problems), self._saved.all(problems)

    def recommenders(self) -> list[Recommender]:
        """Outside lists and calibrations, then every checkpoint."""
        return [*self.saved(), *map(self.open, self.checkpoints)]

    def saved(self) -> list[Recommender]:
        found = []
        for saved in self._saved.all():
            with suppress(PalateError):  # A calibration goes with its base.
                found.append(self._open_saved(saved))
        return found

    def recommender(self, key: str, device: str = "auto") -> Recommender:
        """By a label, a checkpoint's key, or a model's name for its plainest checkpoint."""
        for saved in self._saved.all():
            if saved.label == key:
                return self._open_saved(saved, device)
        for name_of in (lambda c: c.key, lambda c: c.model, lambda c: c.spec.key, format_1_key):
            for checkpoint in self.checkpoints:
                if name_of(checkpoint) == key:
                    return self.open(checkpoint, device)
        if KEY.fullmatch(key) or key in MODELS:
            raise PalateError(
                f"{self.name} has no checkpoint {key!r}. The link may be old. Choose another model."
            )
        known = ", ".join([*(saved.label for saved in self._saved.all()), *MODELS])
        raise PalateError(f"There is no model called {key!r} for {self.name}. Choose from {known}.")

    def find(self, spec: Spec) -> Checkpoint | None:
        """The checkpoint with exactly these settings."""
        return self._checkpoints.find(spec)

    def load(self, model: str, settings: dict[str, Any], device: str = "auto") -> Recommender:
        """See `Workspace.load`."""
        if model not in MODELS or self._is_label(model):  # A model may be registered under a label's name.
            found = self.recommender(model, device)
            if settings:
                raise PalateError(f"{model!r} names one recommender. Leave out {', '.join(settings)}.")
            return found
        try:
            spec = Spec.of(self.data, model, **settings)
        except PalateError:  # A setting may have been retired since.
            if checkpoint := self._checkpoints.find_by_options(model, settings):
                return self.open(checkpoint, device)
            raise
        options = {name: spec.settings[name] for name in settings if name in spec.settings} | spec.changes
        if checkpoint := self.find(spec) or self._checkpoints.find_by_options(model, options):
            return self.open(checkpoint, device)
        others = sum(other.model == model for other in self.checkpoints)
        raise PalateError(
            f"{self.name} has no checkpoint of {spec.label}. "
            f"Run `palate train {self.name} --model {model}` with the same options first."
            + f" `palate list` shows the options of those that it has ({others})."
            * bool(others)
        )

    def open(self, checkpoint: Checkpoint, device: str = "auto") -> Trained:
        return Trained(self.stored, self.data, self._results_of(checkpoint), checkpoint, device)

    def train(self, spec: Spec, device: str = "auto", report: Report = silent) -> Trained:
        """Train and store a checkpoint, unless a sound one with these settings exists."""
        fit = partial(self._fit, spec, device, report)
        checkpoint = self._checkpoints.add(spec, fit, self.half_precision)
        vars(self).pop("checkpoints", None)
        return self.open(checkpoint, device)

    def add_lists(self, table: pd.DataFrame, label: str, replace: bool) -> Recommender:
        """Save outside lists. See `OutsideLists.from_table`. Calibrations of the old ones move onto them."""
        lists, oddities = OutsideLists.from_table(table, self.data)
        report = [*mistakes(lists, self.data), *lists.coverage_notes(self.data), *oddities]
        saved = self._saved.add(
            valid_label(label), Outside.kind, {}, vars(lists), report, [IDS, SPLIT], replace
        )
        outside = self._open_saved(saved)
        for fix in self._built_on(label):
            self._saved.add(fix.label, fix.kind, fix.settings, {}, shortfall(outside)[1], [*fix.inputs], True)
        return outside

    def add_calibration(
        self, base: Recommender, label: str, calibration: Calibration, replace: bool
    ) -> Calibrated:
        """Save a calibration. It lasts as long as its base, its attribute and the valid rows do."""
        if valid_label(label) == base.key or self._built_on(label):
            raise PalateError(
                f"A calibration cannot replace {label}, which a calibration is made from. "
                "Choose another name."
            )
        settings, notes, reads = to_store(base, calibration)
        saved = self._saved.add(label, Calibrated.kind, settings, {}, notes, reads, replace)
        return self._calibrated(base, saved)

    def remove(self, label: str) -> None:
        """Delete outside lists or a calibration, and any calibration of it."""
        if not self._is_label(label):
            raise PalateError(
                f"{self.name} has no outside lists or calibration called {label!r}. See `palate list`."
            )
        for each in [*(saved.label for saved in self._built_on(label)), label]:
            self._saved.remove(each)

    def stranded_by(self, fingerprints: Fingerprints) -> list[str]:
        """The labels of the recommenders that would not fit a replacement with these fingerprints."""
        made = [(each.label, each.inputs) for found in self.contents() for each in found]
        made += [(checkpoint.key, checkpoint.inputs) for checkpoint in self._checkpoints.foreign()]
        return [label for label, inputs in made if not inputs.items() <= fingerprints.items()]

    def export(self, target: Path) -> list[str]:
        """Returns a message for each damaged file that was left out."""
        from engine.store import archive  # Slow to import, and seldom needed.

        problems: list[str] = []
        checkpoints = [*self.checkpoints, *self._checkpoints.foreign(problems)]
        results = [*map(self._results_of, checkpoints), *(saved.results for saved in self.saved())]
        files = [path for each in results for folder in each.folders for path in folder.glob("[!.]*.npz")]
        files += [saved.path for saved in self._saved.all(problems)]
        archive.write(target, self.stored, checkpoints, files)
        return problems

    def _is_label(self, label: str) -> bool:
        return any(saved.label == label for saved in self._saved.all())

    def _built_on(self, label: str) -> list[Saved]:
        return [saved for saved in self._saved.all() if saved.settings.get("base") == label]

    def _open_saved(self, saved: Saved, device: str = "auto") -> Recommender:
        if saved.kind == Outside.kind:
            results = self._results(saved.path.stem, saved.version, saved.inputs)
            return Outside(self.stored, self.data, results, saved)
        with reading(saved.path, REMEDY):
            base = self.recommender(saved.settings["base"], device).fused_at(saved.settings["alpha"])
            return self._calibrated(base, saved)

    def _calibrated(self, base: Recommender, saved: Saved) -> Calibrated:
        results = self._results(saved.path.stem, saved.version + base.version, saved.inputs)
        return Calibrated(base, results, saved)

    def _results_of(self, checkpoint: Checkpoint) -> Results:
        return self._results(checkpoint.key, checkpoint.weights_digest, checkpoint.inputs)

    def _results(self, key: str, version: str, inputs: Fingerprints) -> Results:
        within = self.stored.results_of(key, version, inputs)
        return Results([folder / within for folder in self.folders], self.stored.content)

    def _fit(self, spec: Spec, device: str, report: Report) -> "Fit":
        from engine.evaluation.selection import fit
        from engine.models.devices import pick_device

        chosen = pick_device(device)
        try:
            return fit(entry(spec.model).model, spec.config, self.data, chosen, report, self.half_precision)
        except RuntimeError as error:  # torch has no error of its own for the CPU's memory.
            if not re.search("allocate memory|out of memory|not enough memory", str(error)):
                raise
            raise PalateError(
                f"{spec.label} does not fit in the memory of the {chosen.type} device. "
                "Choose smaller settings, less data or another --device."
            ) from error
