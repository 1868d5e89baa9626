"""A model's knobs, as its settings declare them, and what each of their stops does. It only reads."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from engine.analysis.comparison.change import direction
from engine.analysis.comparison.settings import (
    COMMONEST,
    GAP,
    KNOWN,
    NEW,
    RECOVERY,
    SLIGHT,
    Trial,
    counts_known_only,
    effects,
)
from engine.api import sweep
from engine.api.grid import Grid, knob_title
from engine.api.measurements import Measurements
from engine.evaluation.fusion import ALPHAS
from engine.evaluation.result import Evaluation
from engine.store.spec import Spec

__all__ = ["GAP", "KNOWN", "NEW", "RECOVERY", "SLIGHT", "Knob", "Setting", "Tuning", "counts_known_only"]

LANDMARKS = tuple(step / 10 for step in range(11))  # The stops of a knob that needs no retraining.


class Setting(NamedTuple):
    """A checkpoint, trained or not, with `alpha` as the value of `Abilities.knob` if it has one."""

    spec: Spec
    alpha: float | None = None


@dataclass(frozen=True)
class Knob:
    """stops: the setting at each value, with the other knobs where they stand. `value` is the current one."""

    title: str
    meaning: str
    retrains: bool
    value: Any
    stops: dict[Any, Setting]


class Tuning:
    """The knobs as they stand at `spec`, one of `grid`, and at `alpha` (None for the checkpoint's own).

    `metric` is the one by which known items are judged.
    """

    def __init__(
        self, measurements: Measurements, grid: Grid, spec: Spec, alpha: float | None, metric: str
    ) -> None:
        self.measurements, self.grid, self.metric = measurements, grid, metric
        is_full = measurements.protocol.name == "full"
        self.full = measurements if is_full else Measurements(measurements.context)
        self.default = self.own(grid.spec(grid.default))
        own = self.own(spec)
        self.current = own if alpha is None or own.alpha is None else Setting(spec, round(alpha, 2))
        self._trials: dict[Setting, Trial] = {}

    @cached_property
    def knobs(self) -> list[Knob]:
        spec, grid = self.current.spec, self.grid
        here, knobs = grid.values(spec), []
        for name, axis in grid.axes.items():
            stops = {value: self.own(grid.spec(here | {name: value})) for value in axis}
            meaning = type(spec.config).model_fields[name].description or ""
            knobs.append(
                Knob(knob_title(spec, name), meaning, True, here[name], stops | {here[name]: self.current})
            )
        if (knob := spec.config.abilities.knob) and self.current.alpha is not None:
            marked = {setting.alpha for setting in (self.current, self.default, self.best) if setting}
            alphas = sorted({*LANDMARKS, *(alpha for alpha in marked if alpha is not None)})
            stops = {alpha: Setting(spec, alpha) for alpha in alphas}
            knobs.append(
                Knob(
                    knob_title(spec, knob),
                    spec.config.abilities.knob_meaning,
                    False,
                    self.current.alpha,
                    stops,
                )
            )
        return knobs

    @cached_property
    def best(self) -> Setting | None:
        """On valid rows, so that test rows can still judge the choice. The default, unless another setting
        leads it by more than a slight margin. None with nothing to choose from.
        """
        valid, checkpoints = {}, self.measurements.checkpoints
        for checkpoint in filter(None, map(checkpoints.get, self.grid.specs)):
            if self.metric in checkpoint.valid:
                valid[self.own(checkpoint.spec)] = checkpoint.valid[self.metric]
            for alpha, mean in zip(ALPHAS, checkpoint.valid_by_alpha.get(self.metric, ()), strict=False):
                valid[Setting(checkpoint.spec, alpha)] = mean
        if len(valid) < 2 or self.default not in valid:
            return None
        leads = {
            setting: direction(self.metric) * (mean - valid[self.default]) for setting, mean in valid.items()
        }
        best = max(leads, key=leads.__getitem__)
        return best if leads[best] > SLIGHT * valid[self.default] else self.default

    @cached_property
    def seeds(self) -> list[Spec]:
        return self.measurements.reseeded(self.default.spec)

    @property
    def trained(self) -> list[Spec]:
        """Every checkpoint that some move of the knobs draws on."""
        specs = dict.fromkeys([*self.seeds, *self.grid.specs])
        return [spec for spec in specs if spec in self.measurements.checkpoints]

    @property
    def sweep(self) -> list[Spec]:
        """What `palate sweep` would train for these knobs."""
        return sweep.grid(self.measurements.data, self.default.spec.model, **self.default.spec.settings)

    @property
    def can_train(self) -> bool:
        """Not around a checkpoint with earlier defaults, whose training may be gone."""
        return not self.measurements.checkpoints[self.grid.chosen].has_earlier_defaults

    def values(self, setting: Setting) -> dict[str, Any]:
        """Where each knob stands, by its title."""
        values, knob = self.grid.values(setting.spec), setting.spec.config.abilities.knob
        values |= {knob: setting.alpha} if knob and setting.alpha is not None else {}
        return {knob_title(setting.spec, name): value for name, value in values.items()}

    def differences(self, setting: Setting) -> dict[str, Any]:
        """Those of `values` that are not the default's."""
        default = self.values(self.default)
        return {title: value for title, value in self.values(setting).items() if value != default.get(title)}

    def evaluation(self, setting: Setting) -> Evaluation | None:
        """The stored one, under the chosen protocol."""
        return self._trial(setting).evaluation

    def with_new_items(self) -> float | None:
        """The metric as `evaluate` gives it, where new items make it differ from that on known ones."""
        trial = self._trial(self.current)
        if trial.evaluation and NEW in trial.figures and counts_known_only(self.metric):
            return trial.evaluation.estimate(self.metric).mean
        return None

    def commonest_recovery(self) -> float | None:
        """How often a masked ingredient is one of the commonest: what recovery has to beat."""
        return self._trial(self.current).decisions.get(COMMONEST)

    def _stored(self, setting: Setting, measurements: Measurements) -> Evaluation | None:
        if setting.alpha is None or setting.spec not in measurements.checkpoints:
            return measurements.evaluation(setting.spec)
        swept = measurements.fusion_sweep(setting.spec)
        return swept.at(setting.alpha) if swept else None

    def effects(self, setting: Setting) -> pd.DataFrame:
        """See `comparison.settings.effects`."""
        seeds = [self._trial(Setting(spec)) for spec in self.seeds]
        return effects(self._trial(setting), self._trial(self.default), seeds)

    def key(self, setting: Setting) -> str:
        """Changes whenever `effects` of that setting could."""
        return repr((self._default_key, self._key([setting.spec]), setting.alpha))

    def top(self, setting: Setting, user: int, k: int) -> np.ndarray | None:
        """A user's tested list, or None where no stored evaluation holds it."""
        evaluation = self._trial(setting).full
        if evaluation is None or user not in evaluation.users:
            return None
        items = evaluation.lists[np.searchsorted(evaluation.users, user), :k]
        return items[items >= 0]

    @cached_property
    def _default_key(self) -> str:
        return repr((self._key([self.default.spec]), self._key(self.seeds), self.metric))

    def _key(self, specs: list[Spec]) -> str:
        checkpoints = self.measurements.checkpoints
        swept = [spec for spec in specs if spec in checkpoints and checkpoints[spec].abilities.knob]
        known = [
            (each.key(specs), [bool(each.fusion_sweep(spec)) for spec in swept])
            for each in (self.measurements, self.full)
        ]
        return repr((known, [checkpoints[spec].weights_digest for spec in specs if spec in checkpoints]))

    def own(self, spec: Spec) -> Setting:
        """With the α that its checkpoint chose."""
        checkpoint, knob = self.measurements.checkpoints.get(spec), spec.config.abilities.knob
        return Setting(spec, round(checkpoint.decisions[knob], 2) if checkpoint and knob else None)

    def _trial(self, setting: Setting) -> Trial:
        if setting not in self._trials:
            checkpoint, evaluation = (
                self.measurements.checkpoints.get(setting.spec),
                self._stored(setting, self.measurements),
            )
            full = evaluation if self.full is self.measurements else self._stored(setting, self.full)
            self._trials[setting] = Trial(
                self.metric, evaluation, full, checkpoint.decisions if checkpoint else {}
            )
        return self._trials[setting]
