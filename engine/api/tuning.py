"""SCHGN's grid of calorie levels and self-supervised weights around one checkpoint."""

import math
from itertools import product

import pandas as pd

from engine.analysis.comparison.change import seed_spread
from engine.analysis.comparison.settings import outcome, with_best
from engine.api.measurements import Measurements
from engine.api.sweep import LEVELS, SSL_WEIGHTS
from engine.store.checkpoints import Spec

NO_CALORIES = 0  # The number of levels that stands for a model without calories.
Cell = tuple[int, float]


def cell_of(spec: Spec) -> Cell:
    settings = spec.config.model_dump()
    return NO_CALORIES if "calories" in settings["without"] else settings["levels"], settings["alpha_ssl"]


class Grid:
    """The checkpoints that differ from `chosen` in levels and weight alone. Each cell is its own training.

    Its axes are the sweep's, and any other value that has been trained.
    """

    def __init__(self, measurements: Measurements, chosen: Spec) -> None:
        self.measurements, self.chosen = measurements, chosen
        self.default = cell_of(Spec.of(measurements.data, chosen.model, preset=chosen.config.preset))
        siblings = [spec for spec in measurements.checkpoints if spec.model == chosen.model]
        trained = [self.default, *(cell_of(spec) for spec in siblings if self.spec(cell_of(spec)) == spec)]
        swept = (NO_CALORIES, *LEVELS) if measurements.data.has_calories else ()
        self.levels = sorted({*swept, *(levels for levels, _ in trained)})
        self.weights = sorted({*SSL_WEIGHTS, *(weight for _, weight in trained)})
        self.cells = {cell: self.spec(cell) for cell in product(self.levels, self.weights)}

    def spec(self, cell: Cell) -> Spec:
        levels, weight = cell
        without = {*self.chosen.config.model_dump()["without"]} - {"calories"}
        change = {"levels": levels, "without": without} if levels else {"without": {*without, "calories"}}
        return self.chosen.varied(self.measurements.data, alpha_ssl=weight, **change)

    @property
    def relevant(self) -> list[Spec]:
        """Every trained checkpoint that the table draws on."""
        specs = [*self.measurements.reseeded(self.cells[self.default]), *self.cells.values()]
        return [spec for spec in dict.fromkeys(specs) if spec in self.measurements.checkpoints]

    def table(self, metric: str) -> pd.DataFrame:
        """A row for each cell. `valid` is under the full protocol, whichever the other columns use."""
        known, default = self.measurements, self.cells[self.default]
        spread = seed_spread(known.seeds(default), metric)
        rows = (
            {
                "levels": levels,
                "alpha_ssl": weight,
                "valid": known.checkpoints[spec].valid.get(metric, math.nan)
                if spec in known.checkpoints
                else math.nan,
                **outcome(known.evaluation(spec), known.evaluation(default), metric, spread),
            }
            for (levels, weight), spec in self.cells.items()
        )
        return with_best(rows, metric)
