"""Drawings of single pieces of food, about 36 pixels across."""

from collections.abc import Callable
from random import Random

import numpy as np

from engine.illustration import geometry as g
from engine.illustration.colour import CREAM, GREEN, WHITE, deeper, mix, paler
from engine.illustration.foods import Food
from engine.illustration.light import Sprite
from engine.illustration.shape import Shape

Start = Callable[..., Shape]  # Shape, with the piece's turn and scale filled in


def chunk(start: Start, food: Food, rng: Random) -> Sprite:
    corners = [
        complex(x * rng.uniform(14, 24), y * rng.uniform(11, 19))
        for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1))
    ]
    outline = g.smooth(corners, 0.2)
    shape = start(mix(food.colour, food.accent, 0.65), outline).fill(outline * 0.8 - 2 - 2j, food.colour)
    for x in (-9, -2, 5):
        shape.line(g.wave(9, 1, 1) * g.polar(1, 75) + x - 2j, 2.2, food.accent, 0.28, taper=1)
    return shape.speckle(rng, 24, 0.8, food.accent).lit(
        3.2, 0.45, 0.2, toast=mix(food.colour, food.accent, 0.7)
    )


def carving(start: Start, food: Food, rng: Random) -> Sprite:
    outline = g.blob(rng, 23, 16, 0.04)
    shape = start(food.accent, outline).fill(outline * 0.88, paler(food.colour, 0.2))
    shape.fill(outline * 0.62, mix(food.colour, (250, 190, 160), 0.55), 0.8)
    for x in (-9, 0, 9):
        shape.line(g.wave(10, 1, 1) * g.polar(1, 70) + x, 1.2, CREAM, 0.45, taper=1)
    return shape.lit(1.4, 0.3, 0.12)


def sprout(start: Start, food: Food, rng: Random) -> Sprite:
    shape = start(food.colour, g.oval(17, 14.5))
    for size, share in ((0.82, 0.5), (0.58, 0.8), (0.34, 1)):
        layer = g.oval(17, 14.5) * size + 8 * (1 - size)
        shape.fill(layer * 1.08, food.colour).fill(layer, mix(food.colour, food.accent, share))
    return shape.lit(3, 0.4, toast=(190, 160, 60))


def cube(start: Start, food: Food, rng: Random) -> Sprite:
    shape = start(mix(food.colour, food.accent, 0.7), g.box(16, 14, 4))
    return shape.fill(g.box(13, 11, 3) - 2 - 2j, food.colour).lit(2, 0.4, 0.12)


def rasher(start: Start, food: Food, rng: Random) -> Sprite:
    shape = start(food.colour, g.box(15, 10, 2.5))
    for y in (-3j, 5j):
        shape.line(g.wave(16, 0.8, 1, rng.uniform(0, 6)) + y, 2.6, food.accent, 0.85)
    return shape.lit(2, 0.5, 0.25, edge=deeper(food.colour, 0.2))


def disc(start: Start, food: Food, rng: Random) -> Sprite:
    shape = start(food.accent, g.oval(17, 15.5)).fill(g.oval(14.6, 13) - 0.6j, food.colour)
    shape.fill(g.oval(8, 7), paler(food.colour, 0.25))
    for place in g.around(6, 5.5):
        shape.fill(g.oval(1.2) + place, food.accent, 0.35)
    return shape.lit(1.6)


def salami(start: Start, food: Food, rng: Random) -> Sprite:
    shape = start(food.colour, g.blob(rng, 18, 17, 0.015))
    return shape.speckle(rng, 60, 1.3, paler(food.colour, 0.5)).lit(2, 0.5, 0.2, edge=food.accent)


def ball(start: Start, food: Food, rng: Random) -> Sprite:
    return start(food.colour, g.blob(rng, 21, 20, 0.025)).lit(8, 0.45, 0.45, 3, toast=food.accent)


def tomato(start: Start, food: Food, rng: Random) -> Sprite:
    shape = start(food.colour, g.oval(17, 15.5)).fill(g.oval(14, 12.5), food.accent, 0.8)
    for heading in g.around(3, 1):
        shape.fill((g.oval(4, 6.5) + 7.5) * heading, deeper(food.colour, 0.15))
        for y in (-3j, 0, 3j):
            shape.fill((g.oval(1.6, 0.9) + 7 + y) * heading, (250, 214, 110))
    return shape.lit(2.5, 0.7)


