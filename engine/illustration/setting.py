"""The table and what lies on it beside the dish."""

from dataclasses import dataclass, replace
from functools import cache
from random import Random

import numpy as np
from PIL import Image

from engine.illustration import geometry as g
from engine.illustration.colour import WOOD, Colour, deeper, paler
from engine.illustration.light import Sprite, noise, to_mask
from engine.illustration.shape import Shape
from engine.illustration.staples import dye
from engine.illustration.vessels import wood_grain

SIZE = (480, 360)
_HORIZON = 212
IRON: Colour = (62, 62, 68)
_CHINA: Colour = (247, 244, 238)
_BRASS: Colour = (216, 180, 112)


@dataclass(frozen=True)
class TableSetting:
    table: Colour
    cloth: Colour
    glazes: tuple[Colour, ...]
    wooden: bool = False


# Muted mid-tones: they hold their edge on light and dark pages, and let the food be the colour.
SETTINGS = (
    TableSetting((156, 178, 156), (240, 233, 216), (_CHINA, _CHINA, (58, 92, 88))),
    TableSetting((132, 162, 182), (238, 232, 220), (_CHINA, _CHINA, (50, 76, 112))),
    TableSetting((206, 136, 108), (242, 228, 206), (_CHINA, _CHINA, (56, 84, 96))),
    TableSetting((226, 188, 116), (244, 236, 218), (_CHINA, (70, 112, 124), (58, 80, 116))),
    TableSetting((224, 178, 166), (246, 236, 224), (_CHINA, _CHINA, (122, 156, 146))),
    TableSetting((76, 116, 118), (222, 190, 128), (_CHINA, _CHINA, (206, 222, 214))),
    TableSetting((220, 208, 188), (126, 154, 170), (_CHINA, (72, 108, 140), (104, 140, 124))),
    TableSetting((190, 146, 104), (160, 182, 168), (_CHINA, _CHINA, (64, 100, 120)), wooden=True),
    TableSetting((92, 110, 138), (226, 214, 196), (_CHINA, _CHINA, (200, 216, 224))),
)


@cache
def tabletop(setting: TableSetting) -> Image.Image:
    x, y = (np.linspace(-1, 1, side, dtype=np.float32) for side in SIZE)
    tones = 0.785 - 0.025 * x - 0.025 * y[:, None] + noise(SIZE, 2) * 0.007
    if setting.wooden:
        tones += wood_grain(SIZE) * 0.028
        tones[44::92] -= 0.2
    else:
        tones += noise(SIZE, 40) * 0.006 + noise(SIZE, 10) * 0.004
    return dye(to_mask(tones), setting.table)


@cache
def napkin(colour: Colour, stripe: Colour, checked: bool) -> Sprite:
    cloth = Shape(colour, g.box(125, 135, 5), turn=-17 if checked else 14, lift=3)
    for offset in range(-112, 120, 32) if checked else (-108, -98, 98, 108):
        path = g.wave(140, 1, 2, offset) + offset * 1j
        cloth.line(path * 1j, 15 if checked else 4, stripe, 0.3 if checked else 0.7)
        if checked:
            cloth.line(path, 15, stripe, 0.3)
    return cloth.speckle(Random(0), 900, 0.8, deeper(colour), 0.2).lit(2, 0, 0.13, 40)


@cache
def utensil(name: str) -> Sprite:
    """A spoon, a fork or chopsticks, lying nearly upright."""
    if name == "chopsticks":
        stick = np.array([-1.8 - 150j, 1.8 - 150j, 4 + 150j, -4 + 150j])
        pair = Shape(deeper(WOOD), stick - 7, stick * g.polar(1, -2) + 7, turn=6, lift=3)
        return pair.fill(g.box(30, 36) + 120j, (132, 44, 34)).lit(1.6)
    handle = g.smooth([-3 - 70j, 3 - 70j, 4, 10 + 130j, 140j, -10 + 130j, -4], 0.12)
    if name == "spoon":
        spoon = Shape(_BRASS, handle, g.oval(22, 32) - 88j, turn=6)
        spoon.fill(g.oval(18, 28) - 88j, deeper(_BRASS, 0.25))
        return spoon.fill(g.oval(14, 23) + 3 - 85j, paler(_BRASS, 0.15)).lit(2.2, 0.8)
    tines = [g.box(2.4, 26, 2) + x - 104j for x in (-13, -4.3, 4.3, 13)]
    neck = g.smooth([-16 - 92j, 16 - 92j, 16 - 66j, -52j, -16 - 66j], 0.15)
    return Shape(_BRASS, handle, neck, *tines, turn=6).lit(2.2, 0.8)


@cache
def backdrop(setting: TableSetting) -> Image.Image:
    """The table seen from the side, against a wall with a pool of light on it."""
    x, y = (np.arange(side, dtype=np.float32) for side in SIZE)
    halo = np.clip(168 - np.hypot(x - SIZE[0] / 2, y[:, None] - 190), 0, 1)
    paint = setting.cloth if setting.wooden else setting.table
    wall = dye(to_mask(0.78 + 0.045 * halo - x / 16000 + noise(SIZE, 2) * 0.007), paint)
    table = tabletop(replace(setting, table=deeper(setting.table, 0.2)))
    wall.paste(table.crop((0, _HORIZON, *SIZE)), (0, _HORIZON))
    return wall
