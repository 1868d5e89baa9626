"""Burgers, sandwiches, wraps and tacos."""

import numpy as np

from engine.illustration import geometry as g
from engine.illustration.colour import (
    CHAR,
    CREAM,
    CRUST,
    DOUGH,
    GOLD,
    Colour,
    deeper,
    mix,
)
from engine.illustration.dishes.parts import (
    dipping_sauce,
    greens,
    grill,
    roasted,
    sprinkle,
)
from engine.illustration.foods import Food, coated, food
from engine.illustration.scene import PLANTS, PROTEINS, Scene
from engine.illustration.shape import Shape
from engine.illustration.vessels import BOARD, PLATTER, SAUCER

_BUN: Colour = (228, 154, 62)


def _fillings(scene: Scene) -> list[Food]:
    return scene.having(*PROTEINS, *PLANTS, "cheese", "egg")[:5] or [food("cheddar")]


def _layer(scene: Scene, item: Food, half: float, level: float) -> float:
    """Stack one filling, seen from the side, at `level`; returns the level of its top."""
    at = level * 1j
    if item.group in (*PROTEINS, "pulse"):
        thick = 9 if item.shape == "rasher" else 22
        colour = item.colour
        patty = Shape(colour, g.drum(half, half, thick * 1.3, 0.2)).fill(
            g.oval(half, half * 0.2), item.accent, 0.3
        )
        scene.put(patty.lit(7, 0.4, 0.5, toast=item.accent), at - thick * 1.3j)
        return level - thick * 1.3
    if item.group == "cheese":
        corners = [
            -half - 6,
            -half * 0.8 + 32j,
            -half * 0.45 + 20j,
            12 + 50j,
            half * 0.5 + 20j,
            half * 0.85 + 30j,
            half + 6,
            -20j,
        ]
        scene.put(
            Shape(mix(item.colour, (252, 190, 56), 0.5), g.smooth(corners, 0.12), lift=2).lit(3, 0.5), at - 4j
        )
        return level - 12
    if item.group == "leaf" or item.shape == "shreds":
        leaf = Shape(item.colour, g.frill(half + 12, half * 0.24, 13, 0.16), lift=3)
        scene.put(leaf.lit(4, 0.3, 0.6, 10, toast=item.accent), at - 10j)
        return level - 15
    slices = Shape(
        item.accent if item.shape == "arc" else item.colour, g.drum(half * 0.52, half * 0.52, 11, 0.3), lift=3
    ).lit(4, 0.6, edge=item.colour if item.shape == "arc" else item.accent)
    scene.put(slices, at - half * 0.46 - 8j, at + half * 0.46 - 6j)
    return level - 13


def _stack(scene: Scene, fillings: list[Food], half: float, level: float) -> float:
    order = ("meat", "fish", "shellfish", "pulse", "cheese")
    for item in sorted(fillings, key=lambda f: order.index(f.group) if f.group in order else len(order)):
        level = _layer(scene, item, half, level)
    return level


def burger(scene: Scene) -> None:
    scene.serve(SAUCER)
    heel = Shape(_BUN, g.smooth(g.drum(124, 116, 34, 0.22)[::3]), lift=6)
    scene.put(heel.lit(10, 0.2, edge=CRUST), 66j)
    patty = scene.lead("beef", *PROTEINS, "pulse")
    extras = [item for item in _fillings(scene) if item.group not in ("pulse", "egg") and item != patty][:3]
    if not any(item.group == "leaf" or item.shape == "shreds" for item in extras):
        extras.append(food("lettuce"))
    level = _stack(scene, [patty, *extras], 128, 70)
    dome = np.concatenate([g.arc(126, 98, 180, 360), g.arc(126, 24, 0, 180)])
    crown = Shape(_BUN, dome, lift=4).line(g.arc(126, 24, 0, 180), 16, DOUGH, 0.6, 0.4)
    for place in g.spread(scene.rng, 34, 96, 38):
        crown.fill(g.oval(4.2, 2.1) * g.polar(1, scene.rng.uniform(-50, 50)) + place - 46j, CREAM)
    scene.put(crown.lit(20, 0.45), (level - 10) * 1j)


