"""Refusing a data set that lacks what a baseline is there to read."""

from typing import Literal

from engine.data.dataset import Dataset
from engine.errors import PalateError

Content = Literal["ingredients", "photos", "calories"]


def require_content(data: Dataset, model: str, content: Content, instead: str) -> None:
    """`instead` names, as the command line does, the nearest model that can do without `content`."""
    present = {
        "ingredients": len(data.vocabulary) > 0,
        "photos": data.items["has_features"].any(),
        "calories": data.has_calories,
    }
    if not present[content]:
        wanted = "image features from photos" if content == "photos" else content
        raise PalateError(
            f"{model} needs {wanted}, and this data set has none. "
            f"Import it with {content}, or use the model {instead}."
        )
