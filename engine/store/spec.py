"""A model with its settings: what to train, and what to call it."""

import hashlib
import json
from dataclasses import dataclass
from typing import Any

from engine.data.dataset import Dataset
from engine.models.config import Config
from engine.models.registry import entry

Settings = dict[str, Any]


@dataclass(frozen=True)
class Spec:
    """A model with its full settings. twin: the key of the checkpoint meant; see `Checkpoint.is_twin`."""

    model: str
    config: Config
    twin: str = ""

    @classmethod
    def of(cls, data: Dataset, model: str, /, **settings: Any) -> "Spec":
        return cls(model, entry(model).config.build(model, settings).resolved(data))

    def varied(self, data: Dataset, **changes: Any) -> "Spec":
        """These settings with `changes`. Any other that they leave without effect returns to the preset's."""
        effective = self.config.stored(self.model, self.config.model_dump() | changes)
        return Spec.of(data, self.model, **effective.model_dump() | changes)

    @property
    def settings(self) -> Settings:
        """All of them, as JSON values."""
        return self.config.model_dump(mode="json")

    @property
    def key(self) -> str:
        """The key that a new checkpoint of these settings is given."""
        return self.twin or new_key(self.model, self.settings)

    @property
    def changes(self) -> Settings:
        """The settings that differ from the preset's, and the preset unless it is the default."""
        preset = type(self.config).build(self.model, {"preset": self.config.preset})
        return differences(self.settings, preset.model_dump(mode="json"))

    @property
    def label(self) -> str:
        return self.label_with(self.changes)

    def label_with(self, options: Settings) -> str:
        """The model's name, its preset if it has several, and these options."""
        preset = f" {self.config.preset}" if self.config.paper is not None else ""
        others = {name: value for name, value in options.items() if name != "preset"}
        return self.config.described(entry(self.model).label + preset, others)


def new_key(model: str, settings: Settings) -> str:
    return f"{model}-{hashlib.sha256(json.dumps(settings, sort_keys=True).encode()).hexdigest()[:12]}"


def differences(settings: Settings, preset: Settings) -> Settings:
    defaults = preset | {"preset": "tuned"}
    return {name: value for name, value in settings.items() if value != defaults.get(name, ...)}
