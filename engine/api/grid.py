"""The knobs that models declare, and the grid of settings that those which need retraining span."""

from functools import cached_property
from itertools import product
from typing import Any, NamedTuple

from engine.api.context import DatasetContext
from engine.api.measurements import Measurements
from engine.data.dataset import Dataset
from engine.models.registry import MODELS
from engine.store.checkpoints import Checkpoint
from engine.store.spec import Spec

OFF = None  # The value of a knob whose part of the model is left out.
Values = dict[str, Any]


class Tunable(NamedTuple):
    """A model with knobs: its label, and its default settings."""

    label: str
    spec: Spec


def tunable_models(data: Dataset) -> dict[str, Tunable]:
    """By name, without those that read recipes where the data have none."""
    specs = (Spec(model, entry.config().resolved(data)) for model, entry in MODELS.items())
    return {
        spec.model: Tunable(MODELS[spec.model].label, spec)
        for spec in specs
        if (data.has_recipes or not spec.config.reads) and has_knobs(spec, data)
    }


def has_knobs(spec: Spec, data: Dataset) -> bool:
    return bool(spec.config.abilities.knob or _axes(spec, data))


def plainest(context: DatasetContext, model: str) -> Checkpoint | None:
    """The model's plainest checkpoint that has knobs."""
    found = (checkpoint for checkpoint in context.checkpoints if checkpoint.model == model)
    return next((checkpoint for checkpoint in found if has_knobs(checkpoint.spec, context.data)), None)


def knob_title(spec: Spec, name: str) -> str:
    """Of a setting, or of `Abilities.knob`."""
    field = type(spec.config).model_fields.get(name)
    return (field and field.title) or name[0].upper() + name[1:].replace("_", " ")


class Grid:
    """The settings that differ from `chosen` only in those that its model declares for a sweep.

    axes: the values of each: the declared ones, any other that has been trained, and OFF where it has that.
    """

    def __init__(self, measurements: Measurements, chosen: Spec) -> None:
        self.data, self.chosen = measurements.data, chosen
        preset = Spec.of(self.data, chosen.model, preset=chosen.config.preset)
        declared = _axes(preset, self.data)
        # A knob's OFF is the ablation that leaves it nothing to vary.
        self._parts = {
            name: part
            for part, changes in preset.config.ablations(self.data).items()
            for name in declared.keys() - _axes(preset.varied(self.data, **changes), self.data)
        }
        self._unset = {name: preset.settings[name] for name in declared}
        self.default = self.values(preset)
        siblings = [spec for spec in measurements.checkpoints if spec.model == chosen.model]
        trained = [self.values(spec) for spec in siblings if self.spec(self.values(spec)) == spec]
        self.axes = {
            name: [OFF] * (name in self._parts)
            + sorted({*stops, *(values[name] for values in (self.default, *trained))} - {OFF})
            for name, stops in declared.items()
        }

    def values(self, spec: Spec) -> Values:
        settings = spec.config.model_dump()
        left_out = settings.get("without", ())
        return {name: OFF if self._parts.get(name) in left_out else settings[name] for name in self._unset}

    def spec(self, values: Values) -> Spec:
        changes = {name: self._unset[name] if value is OFF else value for name, value in values.items()}
        if self._parts:
            others = {*self.chosen.config.model_dump()["without"]} - {*self._parts.values()}
            changes["without"] = others | {part for name, part in self._parts.items() if values[name] is OFF}
        return self.chosen.varied(self.data, **changes) if changes else self.chosen

    @cached_property
    def specs(self) -> list[Spec]:
        combinations = product(*self.axes.values())
        return [self.spec(dict(zip(self.axes, values, strict=True))) for values in combinations]


def _axes(spec: Spec, data: Dataset) -> dict[str, tuple[Any, ...]]:
    return {name: values for name, values in spec.config.grid(data).items() if len(values) > 1}
