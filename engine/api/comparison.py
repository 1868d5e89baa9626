"""Which of a data set's recommenders are compared, and the tables that result."""

import math
from dataclasses import asdict, replace

import pandas as pd

from engine.analysis.comparison import standings
from engine.analysis.comparison.published import published
from engine.analysis.comparison.slices import slices
from engine.analysis.comparison.standings import Run
from engine.api.measurements import Measurements
from engine.api.recommender import Recommender
from engine.api.sweep import ablations
from engine.errors import PalateError
from engine.evaluation.fusion import ALPHAS
from engine.evaluation.metrics import NEED_SCORES
from engine.evaluation.result import Evaluation
from engine.models.registry import entry
from engine.progress import Report, silent
from engine.store.checkpoints import Spec


class Comparison:
    """Outside lists, calibrations, the plainest checkpoint of each model and preset, and `chosen`.

    alpha: also compare `chosen` with its knob at this value. A grid's other settings stay out: the best of
    thirty on test rows would flatter its model.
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
        self.saved = measurements.context.saved()
        self.fused = None if alpha is None or not chosen else measurements.recommender(chosen).fused_at(alpha)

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

    @property
    def key(self) -> str:
        """Changes whenever the tables could."""
        others = [other.identity for other in self._others() if self._evaluation(other)]
        return repr((self.measurements.key(self.relevant), others))

    def recommenders(self) -> list[Recommender]:
        """All that have to be evaluated for the tables to be whole."""
        return [*map(self.measurements.recommender, self.relevant), *self._others()]

    def unmeasured(self) -> list[Recommender]:
        return [recommender for recommender in self.recommenders() if not self._evaluation(recommender)]

    def measure(self, report: Report = silent) -> None:
        waiting = self.unmeasured()
        while waiting:  # Each is let go of once it is done, with its weights.
            self.measurements.measure(waiting.pop(0), report)

    def left_out(self, metric: str) -> list[str]:
        """The labels of those that have only lists, where the protocol or the metric needs every score."""
        needs_scores = self.measurements.protocol.name != "full" or metric in NEED_SCORES
        return [recommender.label for recommender in self.saved if needs_scores]

    def notes(self, metric: str) -> list[str]:
        """Who is missing from the tables, and whose figures cannot be trusted."""
        if absent := self.left_out(metric):
            return [f"Left out, since this needs a score for every item: {'; '.join(absent)}."]
        return [f"{saved.label}: {warning}" for saved in self.saved for warning in saved.warnings]

    def runs(self, metric: str) -> list[Run]:
        """Those evaluated so far, best first."""
        others = [other for other in self._others() if other.label not in self.left_out(metric)]
        found = list(filter(None, [*map(self._run, self.specs), *map(self._other_run, others)]))
        if not found:
            name = self.measurements.name
            remedy = f"{name} has no models to compare. Run `palate compare {name} --train`."
            raise PalateError(" ".join([remedy, *self.notes(metric)]))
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
        others = [run for run in runs if run is not reference]
        tables = {
            "leaderboard": standings.leaderboard(runs, reference, metric),
            "ablations": self.ablations(metric),
            "against_k": standings.against_k(runs, metric),
            "distribution": standings.distribution(runs, metric),
            "slices": slices(runs, metric),
            "learning_curves": standings.learning_curves(runs),
            "costs": standings.costs(runs, metric),
            "disagreements": standings.disagreements(reference, others[0], metric)
            if others
            else pd.DataFrame(),
        }
        protocol = self.measurements.protocol.name
        measured = {name: table.assign(protocol=protocol) for name, table in tables.items()}
        measured["published"] = published(self.measurements.data)
        measured["notes"] = pd.DataFrame({"note": self.notes(metric)})
        return {name: table for name, table in measured.items() if len(table)}

    def _others(self) -> list[Recommender]:
        """Those that are not a checkpoint as it was trained."""
        saved = self.saved if self.measurements.protocol.name == "full" else []
        return [*saved, *filter(None, [self.fused])]

    def _evaluation(self, recommender: Recommender) -> Evaluation | None:
        known = self.measurements.of(recommender)
        if known or recommender is not self.fused or not self.chosen or self.alpha not in ALPHAS:
            return known
        sweep, own = self.measurements.fusion_sweep(self.chosen), self.measurements.evaluation(self.chosen)
        if not sweep or not own or len(own.new_ranks.nonzero()[0]):  # A sweep does not rank new items apart.
            return None
        return replace(sweep.at(self.alpha or 0), seconds=own.seconds, device=own.device)

    def _run(self, spec: Spec) -> Run | None:
        if not (evaluation := self.measurements.evaluation(spec)):
            return None
        checkpoint = self.measurements.checkpoints[spec]
        seeds = self.measurements.seeds(spec) if entry(spec.model).seeded else None
        training = checkpoint.seconds, checkpoint.device, checkpoint.curve
        return Run(checkpoint.key, spec.model, checkpoint.label, evaluation, seeds, *training)

    def _other_run(self, recommender: Recommender) -> Run | None:
        """It varies with the seed as the checkpoint beneath it does. Outside lists are what they are."""
        if not (evaluation := self._evaluation(recommender)):
            return None
        beneath = self._run(recommender.beneath.spec) if recommender.beneath else None
        if recommender is self.fused:
            return beneath and replace(
                beneath, alpha=self.alpha, label=recommender.label, evaluation=evaluation
            )
        seeds = beneath.seeds if beneath else None
        return Run(recommender.key, recommender.kind, recommender.label, evaluation, seeds)
