"""Refusing, before training starts, a data set that a baseline cannot read or cannot hold."""

from dataclasses import dataclass
from typing import Literal

from engine.data.dataset import Dataset
from engine.errors import PalateError
from engine.models.devices import require_memory

Content = Literal["ingredients", "photos", "calories"]
BYTES_PER_WEIGHT = 40  # Itself, its gradient, Adam's two moments, its average, snapshots and activations.


@dataclass(frozen=True)
class Needs:
    """content: what the model is there to read, each with the nearest model that does without it."""

    label: str
    content: dict[Content, str]

    def check(self, data: Dataset, width: int, setting: str = "width") -> None:
        present = {
            "ingredients": len(data.vocabulary) > 0,
            "photos": data.items["has_features"].any(),
            "calories": data.has_calories,
        }
        for content, instead in self.content.items():
            if not present[content]:
                wanted = "image features from photos" if content == "photos" else content
                raise PalateError(
                    f"{self.label} needs {wanted}, and this data set has none. "
                    f"Import it with {content}, or use the model {instead}."
                )
        vectors = data.n_users + data.n_items + len(data.vocabulary) * ("ingredients" in self.content)
        require_memory(self.label, BYTES_PER_WEIGHT * vectors * width, f"Lower its setting {setting}.")
