"""Flans, pancakes, waffles and muffins."""

import numpy as np

from engine.illustration import geometry as g
from engine.illustration.colour import (
    CREAM,
    CRUST,
    DOUGH,
    GOLD,
    Colour,
    deeper,
    mix,
    paler,
)
from engine.illustration.dishes.parts import (
    browned,
    drips,
    drizzle,
    pool,
    sprinkle,
    toppings,
    whip,
)
from engine.illustration.foods import Food, food, stained
from engine.illustration.scene import TREATS, Scene
from engine.illustration.shape import Shape
from engine.illustration.vessels import PLATE, SAUCER

_SYRUP: Colour = (196, 110, 30)


def flan(scene: Scene) -> None:
    scene.serve(SAUCER)
    sauce = stained(_SYRUP, scene.having("fruit"), 0.5)
    pool(scene, sauce, 156, 50, 84j)
    custard = (252, 220, 130) if scene.having("egg") else CREAM
    body = Shape(custard, g.drum(88, 116, 104), lift=3)
    for outline in drips(scene, 90, 0.34):
        body.fill(outline, sauce)
    scene.put(body.lit(14, 0.6), -32j)
    scene.scatter(scene.having("fruit")[:2], 4, 34, 10, -44j, 1.3)
    scene.place(food("mint"), 26 - 54j, 1.2)


def pancakes(scene: Scene) -> None:
    scene.serve(SAUCER)
    pool(scene, _SYRUP, 150, 46, 96j)
    face = scene.batter((226, 156, 62))
    for level in range(62, -50, -scene.rng.choice((18, 23, 31))):
        pancake = Shape(paler(DOUGH, 0.1), g.smooth(g.drum(134, 134, 17)[::2]), turn=scene.rng.uniform(-2, 2))
        pancake.fill(g.oval(128, 44), face)
        scene.put(pancake.lit(5, 0.2, 0.12, edge=GOLD), level * 1j + scene.rng.uniform(-7, 7))
    runs = [g.box(7, length, 7) + x + (18 + length) * 1j for x, length in ((-52, 26), (14, 44), (56, 18))]
    scene.put(Shape(_SYRUP, g.blob(scene.rng, 88, 31), *runs, lift=1).lit(4, 0.8, opacity=0.88), -30j)
    scene.place(Food("dairy", "cube", (254, 236, 160), (246, 208, 100)), -44j, 1.4)
    scene.scatter(scene.having("fruit")[:2], 7, 66, 18, -44j, 1.2)
    scene.scatter(toppings(scene), 4, 26, 10, 148 + 104j, 1.1)


def waffles(scene: Scene) -> None:
    scene.serve(PLATE, "fork")
    for place, turn in ((-44 - 30j, -14), (36 + 28j, 12)):
        square = Shape(GOLD, g.box(90, 90, 22), turn=turn, lift=7)
        for pit in (
            x + y * 1j for x in range(-60, 61, 40) for y in range(-60, 61, 40) if scene.called("waffle")
        ):
            square.fill(g.box(14, 14, 3) + pit, deeper(CRUST, 0.2)).fill(
                g.box(11, 11, 3) + pit + 3 + 3j, (218, 146, 56)
            )
        scene.put(square.lit(6, 0.3, 0.2, edge=CRUST, toast=mix(GOLD, CRUST, 0.6)), place)
    drizzle(scene, _SYRUP, 70, 44, 30 + 24j)
    scene.place(food("yogurt"), 30 + 20j, 1.7)
    scene.scatter(toppings(scene), 9, 84, at=24 + 10j, size=1.2)


def crepes(scene: Scene) -> None:
    scene.serve(PLATE, "fork")
    for turn in (-150, -95, -40):
        folded = Shape(mix(DOUGH, GOLD, 0.3), np.append(g.arc(196, 196, -19, 19), 0), turn=turn * 0.75 - 19)
        folded.line(g.arc(182, 182, -30, 30), 2.5, CRUST, 0.5).speckle(scene.rng, 90, 3, CRUST, 0.4)
        scene.put(folded.lit(5, 0.2, 0.15, 10, edge=GOLD, toast=GOLD), 76j)
    drizzle(scene, scene.batter(_SYRUP), 90, 34, -24j)
    scene.scatter(toppings(scene) if scene.sweet else scene.chunks, 9, 74, 34, 84j, 1.25)


def _cases(scene: Scene, iced: bool) -> None:
    scene.serve(SAUCER)
    crumb = scene.batter((238, 186, 98))
    paper = scene.rng.choice((CREAM, (176, 118, 76), paler(scene.setting.table, 0.45)))
    case = Shape(paper, g.drum(66, 50, 70, 0.3), lift=6)
    for x in range(-60, 61, 12):
        case.line([x, x * 0.74 + 90j], 3.5, deeper(paper, 0.6), 0.4)
    cup = case.lit(8, 0.1)
    for place in (-108 - 6j, 108 - 6j, 44j):
        scene.put(cup, place)
        dome = np.concatenate([g.arc(76, 36 if iced else 72, 180, 360), g.arc(76, 24, 0, 180)])
        top = Shape(crumb, g.smooth(dome[::4]))
        sprinkle(scene, top, scene.having(*TREATS, "seed"), 26, 6)
        scene.put(top.lit(15, 0.2, 0.45, 8, edge=mix(crumb, browned(crumb), 0.5), toast=deeper(crumb)), place)
        if iced:
            whip(scene, stained(CREAM, scene.having("fruit"), 14), 66, place - 22j)
            scene.arrange(toppings(scene)[:1], [place - 94j])


def muffins(scene: Scene) -> None:
    _cases(scene, iced=False)


def cupcakes(scene: Scene) -> None:
    _cases(scene, iced=True)
