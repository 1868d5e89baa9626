"""Crockery, turned from a profile as on a potter's wheel and then glazed."""

from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np
from PIL import Image

from engine.illustration.colour import Colour
from engine.illustration.light import Field, Sprite, cast_shadow, noise, shading, to_mask
from engine.illustration.staples import dye

_MARGIN = 24


@dataclass(frozen=True)
class Vessel:
    rx: int
    ry: int
    profile: tuple[tuple[int, int], ...]  # (pixels in from the rim, height)
    corner: int = 0  # above 0 for a rectangle with corners of this radius
    lift: int = 9


_DEEP = ((0, 0), (2, 3), (6, 5), (10, 3), (14, -2), (40, -24), (70, -32))
_SHALLOW = ((0, 0), (2, 2), (5, 3), (9, 2), (28, -1), (40, -7), (48, -8))
_FLAT = ((0, 0), (2, 2), (6, 4))

BOWL = Vessel(176, 176, _DEEP, lift=13)
RAMEKIN = Vessel(48, 48, ((0, 0), (2, 3), (4, 3), (7, -1), (24, -14)), lift=6)
PLATE = Vessel(192, 192, _SHALLOW)
PLATTER = Vessel(222, 160, _SHALLOW, corner=110)
BAKING_DISH = Vessel(208, 148, _DEEP, corner=46, lift=12)
BOARD = Vessel(216, 156, _FLAT, corner=28, lift=7)
# For dishes seen from the side, where a round plate looks oval.
SAUCER = Vessel(205, 80, ((0, 0), (2, 2), (4, 3), (7, 2), (13, 0), (21, -4), (26, -5)))


@cache
def _turned(vessel: Vessel) -> tuple[Image.Image, Image.Image, Image.Image | None]:
    x, y = (
        np.abs(np.arange(-reach - _MARGIN, reach + _MARGIN, dtype=np.float32) + 0.5)
        for reach in (vessel.rx, vessel.ry)
    )
    y = y[:, None]
    if vessel.corner:
        x, y = x - vessel.rx + vessel.corner, y - vessel.ry + vessel.corner
        outside = np.hypot(np.maximum(x, 0), np.maximum(y, 0))
        inset = vessel.corner - outside - np.minimum(np.maximum(x, y), 0)
    else:
        inset = (1 - np.hypot(x / vessel.rx, y / vessel.ry)) * vessel.ry
    insets, heights = np.array(vessel.profile).T
    steps = np.arange(-4, 90, 0.25)
    profile = np.interp(steps, insets, heights)
    profile = np.convolve(np.pad(profile, 6, "edge"), np.ones(13) / 13, "valid")
    height = np.interp(inset, steps, profile).astype(np.float32)
    shade, shine = shading(height, 0.5)
    mask = to_mask(inset)
    tones = 0.785 + np.maximum(shine, 0) * 0.4 - np.maximum(shade, 0) * 0.62
    tones += noise(mask.size, 2) * 0.006
    if vessel is BOARD:
        tones += wood_grain(mask.size) * 0.035
    return to_mask(tones), mask, cast_shadow(mask, vessel.lift)


def wood_grain(size: tuple[int, int]) -> Field:
    streaks = Image.fromarray(noise((size[0] // 36, size[1]), 3))
    return np.asarray(streaks.resize(size, Image.Resampling.BICUBIC))


@lru_cache(maxsize=48)
def glazed(vessel: Vessel, colour: Colour) -> Sprite:
    tones, mask, shadow = _turned(vessel)
    return Sprite(dye(tones, colour), mask, complex(*mask.size) / -2, shadow, vessel.lift)
