"""Pizzas, flatbreads and casseroles, seen from above."""

import numpy as np

from engine.illustration import geometry as g
from engine.illustration.colour import (
    CHAR,
    CHEESE,
    CREAM,
    CRUST,
    DOUGH,
    GOLD,
    PASTRY,
    TOMATO,
    deeper,
    mix,
    paler,
)
from engine.illustration.dishes.parts import (
    dipping_sauce,
    drizzle,
    grill,
    in_eighths,
    sprinkle,
)
from engine.illustration.foods import food, stained
from engine.illustration.scene import PLANTS, PROTEINS, Scene
from engine.illustration.shape import Shape
from engine.illustration.vessels import BAKING_DISH, BOARD, PLATE


def pizza(scene: Scene) -> None:
    scene.serve(PLATE, colour=(196, 148, 98))
    rng = scene.rng
    base = Shape(PASTRY, g.blob(rng, 170, wobble=0.012), lift=5).speckle(rng, 70, 4, CHAR, 0.3)
    scene.put(base.lit(9, 0.15, 0.2, 16, toast=CRUST))
    sauce = stained(TOMATO, scene.having("sauce"), 6)
    top = Shape(sauce, g.blob(rng, 144, wobble=0.02), lift=0)
    melt = (253, 228, 150)
    if scene.called("margherita|marinara"):
        for place in g.spread(rng, 11, 118):
            top.fill(g.blob(rng, 25, wobble=0.1) + place, CREAM)
    else:
        top.fill(g.blob(rng, 132, wobble=0.04), melt).speckle(rng, 40, 8, sauce, 0.55).speckle(
            rng, 50, 7, melt
        )
    top.speckle(rng, 90, 3.4, CRUST, 0.4)
    scene.put(in_eighths(top, rng.uniform(0, 45)).lit(2, 0.4, 0.2, 10))
    bits = [f for f in scene.having(*PROTEINS, *PLANTS, "fruit") if f.shape != "slice"]
    scene.scatter(bits[:4], 17, 114, size=1.2)
    scene.garnish(120)


def flatbread(scene: Scene) -> None:
    scene.serve(BOARD)
    for place, turn in ((-56 - 30j, scene.rng.uniform(-40, -10)), (44 + 24j, scene.rng.uniform(-20, 10))):
        bread = Shape(DOUGH, g.blob(scene.rng, 140, 102, 0.04), turn=turn, lift=5)
        bread.speckle(scene.rng, 36, 8, CRUST, 0.35).speckle(scene.rng, 50, 3.6, deeper(CRUST, 0.6), 0.6)
        scene.put(bread.lit(7, 0.3, 0.3, 20, toast=GOLD), place)
    scene.scatter(scene.chunks[:3] if len(scene.chunks) > 1 else [], 12, 100, 66, 44 + 24j)
    scene.garnish(105, 70, 44 + 24j)
    if scene.having("sauce", "dairy"):
        dipping_sauce(scene, 156 - 96j)


def quesadilla(scene: Scene) -> None:
    scene.serve(PLATE)
    for turn in range(20, 360, 72):
        wedge = np.append(g.arc(146, 146, -31, 31), 0) + 14
        filling = Shape(CHEESE, wedge * 1.04 - 6, turn=turn + 3)
        sprinkle(scene, filling, scene.chunks, 70, 6)
        scene.put(filling.lit(3))
        top = Shape(DOUGH, wedge, turn=turn, lift=3).speckle(scene.rng, 30, 4.5, CRUST, 0.5)
        scene.put(grill(top, 140, CRUST, 0.4).lit(4, 0.1, 0.15, 10, toast=GOLD))
    scene.garnish(110)
    dipping_sauce(scene, 0)


def _bake(scene: Scene) -> Shape:
    scene.serve(BAKING_DISH)
    return Shape(scene.sauce(GOLD), g.box(188, 128, 30), lift=0)


def casserole(scene: Scene) -> None:
    rng, top = scene.rng, _bake(scene)
    melt = mix(scene.lead("cheese", "cheese").colour, CHEESE, 0.6)
    for place in g.spread(rng, 70, 186, 124):
        top.fill(g.blob(rng, 19, 16, 0.12) * rng.uniform(0.8, 1.7) + place, melt, 0.85)
    if mashed := scene.called("pie"):
        top.fill(g.box(176, 116, 26), paler(melt))
        for y in range(-104, 110, 13):
            top.line(g.wave(172, 4, 5) + y * 1j, 4.5, CRUST, 0.5, 0.2)
    top.speckle(rng, 60, 6, CRUST, 0.3).speckle(rng, 110, 2.6, deeper(CRUST), 0.45)
    scene.put(top.lit(6, 0.5, 0.3, 10, edge=deeper(CRUST, 0.2), toast=(214, 126, 36)))
    if not mashed:
        showing = scene.having("pasta") + scene.chunks[:3]
        grid = [
            complex(x + rng.uniform(-12, 12), y + rng.uniform(-12, 12))
            for x in range(-150, 151, 50)
            for y in range(-90, 91, 60)
        ]
        rng.shuffle(grid)
        scene.arrange(showing, grid, 1.25)
        scene.scatter(scene.having("cheese")[:1], 16, 160, 105, size=1.2)
    scene.garnish(160, 105)


def enchiladas(scene: Scene) -> None:
    scene.put(_bake(scene).lit(4, 0.5, 0.3, 10, edge=CRUST))
    roll = Shape(DOUGH, g.box(28, 112, 20)).fill(g.blob(scene.rng, 60, 72, 0.1), scene.sauce(GOLD), 0.9)
    scene.put(roll.lit(10, 0.4, 0.2, toast=GOLD), *range(-145, 150, 58))
    scene.scatter([food("cheese")], 44, 160, 52, size=1.3)
    drizzle(scene, CREAM, 130, 30)
    scene.garnish(150, 70)
