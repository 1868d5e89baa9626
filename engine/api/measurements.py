"""The stored evaluations of a data set's recommenders, under one protocol."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from engine.api.context import DatasetContext
from engine.api.recommender import Recommender
from engine.api.trained import Trained
from engine.data.dataset import Dataset
from engine.errors import PalateError
from engine.evaluation.fusion import FusionSweep
from engine.evaluation.result import LARGE_PAIRS, Evaluation, Protocol
from engine.progress import Report, silent
from engine.store.spec import Spec


class Measurements:
    """Except for `measure`, it only reads, so it never trains, scores or imports torch.

    On the largest data it uses a seeded sample of users, unless as many checkpoints are evaluated on all.
    is_large: whether measuring takes long enough that a page should ask first.
    """

    def __init__(self, context: DatasetContext, protocol: str = "full") -> None:
        self.context, self.name, self.data = context, context.name, context.data
        if not self.data.test.nnz:
            raise PalateError(
                f"{self.name} has no liked test rows to measure models on. "
                "Import it without its split column, or mark some rows in that column."
            )
        self.checkpoints = {checkpoint.spec: checkpoint for checkpoint in context.checkpoints}
        self.protocol, everyone = Protocol.affordable(self.data, protocol), Protocol(protocol)
        self.is_large = self.protocol != everyone or self.data.n_users * self.data.n_items > LARGE_PAIRS
        self._opened: dict[Spec, Trained] = {}
        if self.protocol != everyone:
            recommenders = [self.recommender(spec) for spec in self.checkpoints]
            sampled, whole = (sum(r.is_evaluated(p) for r in recommenders) for p in (self.protocol, everyone))
            self.protocol = everyone if whole >= max(sampled, 1) or not recommenders else self.protocol

    def recommender(self, spec: Spec) -> Trained:
        """Opened anew, so that its weights go when the caller is done with it."""
        return self.context.open(self.checkpoints[spec])

    def evaluation(self, spec: Spec) -> Evaluation | None:
        if spec not in self.checkpoints:
            return None
        if spec not in self._opened:
            self._opened[spec] = self.recommender(spec)
        return self.of(self._opened[spec])

    def of(self, recommender: Recommender) -> Evaluation | None:
        """Any recommender's evaluation, if it has been measured."""
        known = _kept(self.data).get((recommender.identity, self.protocol))
        return known or (self.measure(recommender) if recommender.is_evaluated(self.protocol) else None)

    def measure(self, recommender: Recommender, report: Report = silent) -> Evaluation:
        """Evaluate it now. The result is kept in memory too, in case the disk could not take it."""
        evaluation = recommender.evaluate(self.protocol, report)
        _kept(self.data)[recommender.identity, self.protocol] = evaluation
        return evaluation

    def fusion_sweep(self, spec: Spec) -> FusionSweep | None:
        recommender = self.recommender(spec)
        kept, key = _kept(self.data), (recommender.identity, self.protocol, "fusion")
        if key not in kept and recommender.is_swept(self.protocol):
            kept[key] = recommender.fusion_sweep(self.protocol)
        return kept.get(key)

    def reseeded(self, spec: Spec) -> list[Spec]:
        """The checkpoints that differ from `spec` in their seed at most."""
        return [
            other
            for other in self.checkpoints
            if (other.model, other.twin) == (spec.model, spec.twin)
            and other.config.model_copy(update={"seed": spec.config.seed}) == spec.config
        ]

    def seeds(self, spec: Spec) -> list[Evaluation]:
        return list(filter(None, map(self.evaluation, self.reseeded(spec))))

    def unmeasured(self, specs: Iterable[Spec]) -> list[Spec]:
        """Those of `specs` that are trained and have yet to be evaluated."""
        return [spec for spec in specs if spec in self.checkpoints and not self.evaluation(spec)]

    def key(self, specs: Iterable[Spec]) -> str:
        """Changes whenever what is known of these checkpoints does."""
        known = [self._opened[spec].identity for spec in specs if self.evaluation(spec)]
        return repr((self.context.stored.id, self.protocol, known))


@lru_cache(maxsize=2)
def _kept(data: Dataset) -> dict[tuple[Any, ...], Any]:
    """The evaluations read so far, with their intervals. A page asks for dozens at every move of a slider."""
    return {}
