"""Heaps of rice and noodles: drawn once in grey, then dyed to suit each dish."""

from functools import cache
from random import Random

import numpy as np
from PIL import Image, ImageDraw

from engine.illustration import geometry as g
from engine.illustration.colour import CRUST, Colour, deeper, mix, paler
from engine.illustration.light import Sprite, cast_shadow, shading, soften, to_mask

Heap = tuple[Image.Image, Image.Image, Image.Image | None]  # tones, mask and shadow

_MARGIN = 30
_LIFT = 5
_OWN_TONE = 200


def dye(tones: Image.Image, colour: Colour, warmth: float = 0) -> Image.Image:
    """Map greys to shades of `colour`, with white staying a highlight and `warmth` browning shadows."""
    shadow = mix(deeper(colour, 0.42), CRUST, warmth)
    stops = [deeper(shadow, 0.9), shadow, colour, paler(colour, 0.85)]
    levels = [0, 120, _OWN_TONE, 255]
    ramps = [np.interp(range(256), levels, channel) for channel in zip(*stops, strict=True)]
    dyed = tones.copy()
    dyed.putpalette(np.array(ramps, dtype=np.uint8).T.tobytes())
    return dyed.convert("RGB")


def _heap(radius: int, strokes: list[tuple[g.Outline, int]]) -> Heap:
    side = 4 * (radius + _MARGIN)
    layer = Image.new("L", (side, side))
    draw = ImageDraw.Draw(layer)
    for outline, tone in strokes:
        draw.polygon((outline * 2 + side * (0.5 + 0.5j)).view(np.float64).tolist(), tone)
    covered = layer.point([0] + [255] * 255)
    layer.paste(130, mask=covered.point([255] + [0] * 255))
    mask = covered.reduce(2)
    shade, shine = shading(soften(mask, radius / 4) * (radius * 0.55), 0)
    tones = np.asarray(layer.reduce(2), dtype=np.float32) / 255 + (shine - shade) * 0.16
    return to_mask(tones), mask, cast_shadow(mask, _LIFT)


@cache
def _grains(radius: int) -> Heap:
    rng = Random(radius)
    strokes = [(g.oval(radius - 3), 165)]
    grain = g.oval(6.5, 2.7)[::2]
    for place in g.spread(rng, radius * radius // 14, radius):
        outline = grain * g.polar(1, rng.uniform(0, 180)) + place
        strokes += [(outline + 0.7 + 1.1j, 150), (outline, rng.randint(192, 226))]
    return _heap(radius, strokes)


@cache
def _strands(radius: int, width: int, tangle: int) -> Heap:
    rng = Random(tangle)
    strokes = [(g.oval(radius * 0.8), 110)]
    places = sorted(g.spread(rng, 54, radius * 0.68), key=abs, reverse=True)
    for depth, place in enumerate(places):
        reach = min(radius - abs(place), radius * rng.uniform(0.28, 0.5))
        heading = g.polar(1, np.degrees(np.angle(place)) + rng.uniform(-1, 1) * (30 + depth * 3))
        for strand in range(18 // width):
            bend = reach - strand * (width + 0.8)
            path = g.arc(bend, bend * 1.1, rng.uniform(-150, -110), 130) * heading + place
            body = g.ribbon(path, width, 0.12)
            strokes += [
                (g.ribbon(path + 0.8 + 1.3j, width + 1.6, 0.3), 108 + depth // 2),
                (body, 180 + depth // 2 + rng.randint(0, 8)),
                (g.ribbon(path - 0.6 - 0.9j, width * 0.3, 1), 212 + depth // 2),
            ]
    return _heap(radius, strokes)


def _dyed(heap: Heap, colour: Colour) -> Sprite:
    tones, mask, shadow = heap
    return Sprite(dye(tones, colour, 0.35), mask, -mask.width * (0.5 + 0.5j), shadow, _LIFT)


def rice(colour: Colour, radius: int) -> Sprite:
    return _dyed(_grains(radius), colour)


def noodles(rng: Random, colour: Colour, radius: int, flat: bool = False) -> Sprite:
    return _dyed(_strands(radius, 12 if flat else 6, rng.randrange(2)), colour)
