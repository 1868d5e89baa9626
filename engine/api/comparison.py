"""Which of a data set's checkpoints are compared, and the tables that result."""

import math
from dataclasses import asdict, replace

import pandas as pd

from engine.analysis.comparison import standings
from engine.analysis.comparison.published import published
from engine.analysis.comparison.slices import slices
from engine.analysis.comparison.standings import Run
from engine.api.measurements import Measurements
from engine.api.sweep import ablations
from engine.errors import PalateError
from engine.progress import Report, silent
from engine.store.checkpoints import Spec


class Comparison:
    """The plainest checkpoint of each model and preset, and `chosen`, at the fusion `alpha` if it is swept.

    A grid's other settings stay out: the best of thirty on test rows would flatter its model.
    """

    def __init__(
        self, measurements: Measurements, chosen: Spec | None = None, alpha: float | None = None
    ) -> None:
        self.measurements, self.chosen, self.alpha = measurements, chosen, alpha
        plainest: dict[tuple[str, str], Spec] = {}
        for spec in measurements.checkpoints:
            plainest.setdefault((spec.model, spec.config.preset), spec)
        self.specs = list(dict.fromkeys([*plainest.values(), *filter(None, [chosen])]))
        self.ablated = {spec: ablations(measurements.data, spec) for spec in plainest.values()}

    @property
    def relevant(self) -> list[Spec]:
        """Every trained checkpoint that the tables draw on."""
        seeds = [other for spec in self.specs for other in self.measurements.reseeded(spec)]
        parts = [spec for specs in self.ablated.values() for spec in specs.values()]
        return [
            spec
            for spec in dict.fromkeys(self.specs + seeds + parts)
            if spec in self.measurements.checkpoints
        ]

    def measure(self, report: Report = silent) -> None:
        for spec in self.measurements.unmeasured(self.relevant):
            self.measurements.recommender(spec).evaluate(self.measurements.protocol, report)

    def runs(self, metric: str) -> list[Run]:
        """Those evaluated so far, best first."""
        found = list(filter(None, map(self._run, self.specs)))
        if not found:
            name = self.measurements.name
            raise PalateError(f"{name} has no models to compare. Run `palate compare {name} --train`.")
        found += self._fused()
        if any(math.isnan(run.mean(metric)) for run in found):
            raise PalateError(f"{metric} is not defined on this data set's test rows. Choose another metric.")
        return standings.ranked(found, metric)

    def ablations(self, metric: str) -> pd.DataFrame:
        """Each model without each part, and its change from the whole model."""
        rows = []
        for spec, parts in self.ablated.items():
            for part, reduced in parts.items():
                if (whole := self._run(spec)) and (without := self._run(reduced)):
                    rows.append(
                        {
                            "model": whole.label,
                            "without": part,
                            "metric": metric,
                            **asdict(without.evaluation.estimate(metric)),
                            **without.against(whole, metric).columns(),
                        }
                    )
        return pd.DataFrame(rows)

    def tables(self, metric: str = "ndcg@10", against: str | None = None) -> dict[str, pd.DataFrame]:
        """Those that have rows. `against` is a model's name or a checkpoint's key."""
        runs = self.runs(metric)
        reference = standings.find(runs, against) if against else runs[0]
        rivals = [run for run in runs if run is not reference]
        tables = {
            "leaderboard": standings.leaderboard(runs, reference, metric),
            "ablations": self.ablations(metric),
            "against_k": standings.against_k(runs, metric),
            "distribution": standings.distribution(runs, metric),
            "slices": slices(runs, metric),
            "learning_curves": standings.learning_curves(runs),
            "costs": standings.costs(runs, metric),
            "disagreements": standings.disagreements(reference, rivals[0], metric)
            if rivals
            else pd.DataFrame(),
        }
        protocol = self.measurements.protocol.name
        measured = {name: table.assign(protocol=protocol) for name, table in tables.items()}
        measured["published"] = published(self.measurements.data)
        return {name: table for name, table in measured.items() if len(table)}

    def _run(self, spec: Spec) -> Run | None:
        if not (evaluation := self.measurements.evaluation(spec)):
            return None
        checkpoint, seeds = self.measurements.checkpoints[spec], self.measurements.seeds(spec)
        training = checkpoint.seconds, checkpoint.device, checkpoint.curve
        return Run(spec.key, spec.model, spec.label, evaluation, seeds, *training)

    def _fused(self) -> list[Run]:
        if self.alpha is None or not self.chosen or not (own := self._run(self.chosen)):
            return []
        if not (sweep := self.measurements.fusion_sweep(self.chosen)):
            return []
        # Scoring costs the same at any α.
        evaluation = replace(
            sweep.at(self.alpha), seconds=own.evaluation.seconds, device=own.evaluation.device
        )
        label = self.measurements.recommender(self.chosen).fused_at(self.alpha).label
        return [replace(own, alpha=self.alpha, label=label, evaluation=evaluation)]
