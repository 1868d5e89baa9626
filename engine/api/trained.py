"""A checkpoint as a recommender."""

import json
from collections.abc import Sequence
from dataclasses import astuple, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from engine.analysis.limits import Limits
from engine.analysis.outcome import Outcome
from engine.analysis.reasons import Explanation
from engine.api.checks import checked
from engine.api.recommender import Recommender
from engine.data.dataset import Dataset
from engine.errors import PalateError
from engine.evaluation.fusion import FusionSweep
from engine.evaluation.lists import Allowed, Lists
from engine.evaluation.result import Arrays, Evaluation, Protocol
from engine.models.registry import entry
from engine.progress import Report, silent
from engine.store.checkpoints import Checkpoint
from engine.store.datasets import StoredDataset
from engine.store.results import Results

if TYPE_CHECKING:
    from engine.analysis.whatif import RecipeEdit
    from engine.evaluation.ranker import Ranker, Ranking
    from engine.models.base import Model, Scorer


class Trained(Recommender):
    """torch and the weights load only when a score is needed that no stored result holds."""

    checkpoint: Checkpoint
    has_scores = True

    def __init__(
        self, stored: StoredDataset, data: Dataset, results: Results, checkpoint: Checkpoint, device: str
    ) -> None:
        super().__init__(stored, data, results)
        self.checkpoint, self.device, self.abilities = checkpoint, device, checkpoint.abilities
        self.key, self.version, self.kind = checkpoint.key, checkpoint.weights_digest, checkpoint.model
        self.label, self.name = checkpoint.label, entry(checkpoint.model).label
        self._origin: Trained | None = None  # The one that holds the weights, if this is fused from it.
        self._sweeps: dict[Protocol, FusionSweep] = {}

    @property
    def notes(self) -> list[str]:
        if not self.checkpoint.has_earlier_defaults:
            return []
        return [
            f"This checkpoint of {self.stored.name} was trained under earlier defaults. "
            "`palate train` with the same options makes one under today's."
        ]

    @property
    def source(self) -> dict[str, str]:
        return super().source | {"settings": json.dumps(self.checkpoint.settings)}

    @cached_property
    def model(self) -> "Model[Any]":
        """With its weights, on the device. Raises PalateError if they are damaged."""
        from engine.models.devices import pick_device

        if self._origin:
            return self._origin.model
        return self.checkpoint.load(self.data).to(pick_device(self.device))

    @cached_property
    def scorer(self) -> "Scorer":
        """The model's scorer, with its knob at `alpha`."""
        if self._origin and self.alpha is not None:
            return self._origin.scorer.with_knob(self.alpha)
        return self.model.scorer()

    @cached_property
    def ranker(self) -> "Ranker":
        """Of the tested lists."""
        from engine.evaluation.ranker import Ranker

        return Ranker(self.scorer, self.data)

    def ranking(
        self,
        user: int | None,
        history: np.ndarray | None = None,
        as_tested: bool = False,
        limits: Limits | None = None,
    ) -> "Ranking":
        """The whole catalogue for a user as they are, with an edited `history`, or for a new one (None)."""
        ranking = self._ranker(as_tested).view(user, history)
        allowed = self._allowed(as_tested or user is None, limits)
        if allowed is None:
            return ranking
        return replace(ranking, allowed=ranking.allowed & allowed.of(np.array([user or 0]))[0])

    def explain_in(self, ranking: "Ranking", item: int) -> Explanation:
        """As `explain`, for an item's index in any result of `ranking`."""
        from engine.analysis.explanation import explain

        return explain(ranking, item)

    def edit_recipe(
        self,
        ranking: "Ranking",
        item: int,
        calories: float | None = None,
        ingredients: Sequence[str] | None = None,
    ) -> "RecipeEdit":
        """What `ranking` would be if one recipe had these kcal or ingredients, and why.

        Raises PalateError without `abilities.attention`, for an item with no rank, or an unknown ingredient.
        """
        from engine.analysis.whatif import edit_recipe

        return edit_recipe(ranking, item, calories, ingredients)

    def suggest_ingredients(self, ranking: "Ranking", ingredients: Sequence[str]) -> list[str]:
        """A few that might go with these. Raises PalateError if the model never learned to guess them."""
        from engine.analysis.whatif import suggest_ingredients

        return suggest_ingredients(ranking, ingredients)

    def outcome(self, user: int) -> Outcome:
        protocol = self.quickest()
        stored = Outcome.stored(self.evaluate(protocol), user) if self.is_evaluated(protocol) else None
        return stored or Outcome.scored(self.ranker, user)

    def component_attention(self, users: np.ndarray, lists: np.ndarray) -> pd.DataFrame | None:
        from engine.analysis.explanation import component_attention

        return component_attention(self.ranker, users, lists)

    @checked
    def fused_at(self, alpha: float | None) -> "Trained":
        if alpha is None or not self.abilities.knob:
            super().fused_at(alpha)
            return self
        if not 0 <= alpha <= 1:
            raise PalateError(f"The {self.abilities.knob} cannot be {alpha}. Choose a number from 0 to 1.")
        other = Trained(self.stored, self.data, self.results, self.checkpoint, self.device)
        other.alpha, other._origin, other._sweeps = alpha, self, self._sweeps
        other.label += f", {self.abilities.knob} {alpha:g}"
        return other

    @property
    def fusion_alpha(self) -> float | None:
        """The value of the knob in use, or None for a model without one."""
        return self.checkpoint.decisions.get(self.abilities.knob or "") if self.alpha is None else self.alpha

    def is_swept(self, protocol: Protocol) -> bool:
        """Whether `fusion_sweep` would only have to read."""
        return protocol in self._sweeps or self.results.has(self._sweep_name(protocol))

    @checked
    def fusion_sweep(self, protocol: Protocol | str = "full", report: Report = silent) -> FusionSweep:
        """The evaluation at every value of the knob, in steps of 0.01. Raises PalateError without a knob."""
        chosen = Protocol.of(protocol)

        def compute() -> Arrays:
            from engine.evaluation.crossings import sweep

            return sweep(self.scorer, self.data, chosen, report).arrays()

        if chosen not in self._sweeps:
            read = partial(self.results.get, self._sweep_name(chosen), compute)
            self._sweeps[chosen] = FusionSweep(self.data, chosen, read)
        return self._sweeps[chosen]

    @cached_property
    def _ranker_for_use(self) -> "Ranker":
        from engine.evaluation.ranker import Ranker

        return Ranker.for_use(self.scorer, self.data, self.abilities.new_history)

    def _ranker(self, as_tested: bool) -> "Ranker":
        return self.ranker if as_tested else self._ranker_for_use

    def _lists(
        self, users: np.ndarray, k: int, as_tested: bool, allowed: Allowed | None, report: Report
    ) -> Lists:
        return self._ranker(as_tested).lists(users, k, report, allowed)

    def _list_notes(self, users: np.ndarray, as_tested: bool) -> list[str]:
        cold = int((np.diff(self._ranker(as_tested).histories.indptr)[users] == 0).sum())
        whose = "This user has" if len(users) == 1 else f"{cold:,} of these users have"
        return [f"{whose} no history that the model can read, so they get the popularity list."] * bool(cold)

    def _explain(self, user: int, item: int, as_tested: bool) -> Explanation:
        return self.explain_in(self.ranking(user, as_tested=as_tested), item)

    def _evaluate(self, protocol: Protocol, report: Report) -> Evaluation:
        from engine.evaluation.protocols import evaluate

        return evaluate(self.scorer, self.data, protocol, report)

    def _sweep_name(self, protocol: Protocol) -> str:
        parts = "fusion", *astuple(protocol)
        return "-".join(map(str, parts)).lower()
