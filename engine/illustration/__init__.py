"""Draws a picture of a dish from its name and ingredients."""

import zlib
from collections.abc import Sequence

from PIL import Image

from engine.illustration.dishes import PAINTERS
from engine.illustration.foods import recognise
from engine.illustration.forms import choose_form
from engine.illustration.scene import Scene

__all__ = ["illustrate"]


def illustrate(name: str, ingredients: Sequence[str], kind: str | None = None) -> Image.Image:
    """A 480 x 360 RGB picture of the dish, the same whenever the arguments are.

    Ingredients are free text in English, most visible first. Without a `kind` from
    tables/forms.csv, one is inferred from the name, then from the ingredients.
    """
    seed = zlib.crc32(ascii([name, *ingredients]).encode())
    scene = Scene(name, recognise(name, ingredients), seed)
    PAINTERS[choose_form(name, ingredients, kind)](scene)
    return scene.canvas
