"""A checkpoint with its data: the object that evaluates, recommends and explains."""

from collections.abc import Sequence
from dataclasses import astuple
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from engine.data.dataset import Dataset
from engine.errors import PalateError
from engine.evaluation.fusion import Arrays, FusionSweep
from engine.evaluation.result import ARRAYS, Evaluation, Protocol
from engine.progress import Report, silent
from engine.store.checkpoints import Checkpoint
from engine.store.results import Results

if TYPE_CHECKING:
    from engine.analysis.audit.map import Box
    from engine.analysis.audit.measures import Measures
    from engine.analysis.audit.result import Audit
    from engine.analysis.explanation import Explanation
    from engine.evaluation.ranker import Ranker
    from engine.models.base import Model, Scorer


class Recommender:
    """Cheap to make: torch and the weights load only when a score is needed that no stored result holds.

    `alpha` is BC-PMLP's fusion α as `fused_at` set it, or None for the checkpoint's own.
    """

    def __init__(self, data: Dataset, checkpoint: Checkpoint, results: Results, device: str) -> None:
        self.data, self.checkpoint, self.results, self.device = data, checkpoint, results, device
        self.alpha: float | None = None
        self._origin: Recommender | None = None  # The one that holds the weights, if this is fused from it.
        self._evaluations: dict[Protocol, Evaluation] = {}
        self._measures: dict[tuple[Protocol, bool], Measures] = {}
        self._sweeps: dict[Protocol, FusionSweep] = {}

    @property
    def label(self) -> str:
        return self.checkpoint.spec.label + ("" if self.alpha is None else f", fusion α {self.alpha:g}")

    @cached_property
    def model(self) -> "Model[Any]":
        from engine.models.devices import pick_device

        if self._origin:
            return self._origin.model
        return self.checkpoint.load(self.data).to(pick_device(self.device))

    @cached_property
    def scorer(self) -> "Scorer":
        if self._origin and self.alpha is not None:
            return self._origin.scorer.with_knob(self.alpha)
        return self.model.scorer()

    @cached_property
    def ranker(self) -> "Ranker":
        from engine.evaluation.ranker import Ranker

        return Ranker(self.scorer, self.data)

    def fused_at(self, alpha: float | None) -> "Recommender":
        """The same weights, not loaded again, with another fusion α. None changes nothing."""
        if alpha is None:
            return self
        if not 0 <= alpha <= 1:
            raise PalateError(f"The fusion α cannot be {alpha}. Choose a number from 0 to 1.")
        other = Recommender(self.data, self.checkpoint, self.results, self.device)
        other.alpha, other._origin, other._sweeps = float(alpha), self, self._sweeps
        return other

    @property
    def fusion_alpha(self) -> float | None:
        """The α in use, or None for a model without one."""
        knob = self.checkpoint.spec.config.abilities.knob
        return self.checkpoint.decisions.get(knob or "") if self.alpha is None else self.alpha

    def is_swept(self, protocol: Protocol) -> bool:
        return self.results.has(self._sweep_name(protocol))

    def fusion_sweep(self, protocol: Protocol | str = "full", report: Report = silent) -> FusionSweep:
        """The evaluation at every fusion α."""
        chosen = Protocol.of(protocol)

        def compute() -> Arrays:
            from engine.evaluation.crossings import sweep

            return sweep(self.scorer, self.data, chosen, report).arrays()

        if chosen not in self._sweeps:
            read = partial(self.results.get, self._sweep_name(chosen), compute)
            self._sweeps[chosen] = FusionSweep(self.data, chosen, read)
        return self._sweeps[chosen]

    def is_evaluated(self, protocol: Protocol) -> bool:
        return self.results.has(self.result_name(protocol))

    def evaluate(self, protocol: Protocol | str = "full", report: Report = silent) -> Evaluation:
        chosen = Protocol.of(protocol)

        def compute() -> Arrays:
            from engine.evaluation.protocols import evaluate

            found = evaluate(self.scorer, self.data, chosen, report)
            return {name: getattr(found, name) for name in ARRAYS}

        if chosen not in self._evaluations:
            arrays = self.results.get(self.result_name(chosen), compute)
            self._evaluations[chosen] = Evaluation(self.data, chosen, **arrays)
        return self._evaluations[chosen]

    def recommend(
        self, user_ids: str | Sequence[str] | None = None, k: int = 10, report: Report = silent
    ) -> pd.DataFrame:
        """`user_id`, `rank`, `item_id` and `score` for one user, several or, by default, all."""
        if k < 1:
            raise PalateError(f"A list cannot have {k} items. Choose a k of 1 or more.")
        if user_ids is None:
            users = np.arange(self.data.n_users)
        else:
            users = np.array([self.data.user_index(user_id) for user_id in np.atleast_1d(user_ids).tolist()])
        lists = self.ranker.lists(users, k, report)
        row, position = np.nonzero(lists.items >= 0)
        return pd.DataFrame(
            {
                "user_id": self.data.users["user_id"].array[users[row]],
                "rank": position + 1,
                "item_id": self.data.items["item_id"].array[lists.items[row, position]],
                "score": lists.scores[row, position],
            }
        )

    def explain(self, user_id: str, item_id: str) -> "Explanation":
        from engine.analysis.explanation import explain

        return explain(self.ranker, self.data.user_index(user_id), self.data.item_index(item_id))

    def audit(
        self,
        rule: str | None = None,
        threshold: int = 1,
        estimated: bool = True,
        box: "Box | None" = None,
        protocol: Protocol | None = None,
        report: Report = silent,
    ) -> "Audit":
        """Whom this checkpoint serves badly. Large data are sampled unless `protocol` says otherwise.

        rule: "lean", "paper" (with its `threshold`), "activity" or a column of users.csv.
        estimated: whether estimated calories count. box: a region of the map, to use in place of a rule.
        """
        from engine.api.audits import audit

        return audit(self, self._measures, rule, threshold, estimated, box, protocol, report)

    def result_name(self, protocol: Protocol) -> str:
        return _name(*astuple(protocol), self.alpha)

    def _sweep_name(self, protocol: Protocol) -> str:
        return _name("fusion", *astuple(protocol))


def _name(*parts: object) -> str:
    return "-".join(map(str, parts)).lower()
