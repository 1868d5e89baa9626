"""The Workspace: where Palate's Python API, its commands and its pages all start."""

from contextlib import suppress
from pathlib import Path
from typing import Any, Literal

import pandas as pd

from engine.analysis.attributes import default_attribute
from engine.analysis.calibration.calibrator import Calibration
from engine.api.calibrated import Calibrated
from engine.api.checks import checked
from engine.api.datasets import DEMO, RELEASED_DEMO, Datasets
from engine.api.names import valid_label
from engine.api.recommender import Recommender
from engine.api.sweep import fill, grid
from engine.api.trained import Trained
from engine.data.attributes import CALORIES
from engine.errors import PalateError
from engine.evaluation.result import Protocol
from engine.progress import Report, silent
from engine.store.checkpoints import Checkpoint
from engine.store.spec import Spec

Device = Literal["auto", "cpu", "cuda"]


class Workspace(Datasets):
    """Data sets, recommenders and results under `home`: by default $PALATE_HOME, else the user's data folder.

    The demo is read from the package. Whatever is trained on it later is written here, never there.
    Every call raises PalateError for an unknown name, an argument of the wrong type, or a file that is
    damaged or cannot be written. `report`, where a call takes one, is called with each `Progress`.
    """

    @checked
    def import_lists(
        self, name: str, path: str | Path | pd.DataFrame, label: str, replace: bool = False, **options: Any
    ) -> Recommender:
        """Save another system's lists as a recommender of a data set, for as long as its split lasts.

        path: a file or data frame of user, item, and a rank or a score, in any row order.
        options: `columns`, `header_rows`, `encoding` and `decimal`, as for `import_data`.

        Returns the recommender, whose `notes` are the report. Raises PalateError if the label is taken
        without `replace`, or if no id matches the data set's.
        """
        from engine.data.importing import ImportOptions, read_lists

        if idle := sorted(options.keys() - {"columns", "header_rows", "encoding", "decimal"}):
            raise PalateError(f"An import of lists has no option {idle[0]!r}. Leave it out.")
        context, label = self.context(name), valid_label(label)
        return context.add_lists(read_lists(path, ImportOptions.of(options)), label, replace)

    @checked
    def calibrate(
        self,
        name: str,
        model: str,
        label: str,
        attribute: str | None = None,
        strength: float = 1.0,
        nudge: float = 0.0,
        estimated: bool = True,
        alpha: float | None = None,
        replace: bool = False,
        **settings: Any,
    ) -> Calibrated:
        """Save, as `label`, a recommender that aims each list at a forecast of the user's later choices.

        model, settings: the recommender to build on, as for `load`. alpha: the value of its knob.
        attribute: a column of numbers on the recipes; by default calories, or else the first.
        strength: from 0, no change, to 1.
        nudge: the aim, in percent above the forecast. estimated: whether estimated calories count.

        Returns the new recommender. Raises PalateError if the label is taken without `replace`, if too few
        values are known to forecast from, or if outside lists are too short to re-rank.
        """
        base = self.load(name, model, **settings).fused_at(alpha)
        calibration = Calibration(
            attribute or default_attribute(base.data) or CALORIES, strength, nudge, estimated
        )
        return self.context(base.stored.name).add_calibration(base, label, calibration, replace)

    def spec(self, name: str, model: str = "schgn", **settings: Any) -> Spec:
        """A model's full settings, as they apply to a data set. Raises as `train` does for a wrong one."""
        return Spec.of(self.dataset(name), model, **settings)

    def checkpoints(self, name: str, problems: list[str] | None = None) -> list[Checkpoint]:
        """Those that fit the data set as it is now. Unreadable ones are named in `problems`."""
        return self.context(name).contents(problems)[0]

    def recommenders(self, name: str) -> list[Recommender]:
        """A data set's outside lists, calibrations and trained models."""
        return self.context(name).recommenders()

    @checked
    def load(self, name: str, model: str = "schgn", device: Device = "auto", **settings: Any) -> Recommender:
        """A recommender: the checkpoint that `train` made with these same settings, under today's defaults
        or else earlier ones. `model` can also be a label, or a checkpoint's key.

        On the demo, it also finds what was trained on an earlier release's demo, whose rows it then uses.
        Raises PalateError if there is none.
        """
        try:
            return self.context(name).load(model, settings, device)
        except PalateError:
            if name == DEMO and RELEASED_DEMO in self.names():
                with suppress(PalateError):
                    return self.context(RELEASED_DEMO).load(model, settings, device)
            raise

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
        from engine.api.comparison import Comparison
        from engine.api.measurements import Measurements

        comparison = Comparison(Measurements(self.context(name), Protocol.of(protocol).name))
        comparison.measure(report)
        return comparison.tables(metric, against)
