"""Light from the upper left: what turns flat shapes into rounded ones that cast shadows."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter

from engine.illustration.colour import Colour, deeper, paler

Field = NDArray[np.floating]

_NOISE_SIDE = 640
_SHADOW: Colour = (48, 24, 14)


def to_mask(field: Field) -> Image.Image:
    """Values from 0 to 1 as a greyscale image."""
    return Image.fromarray((np.clip(field, 0, 1) * 255).astype(np.uint8))


def soften(mask: Image.Image, radius: float) -> Field:
    """A blur with values from 0 to 1, made small and enlarged in floats: quick, and unbanded."""
    factor = max(1, int(radius / 1.5))
    small = mask.reduce(factor).filter(ImageFilter.GaussianBlur(radius / factor)).convert("F")
    area = (0, 0, mask.width / factor, mask.height / factor)
    return np.asarray(small.resize(mask.size, Image.Resampling.BICUBIC, area)) / np.float32(255)


@cache
def _noise_sheet(grain: int) -> Field:
    cells = np.random.RandomState(grain).randn(_NOISE_SIDE // grain, _NOISE_SIDE // grain)
    sheet = Image.fromarray(cells.astype(np.float32))
    return np.asarray(sheet.resize((_NOISE_SIDE, _NOISE_SIDE), Image.Resampling.BICUBIC))


def noise(size: tuple[int, int], grain: int, seed: int = 0) -> Field:
    """Smooth noise of about unit spread, with bumps `grain` pixels apart."""
    width, height = size
    left, top = seed * 37 % (_NOISE_SIDE - width), seed * 101 % (_NOISE_SIDE - height)
    return _noise_sheet(grain)[top : top + height, left : left + width]


def shading(height: Field, gloss: float) -> tuple[Field, Field]:
    """How much shade and how much highlight falls on each point of a relief."""
    across, down = np.zeros_like(height), np.zeros_like(height)
    across[:, 1:-1] = (height[:, 2:] - height[:, :-2]) * 0.5
    down[1:-1] = (height[2:] - height[:-2]) * 0.5
    lit = (0.4 * across + 0.5 * down + 0.75) / np.sqrt(1 + across * across + down * down) - 0.75
    glint = np.maximum(1 - 7 * ((across - 0.42) ** 2 + (down - 0.52) ** 2), 0)
    return -0.85 * lit, 0.8 * lit + gloss * glint * glint


def relight(image: Image.Image, height: Field, colour: Colour, gloss: float) -> None:
    """Shade `image` in place, in tones of its main `colour`."""
    shade, shine = shading(height, gloss)
    red, green, blue = deeper(colour, 0.9)
    image.paste((red, int(green * 0.86), int(blue * 0.62)), mask=to_mask(shade))
    image.paste(paler(colour, 0.9), mask=to_mask(shine))


@dataclass(frozen=True)
class Sprite:
    """A lit thing with its shadow. `corner` is its top left, measured from its own origin."""

    image: Image.Image
    mask: Image.Image
    corner: complex
    shadow: Image.Image | None = None
    lift: float = 0

    def stamp(self, canvas: Image.Image, at: complex) -> None:
        corner = at + self.corner
        left, top = round(corner.real), round(corner.imag)
        if self.shadow:
            fall = (left + round(self.lift * 0.6), top + round(self.lift * 0.9))
            canvas.paste(_SHADOW, fall, self.shadow)
        canvas.paste(self.image, (left, top), self.mask)


def cast_shadow(mask: Image.Image, lift: float) -> Image.Image | None:
    return to_mask(soften(mask, lift * 0.8) * 0.42) if lift else None


@cache
def _veil_mask(radius: int, opacity: float) -> Image.Image:
    axis = np.arange(-radius, radius, dtype=np.float32)
    fade = np.clip((radius - np.hypot(axis, axis[:, None])) / 16, 0, 1)
    return to_mask(fade * opacity * (1 + 0.3 * noise((2 * radius, 2 * radius), 20)))


def veil(colour: Colour, radius: int, opacity: float) -> Sprite:
    """An uneven, see-through disc that fades at its edge."""
    mask = _veil_mask(radius, opacity)
    return Sprite(Image.new("RGB", mask.size, colour), mask, -radius * (1 + 1j))