def arc(start: Start, food: Food, rng: Random) -> Sprite:
    path = g.arc(26, 15, 215, rng.uniform(315, 335)) + 11j
    shape = start(food.colour, g.ribbon(path, 10))
    return shape.line(path + 3.5j, 3.4, food.accent).lit(1.6, 0.7)


def ring(start: Start, food: Food, rng: Random, radius: float = 17) -> Sprite:
    shape = start(food.colour, g.oval(radius, radius * 0.86))
    return shape.cut(g.oval(radius * 0.48, radius * 0.4)).lit(2, 0.6, edge=food.accent)


def rings(start: Start, food: Food, rng: Random) -> Sprite:
    places = g.spread(rng, 3, 17)
    shape = start(food.colour, *(g.oval(6, 5) + place for place in places), lift=1.5)
    for place in places:
        shape.fill(g.oval(3.7, 2.9) + place, food.accent).cut(g.oval(1.8, 1.3) + place)
    return shape.lit(1)


def mushroom(start: Start, food: Food, rng: Random) -> Sprite:
    cap = g.smooth([-22 + 6j, -17 - 12j, -18j, 17 - 12j, 22 + 6j, 2j])
    stem = g.box(6, 11, 3) + 7j
    shape = start(food.accent, cap, stem).fill(cap * 0.86, food.colour)
    for side in (-10, 10):
        shape.fill(g.oval(6, 4) + side + 1j, deeper(food.accent))
    return shape.fill(stem, food.colour).lit(2)


def floret(start: Start, food: Food, rng: Random) -> Sprite:
    buds = [g.frill(10, 10, 8, 0.15) + p for p in (-13 - 2j, 13 - 2j, -6 - 11j, 6 - 11j, -2j)]
    shape = start(food.accent, g.box(5, 13, 3) + 9j, *buds)
    for bud in buds:
        shape.fill(bud + 1.2j, deeper(food.colour)).fill(bud, food.colour)
    return shape.speckle(rng, 120, 1, food.accent, 0.45).lit(3.5, 0.1, 0.5, 3)


def leaf(start: Start, food: Food, rng: Random, size: float = 1, ruffled: bool = False) -> Sprite:
    outline = g.frill(30, 22, 11, 0.16) if ruffled else g.lens(29, 16)
    shape = start(mix(food.colour, food.accent, rng.uniform(0, 0.35)), outline * size)
    shape.fill(g.box(32, 14, 1) * size + 14j * size, deeper(food.colour), 0.25)
    shape.line(g.wave(27, 1, 1) * size, (4 if ruffled else 2) * size, food.accent, 0.9, taper=0.6)
    for x in (-17, -7, 3):
        for side in (11j, -11j):
            shape.line(np.array([x, x + 11 + side]) * size, size, food.accent, 0.55)
    return shape.lit(3 * size, 0.3, 0.3, 10)


def sprig(start: Start, food: Food, rng: Random) -> Sprite:
    needles = [
        (g.lens(7, 2) + 7) * g.polar(1, side * rng.uniform(28, 48)) + x
        for x in range(-20, 22, 7)
        for side in (1, -1)
    ]
    shape = start(food.colour, g.ribbon([-28, 26], 1.8), *needles, lift=1.5)
    return shape.speckle(rng, 30, 4, food.accent).lit(1, 0.1)


def shrimp(start: Start, food: Food, rng: Random) -> Sprite:
    spine = g.arc(16, 15, 130, 390)[::3]
    joints = [g.oval(10 - 0.55 * step) + place for step, place in enumerate(spine)]
    tail = [(g.lens(8, 4) + 7) * g.polar(1, turn) + spine[-1] for turn in (100, 145)]
    shape = start(deeper(food.colour), *joints, *tail)
    for joint in joints[::-1]:
        shape.fill(joint * 1.03, food.accent).fill(joint * g.polar(1.03, -7), food.colour)
    return shape.line(spine * 0.62, 6, food.accent, 0.75).lit(3, 0.6)


def shell(start: Start, food: Food, rng: Random) -> Sprite:
    outline = g.smooth([-34, -8 - 18j, 26 - 17j, 30 + 10j, 2 + 17j])
    shape = start(food.colour, outline).fill(outline * 0.8, paler(food.colour, 0.5))
    shape.fill(g.blob(rng, 15, 8.5) + 4, food.accent)
    return shape.line(g.wave(11, 2, 1) + 4, 2, deeper(food.accent), taper=1).lit(2.5, 0.7)


