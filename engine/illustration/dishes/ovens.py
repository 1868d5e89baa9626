"""Pizzas, casseroles, pies and tarts, seen from above."""

import numpy as np

from engine.illustration import geometry as g
from engine.illustration.colour import CHAR, CHEESE, CREAM, CRUST, DOUGH, GOLD, TOMATO, deeper, mix, paler
from engine.illustration.dishes.parts import dipping_sauce, drizzle, grill, sprinkle
from engine.illustration.foods import Food, food, stained
from engine.illustration.scene import PLANTS, PROTEINS, TREATS, Scene
from engine.illustration.shape import Shape
from engine.illustration.vessels import BAKING_DISH, BOARD, BOWL, PLATE

_PASTRY = (240, 192, 110)


def _slice(shape: Shape, start: float) -> Shape:
    for heading in g.around(4, 1, start):
        shape.line([0, heading * 200], 2, CHAR, 0.3).line([0, heading * g.polar(200, 45)], 2, CHAR, 0.3)
    return shape


def pizza(scene: Scene) -> None:
    scene.serve(PLATE, colour=(196, 148, 98))
    rng = scene.rng
    base = Shape(_PASTRY, g.blob(rng, 170, wobble=0.012), lift=5).speckle(rng, 70, 4, CHAR, 0.3)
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
    scene.put(_slice(top, rng.uniform(0, 45)).lit(2, 0.4, 0.2, 10))
    toppings = [f for f in scene.having(*PROTEINS, *PLANTS, "fruit") if f.shape != "tomato"]
    scene.scatter(toppings[:4], 17, 114, size=1.2)
    scene.garnish(120)


def flatbread(scene: Scene) -> None:
    scene.serve(BOARD)
    for place, turn in ((-48 - 30j, -24), (6 + 22j, -8)):
        bread = Shape(DOUGH, g.blob(scene.rng, 140, 102, 0.04), turn=turn, lift=5)
        bread.speckle(scene.rng, 36, 8, CRUST, 0.35).speckle(scene.rng, 50, 3.6, deeper(CRUST, 0.6), 0.6)
        scene.put(bread.lit(7, 0.3, 0.3, 20, toast=GOLD), place)
    scene.scatter(scene.chunks[:3] if len(scene.chunks) > 1 else [], 12, 100, 66, 22j)
    scene.garnish(105, 70, 22j)
    dipping_sauce(scene, 156 - 96j)


def quesadilla(scene: Scene) -> None:
    scene.serve(PLATE)
    for turn in range(70, 360, 74):
        wedge = np.append(g.arc(140, 140, -31, 31), 0) + 14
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
    melt = paler(scene.lead("cheese", "cheese", "starch").colour, 0.15)
    melt = CHEESE if sum(melt) > 700 else melt
    for place in g.spread(rng, 26, 170, 112):
        top.fill(g.blob(rng, 40, 32, 0.12) + place, melt, 0.92)
    top.speckle(rng, 90, 4.5, CRUST, 0.4)
    scene.put(top.lit(5, 0.4, 0.3, 10, edge=CRUST, toast=(220, 142, 50)))
    showing = [f for f in scene.having("pasta")] + scene.chunks[:3]
    if not scene.called("lasagna|lasagne|moussaka|pie|souffle|pastitsio"):
        scene.scatter(showing, 34, 166, 108, size=1.15)
        scene.scatter([Food("cheese", "gratings", melt, GOLD)], 30, 160, 105, size=1.3)
    scene.garnish(150, 100)


def enchiladas(scene: Scene) -> None:
    scene.put(_bake(scene).lit(4, 0.5, 0.3, 10, edge=CRUST))
    roll = Shape(DOUGH, g.box(28, 112, 20)).fill(g.blob(scene.rng, 60, 72, 0.1), scene.sauce(GOLD), 0.9)
    scene.put(roll.lit(10, 0.4, 0.2, toast=GOLD), *range(-145, 150, 58))
    scene.scatter([food("cheese")], 44, 160, 52, size=1.3)
    drizzle(scene, CREAM, 130, 30)
    scene.garnish(150, 70)


def _rim(scene: Scene) -> None:
    rim = Shape(_PASTRY, g.frill(166, 166, 26, 0.055), lift=3).cut(g.frill(140, 140, 26, 0.025))
    scene.put(rim.lit(6, 0.25, 0.15, edge=mix(GOLD, CRUST, 0.4), toast=GOLD))


def _stewed(scene: Scene) -> None:
    fruits = scene.having("fruit") or scene.chunks
    juice = deeper(mix(stained(GOLD, fruits, 0.3), GOLD, 0.15), 0.3)
    scene.put(Shape(juice, g.oval(152), lift=0).lit(3, 0.6, 0.3, 10))
    scene.scatter(fruits[:3], 44, 126, size=1.1)


def pie(scene: Scene) -> None:
    if scene.sweet and not scene.having("fruit"):
        tart(scene)
        return
    scene.serve(BOWL, "fork")
    turn = scene.rng.uniform(15, 75)
    if scene.sweet:
        _stewed(scene)
        for angle in (turn, turn + 90):
            strips = [g.box((150**2 - y**2) ** 0.5, 14, 4) + y * 1j for y in range(-108, 110, 54)]
            scene.put(
                Shape(_PASTRY, *strips, turn=angle, lift=3).lit(4, 0.3, 0.12, toast=mix(GOLD, CRUST, 0.4))
            )
    else:
        lid = Shape(_PASTRY, g.oval(150), turn=turn, lift=0)
        for heading in g.around(6, 1):
            lid.fill((g.lens(26, 6) + 58) * heading, deeper(CRUST, 0.7))
        scene.put(lid.lit(22, 0.35, 0.15, 10, toast=mix(GOLD, CRUST, 0.6)))
        scene.garnish(40)
    _rim(scene)


def crumble(scene: Scene) -> None:
    scene.serve(BOWL, "spoon")
    _stewed(scene)
    scene.scatter([Food("oat", "mince", _PASTRY, CRUST)], 70, 112, size=1.25)
    scene.put(Shape(CREAM, g.blob(scene.rng, 40, wobble=0.04), lift=6).lit(14, 0.2, 0.3, 8), 22 - 10j)


def tart(scene: Scene) -> None:
    scene.serve(PLATE, "fork")
    savoury = not scene.sweet
    fruits, nuts = scene.having("fruit"), scene.having("nut")
    custard = (252, 218, 112) if savoury else scene.batter((252, 226, 140), "citrus")
    filling = Shape(custard, g.oval(150), lift=0)
    if not fruits:
        _slice(filling, scene.rng.uniform(0, 45))
    toast = mix(GOLD, CRUST, 0.4) if savoury else None
    scene.put(filling.lit(8, 0.4, 0.2 if savoury else 0.03, 16, edge=deeper(custard), toast=toast))
    _rim(scene)
    if savoury:
        scene.scatter(scene.chunks, 20, 112)
        scene.garnish(105)
    elif fruits or (nuts and scene.called("pecan|walnut|almond|nut")):
        rings = [*g.around(19, 116), *g.around(13, 78), *g.around(7, 40), 0]
        scene.arrange(fruits[:3] or nuts[:1], rings, 1.4)
    else:
        scene.arrange([food("yogurt")], g.around(8, 110, 22), 1.05)
        scene.arrange(scene.having(*TREATS, "citrus", "cocoa")[:1], g.around(3, 22), 1.2)
