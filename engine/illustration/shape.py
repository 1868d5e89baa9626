"""A flat shape to paint on and then light."""

import math
from random import Random
from typing import Self

import numpy as np
from PIL import Image, ImageDraw

from engine.illustration.colour import Colour
from engine.illustration.geometry import Outline, Points, polar, ribbon
from engine.illustration.light import Sprite, cast_shadow, noise, relight, soften, to_mask


class Shape:
    """The union of `outlines`, turned by `turn` degrees and scaled, with paint clipped to it.

    `lift` is its height above what it lies on, which sets its shadow.
    """

    def __init__(
        self, colour: Colour, *outlines: Points, turn: float = 0, scale: float = 1, lift: float = 4
    ) -> None:
        self._colour, self._lift, self._scale = colour, lift, scale
        self._pose = polar(scale, turn)
        points = np.concatenate(outlines) * self._pose
        margin = 3 + lift * 1.7
        left, top = (math.floor(axis.min() - margin) for axis in (points.real, points.imag))
        width = math.ceil(points.real.max() + margin) - left
        height = math.ceil(points.imag.max() + margin) - top
        self._corner = complex(left, top)
        # Pillow draws hard edges, so paint enlarged and average down.
        self._zoom = 3 if width * height < 9000 else 2
        size = (width * self._zoom, height * self._zoom)
        self._image, self._mask = Image.new("RGB", size, colour), Image.new("L", size)
        self._brush = ImageDraw.Draw(self._image, "RGBA")
        self._knife = ImageDraw.Draw(self._mask)
        for outline in outlines:
            self._knife.polygon(self._pixels(outline), 255)

    def _pixels(self, points: Points) -> list[float]:
        path: Outline = np.asarray(points, dtype=np.complex128) * self._pose
        flat: list[float] = ((path - self._corner) * self._zoom).view(np.float64).tolist()
        return flat

    def fill(self, outline: Points, colour: Colour, opacity: float = 1) -> Self:
        self._brush.polygon(self._pixels(outline), (*colour, round(255 * opacity)))
        return self

    def line(self, path: Points, width: float, colour: Colour, opacity: float = 1, taper: float = 0) -> Self:
        return self.fill(ribbon(path, width, taper), colour, opacity)

    def cut(self, outline: Points) -> Self:
        self._knife.polygon(self._pixels(outline), 0)
        return self

    def speckle(self, rng: Random, count: int, radius: float, colour: Colour, opacity: float = 0.8) -> Self:
        """Dots over the shape's bounding box, of which those inside it show."""
        width, height = self._image.size
        for _ in range(count):
            x, y = rng.random() * width, rng.random() * height
            rx, ry = (radius * self._zoom * self._scale * rng.uniform(0.5, 1.2) for _ in "xy")
            self._brush.ellipse((x - rx, y - ry, x + rx, y + ry), (*colour, round(255 * opacity)))
        return self

    def lit(
        self,
        plump: float = 4,
        gloss: float = 0.35,
        rough: float = 0,
        grain: int = 5,
        edge: Colour | None = None,
        toast: Colour | None = None,
        opacity: float = 1,
    ) -> Sprite:
        """Round the rim over `plump` pixels and add `rough` bumps, `grain` pixels apart.

        `edge` is a colour that fades in from the rim, and `toast` one that lies in patches.
        """
        image, mask = self._image.reduce(self._zoom), self._mask.reduce(self._zoom)
        plump *= self._scale
        seed = sum(self._colour) + image.width + 3 * image.height
        rim = np.minimum(2 - 2 * soften(mask, plump), 1.1)
        if toast:
            patches = noise(image.size, 20, seed) * 0.26 + noise(image.size, 7, seed) * 0.13
            image.paste(toast, mask=to_mask(patches + 0.16))
        if edge:
            image.paste(edge, mask=to_mask(rim))
        height = rim * (rim + 0.5) * (-0.85 * plump)
        if rough:
            height += noise(image.size, grain, seed) * (rough * grain * 0.3)
        relight(image, height, self._colour, gloss)
        if opacity < 1:
            mask = mask.point([round(level * opacity) for level in range(256)])
        return Sprite(image, mask, self._corner, cast_shadow(mask, self._lift), self._lift)
