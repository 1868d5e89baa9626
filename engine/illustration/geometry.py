"""Outlines as arrays of complex points (x + yj, y downwards): adding moves, multiplying turns."""

import cmath
import math
from collections.abc import Sequence
from random import Random

import numpy as np
from numpy.typing import NDArray

Outline = NDArray[np.complex128]
Points = NDArray[np.complexfloating] | Sequence[complex]

_ANGLES = np.linspace(0, math.tau, 120, endpoint=False)
_CIRCLE = np.exp(1j * _ANGLES)


def polar(radius: float, degrees: float) -> complex:
    return cmath.rect(radius, math.radians(degrees))


def around(count: int, radius: float, start: float = 0) -> list[complex]:
    return [polar(radius, start + 360 * step / count) for step in range(count)]


def stretch(points: Points, across: float, down: float) -> Outline:
    path = np.asarray(points, dtype=np.complex128)
    return np.asarray(path.real * across + 1j * down * path.imag, dtype=np.complex128)


def oval(rx: float, ry: float | None = None) -> Outline:
    return stretch(_CIRCLE[:: 1 if rx > 30 else 5], rx, ry or rx)


def arc(rx: float, ry: float, start: float, end: float) -> Outline:
    """Part of an oval, in degrees clockwise from the right."""
    return stretch(np.exp(1j * np.radians(np.linspace(start, end, 32))), rx, ry)


def blob(rng: Random, rx: float, ry: float | None = None, wobble: float = 0.06) -> Outline:
    radius = 1 + sum(
        wobble * 2 / lobes * np.sin(lobes * _ANGLES + rng.uniform(0, math.tau)) for lobes in (2, 3, 5, 7)
    )
    return stretch((_CIRCLE * radius)[:: 1 if rx > 20 else 4], rx, ry or rx)


def frill(rx: float, ry: float, lobes: int, depth: float) -> Outline:
    angles = np.linspace(0, math.tau, lobes * 8, endpoint=False)
    radius = 1 - depth + depth * np.abs(np.sin(angles * lobes / 2))
    return stretch(np.exp(1j * angles) * radius, rx, ry)


def smooth(points: Points, cut: float = 0.25) -> Outline:
    """A polygon with its corners cut round (Chaikin); a smaller first `cut` keeps them tighter."""
    path = np.asarray(points, dtype=np.complex128)
    for share in (cut, 0.25, 0.25):
        step = (np.concatenate([path[1:], path[:1]]) - path) * share
        path = np.array([path + step, path + step * (1 / share - 1)]).T.ravel()
    return path


def box(rx: float, ry: float, corner: float = 8) -> Outline:
    centres = stretch([1 + 1j, -1 + 1j, -1 - 1j, 1 - 1j], rx - corner, ry - corner)
    quarter = _CIRCLE[:31:5] * corner
    return np.concatenate([centre + quarter * 1j**side for side, centre in enumerate(centres)])


def lens(length: float, width: float) -> Outline:
    """A leaf: pointed at both ends and lying along x."""
    x, y = _CIRCLE.real[::3], _CIRCLE.imag[::3]
    return np.asarray(length * x + 1j * width * y * np.abs(y) ** 0.8 * (1 - 0.25 * x))


def wave(length: float, height: float, cycles: float, phase: float = 0) -> Outline:
    along = np.linspace(-1, 1, int(cycles * 10) + 10)
    return np.asarray(length * along + 1j * height * np.sin(along * cycles * math.pi + phase))


def spiral(radius: float, turns: float) -> Outline:
    along = np.linspace(0.06, 1, int(turns * 28))
    return np.asarray(radius * along * np.exp(1j * math.tau * turns * along))


def ribbon(points: Points, width: float, taper: float = 0) -> Outline:
    """The outline of a stroke along `points`; a `taper` above 0 thins its ends."""
    path = np.asarray(points, dtype=np.complex128)
    heading = np.concatenate([path[1:], path[-1:]]) - np.concatenate([path[:1], path[:-1]])
    side = 0.5j * width * heading / (np.abs(heading) + 1e-9)
    if taper:
        side *= np.sin(np.linspace(0.04, math.pi - 0.04, len(path))) ** taper
    return np.concatenate([path + side, (path - side)[::-1]])


def drum(top: float, bottom: float, height: float, tilt: float = 0.36) -> Outline:
    """A cylinder seen from the side and above, the centre of its top at the origin."""
    base = arc(bottom, bottom * tilt, 0, 180) + 1j * height
    return np.concatenate([arc(top, top * tilt, 180, 360), base])


def spread(rng: Random, count: int, rx: float, ry: float | None = None) -> list[complex]:
    """Evenly but loosely spaced places in an oval, in random order."""
    start = rng.uniform(0, 360)
    places = [
        polar(math.sqrt((step + 0.5) / count), start + 137.5 * step)
        + polar(0.3 / math.sqrt(count), rng.uniform(0, 360))
        for step in range(count)
    ]
    rng.shuffle(places)
    return [complex(place.real * rx, place.imag * (ry or rx)) for place in places]