def egg(start: Start, food: Food, rng: Random) -> Sprite:
    shape = start(food.colour, g.oval(23, 17.5)).fill(g.oval(11, 10.5) + 3, food.accent)
    return shape.fill(g.oval(7) + 3.5, deeper(food.accent, 0.25), 0.4).lit(2.2)


def wedge(start: Start, food: Food, rng: Random) -> Sprite:
    shape = start(food.accent, g.arc(25, 22, 0, 180) - 9j)
    shape.fill(g.arc(22.5, 19.5, 0, 180) - 9j, CREAM)
    for turn in range(4, 180, 44):
        shape.fill(np.append(g.arc(20, 16.5, turn, turn + 39), g.polar(2, turn)) - 8j, food.colour)
    return shape.lit(1.5, 0.5, 0.15, 3)


def crescent(start: Start, food: Food, rng: Random) -> Sprite:
    path = g.arc(26, 15, 195, 345) + 10j
    shape = start(food.colour, g.ribbon(path, 16, 0.6))
    shape.line(path - 4j, 9, food.accent, 0.25, 0.4)
    return shape.line(path - 7j, 4.5, food.accent).lit(2, 0.45)


def strawberry(start: Start, food: Food, rng: Random) -> Sprite:
    shape = start(food.colour, g.smooth([-19 - 15j, 19 - 15j, 16 + 6j, 24j, -16 + 6j]))
    for place in g.spread(rng, 20, 14, 16):
        shape.fill(g.oval(0.7, 1.2) + place, food.accent)
    for turn in (10, 50, 90, 130, 170):
        shape.fill((g.lens(6, 2.6) + 5) * g.polar(1, turn) - 16j, GREEN)
    return shape.lit(5, 0.7)


def berry(start: Start, food: Food, rng: Random) -> Sprite:
    shape = start(deeper(food.colour), g.frill(13, 12, 10, 0.14))
    for place in [*g.around(10, 9.5), *g.around(5, 4)]:
        shape.fill(g.oval(2.8) + place, food.colour).fill(g.oval(1.1) + place - 0.7j, food.accent)
    return shape.lit(4, 0.4)


def round(start: Start, food: Food, rng: Random) -> Sprite:
    shape = start(food.colour, g.oval(11))
    return shape.fill(g.frill(3, 3, 5, 0.5) + 3, food.accent).lit(4.5, 0.7)


def nut(start: Start, food: Food, rng: Random) -> Sprite:
    shape = start(food.colour, g.frill(15, 10, 8, 0.16))
    for y in (-3.2j, 3.2j):
        shape.line(g.wave(12, 0.8, 3) + y, 2, food.accent, taper=0.5)
    return shape.lit(2.5, 0.4, 0.3, 3)


def pod(start: Start, food: Food, rng: Random) -> Sprite:
    path = g.wave(30, 2.5, 0.7, rng.uniform(0, 6))
    shape = start(food.colour, g.ribbon(path, 11, 0.25))
    return shape.line(path, 1.4, food.accent, 0.7).lit(2.8, 0.6)


def tube(start: Start, food: Food, rng: Random) -> Sprite:
    shape = start(food.colour, g.smooth([-27 + 9j, -17 - 9j, 27 - 9j, 17 + 9j], 0.07))
    for y in (-5, -1.5, 2, 5.5):
        shape.line([-26 + y * 1j, 26 + y * 1j], 1.1, food.accent, 0.6)
    return shape.fill(g.oval(2.6, 7) * g.polar(1, 28) + 18, deeper(food.accent)).lit(3.5, 0.4)


def elbow(start: Start, food: Food, rng: Random) -> Sprite:
    return start(food.colour, g.ribbon(g.arc(14, 14, 190, 350) + 8j, 13)).lit(3.2, 0.6)


def parcel(start: Start, food: Food, rng: Random) -> Sprite:
    shape = start(food.colour, g.box(21, 21, 3), g.frill(25, 25, 20, 0.1))
    shape.fill(g.oval(15), food.accent, 0.7).fill(g.oval(13.5) - 1j, paler(food.colour, 0.2))
    return shape.lit(2.5, 0.4, 0.15, 10)


def dollop(start: Start, food: Food, rng: Random) -> Sprite:
    shape = start(food.colour, g.blob(rng, 18, 16), lift=2)
    return shape.line(g.spiral(13, 1.7), 2.5, food.accent, 0.8, 1).fill(g.oval(2), WHITE).lit(4)


def lump(start: Start, food: Food, rng: Random) -> Sprite:
    return start(food.colour, g.blob(rng, 19, 15, 0.04)).lit(4.5, 0.4, edge=food.accent, toast=food.accent)