def sandwich(scene: Scene) -> None:
    scene.serve(SAUCER)
    face = g.smooth([-150 - 4j, -24 - 54j, 150 - 10j, 30 + 48j], 0.08)
    bread = Shape(mix(GOLD, CRUST, 0.6), *(face + drop * 1j for drop in range(0, 21, 4)), lift=4)
    bread.fill(face, GOLD).fill(face * 0.93, DOUGH)
    for x in range(-80, 90, 32):
        bread.line(g.wave(48, 0.5, 1) * g.polar(1, -28) + x + x * 0.12j, 7, CRUST, 0.55, 0.6)
    toast = bread.lit(3, 0.1, 0.25, 4, toast=GOLD)
    fillings = _fillings(scene)
    level = 76.0
    for tier in (fillings[:3], fillings[3:] or fillings[:2]):
        scene.put(toast, level * 1j)
        level = _stack(scene, tier, 132, level + 8) - 32
    scene.put(toast, level * 1j)


def sub(scene: Scene) -> None:
    scene.serve(BOARD)
    loaf = Shape(GOLD, g.box(182, 46, 44), turn=-12, lift=7)
    scene.put(loaf.lit(12, edge=CRUST), 34j)
    fillings = coated(_fillings(scene), roasted(scene, GOLD))
    row = g.wave(152, 7, 4) * g.polar(1, -12)
    scene.arrange([scene.lead("lettuce", "leaf")], row[::5] + 30j, 1.2)
    scene.arrange(fillings, row[::3] + 18j, 1.4)
    scene.garnish(130, 20, 26j)
    for x in range(-120, 130, 60):
        loaf.fill(g.lens(36, 9) * g.polar(1, -35) + x, CREAM, 0.8)
    scene.put(loaf.lit(16, 0.3, 0.1, edge=CRUST), -42j - 8)


def toast(scene: Scene) -> None:
    scene.serve(BOARD)
    bits = scene.having(*PROTEINS, *PLANTS, "fruit", "egg")[:3]
    for place in (-128 + 8j, -6j, 128 + 8j):
        piece = Shape(DOUGH, g.blob(scene.rng, 58, 112, 0.02), turn=10, lift=6)
        scene.put(piece.lit(5, 0.1, 0.4, edge=CRUST, toast=GOLD), place)
        scene.scatter(bits, 14, 30, 78, place, 1.1)
        scene.garnish(32, 76, place)


def wrap(scene: Scene) -> None:
    scene.serve(PLATTER)
    greens(scene, -140 + 30j)
    fillings = _fillings(scene)
    for place, turn in ((-52 + 6j, 18), (62 + 14j, 26)):
        body = Shape(DOUGH, g.box(52, 104, 40), turn=turn, lift=7).speckle(scene.rng, 40, 4, CRUST, 0.4)
        body.line(g.wave(90, 6, 0.6) * g.polar(1, 50) + 20j, 3, CRUST, 0.5)
        scene.put(grill(body, 27, CRUST, 0.3).lit(16, 0.15, 0.1, 10), place)
        mouth = place + g.polar(66, turn - 90)
        inside = Shape(deeper(fillings[0].colour), g.oval(52, 44), turn=turn, lift=2)
        sprinkle(scene, inside, scene.having("grain"), 120, 2.5)
        scene.put(inside.line(g.arc(50, 42, 0, 364), 9, CREAM).lit(2), mouth)
        scene.scatter(fillings, 13, 32, 26, mouth, 0.8)
    dipping_sauce(scene, 158 + 72j)


def taco(scene: Scene) -> None:
    scene.serve(SAUCER)
    fillings = coated(_fillings(scene), scene.sauce(GOLD))
    shell = (246, 204, 112)
    for place in (-66 + 40j, 4 + 78j, 74 + 116j):
        tilt = g.polar(1, -10)
        outline = g.smooth(g.arc(112, 124, 180, 360)[::2], 0.1) * tilt
        scene.put(Shape(deeper(shell, 0.25), outline, lift=6).lit(3), place - 12 - 18j)
        crest = g.arc(100, 122, 188, 352) * tilt + place - 5 - 7j
        scene.arrange(fillings[:1], crest[::2], 1.1)
        scene.arrange([*fillings[1:], scene.lead("cilantro", "herb")], crest[1::2] - 6j, 0.9)
        front = Shape(shell, outline * 0.94, lift=3).speckle(scene.rng, 26, 4, CRUST, 0.35)
        scene.put(front.speckle(scene.rng, 120, 1, CHAR, 0.4).lit(7, 0.1, 0.15, 10, toast=GOLD), place)
    scene.arrange([food("lime")], [-140 + 96j, -96 + 122j], 1.3)
