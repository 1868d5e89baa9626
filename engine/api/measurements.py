"""The stored evaluations of all of a data set's checkpoints, under one protocol."""

from collections.abc import Iterable
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from engine.api.recommender import Recommender
from engine.data.dataset import Dataset
from engine.errors import PalateError
from engine.evaluation.result import Evaluation, Protocol
from engine.store.checkpoints import Spec

if TYPE_CHECKING:
    from engine.api.workspace import Workspace
    from engine.evaluation.fusion import FusionSweep


class Measurements:
    """Only reads, so it never trains, scores or imports torch.

    On large data it uses a seeded sample of users, unless as many checkpoints are evaluated on all of them.
    """

    def __init__(self, workspace: "Workspace", name: str, protocol: str = "full") -> None:
        self.workspace, self.name, self.data = workspace, name, workspace.dataset(name)
        if not self.data.test.nnz:
            raise PalateError(
                f"{name} has no test rows to measure models on. "
                "Import it without its split column, or mark some rows in that column."
            )
        self.checkpoints = {checkpoint.spec: checkpoint for checkpoint in workspace.checkpoints(name)}
        self.protocol, everyone = Protocol.affordable(self.data, protocol), Protocol(protocol)
        self.is_large = self.protocol != everyone
        if self.is_large:
            recommenders = [self.recommender(spec) for spec in self.checkpoints]
            sampled, whole = (sum(r.is_evaluated(p) for r in recommenders) for p in (self.protocol, everyone))
            self.protocol = everyone if whole >= max(sampled, 1) else self.protocol

    def recommender(self, spec: Spec) -> Recommender:
        return self.workspace.open(self.name, self.checkpoints[spec])

    def evaluation(self, spec: Spec) -> Evaluation | None:
        if spec not in self.checkpoints:
            return None
        kept, key = _kept(self.data), (spec, self.checkpoints[spec].weights_digest, self.protocol)
        if key not in kept and (recommender := self.recommender(spec)).is_evaluated(self.protocol):
            kept[key] = recommender.evaluate(self.protocol)
        return kept.get(key)

    def fusion_sweep(self, spec: Spec) -> "FusionSweep | None":
        kept, key = _kept(self.data), (spec, self.checkpoints[spec].weights_digest, self.protocol, "fusion")
        if key not in kept and (recommender := self.recommender(spec)).is_swept(self.protocol):
            kept[key] = recommender.fusion_sweep(self.protocol)
        return kept.get(key)

    def reseeded(self, spec: Spec) -> list[Spec]:
        """The checkpoints that differ from `spec` in their seed at most."""
        return [
            other
            for other in self.checkpoints
            if other.model == spec.model
            and other.config.model_copy(update={"seed": spec.config.seed}) == spec.config
        ]

    def seeds(self, spec: Spec) -> list[Evaluation]:
        return list(filter(None, map(self.evaluation, self.reseeded(spec))))

    def unmeasured(self, specs: Iterable[Spec]) -> list[Spec]:
        """Those of `specs` that are trained and have yet to be evaluated."""
        return [spec for spec in specs if spec in self.checkpoints and not self.evaluation(spec)]

    def key(self, specs: Iterable[Spec]) -> str:
        """Changes whenever what is known of these checkpoints does."""
        known = [spec.key + self.checkpoints[spec].weights_digest for spec in specs if self.evaluation(spec)]
        return repr((self.data.digest, self.protocol, known))


@lru_cache(maxsize=2)
def _kept(data: Dataset) -> dict[tuple[Any, ...], Any]:
    """The evaluations read so far, with their intervals. A page asks for dozens at every move of a slider."""
    return {}
