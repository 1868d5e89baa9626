"""Drinks and desserts served in a glass or a cup, seen from the side."""

import numpy as np

from engine.illustration import geometry as g
from engine.illustration.colour import (
    CREAM,
    CRUST,
    GOLD,
    WHITE,
    Colour,
    deeper,
    paler,
)
from engine.illustration.dishes.parts import (
    sprinkle,
    toppings,
    whip,
)
from engine.illustration.foods import food, stained
from engine.illustration.scene import TREATS, Scene
from engine.illustration.shape import Shape
from engine.illustration.vessels import SAUCER

_TILT = 0.24


def _flavour(scene: Scene, base: Colour) -> Colour:
    flavours = scene.having("fruit", "citrus", "cocoa", "spice", "nut", "vegetable", "squash", "sauce")
    # One flavour sets the colour: chocolate and strawberry together would be mud.
    return stained(
        base,
        [f for f in flavours if f.stain][: 1 if scene.having("cocoa") else 2],
        3 if scene.having("dairy") else 0.5,
    )


def _glass(scene: Scene, top: float, bottom: float, height: float, contents: Shape, at: complex) -> None:
    """A tumbler with its rim at `at`, filled with `contents` to 22 pixels below that."""
    outline = g.drum(top, bottom, height, _TILT)
    scene.put(Shape((226, 238, 238), outline, lift=8).lit(4, 0.8, edge=WHITE, opacity=0.5), at)
    contents.line(
        np.linspace(-top * 0.72 + 26j, -bottom * 0.7 + (height - 34) * 1j, 12), 10, WHITE, 0.45, 0.5
    )
    scene.put(contents.lit(12, 0.3), at + 22j)
    rim = g.ribbon(g.arc(top - 1, top * _TILT, 0, 364), 3)
    scene.put(Shape(WHITE, rim, lift=0).lit(1, opacity=0.8), at)


def drink(scene: Scene) -> None:
    scene.face_wall()
    scene.put(Shape(scene.glaze, g.drum(98, 98, 6, _TILT)).lit(3), 104j)
    colour = _flavour(scene, CREAM)
    liquid = Shape(colour, g.drum(72, 56, 188, _TILT), lift=0)
    if scene.having("dairy"):
        liquid.speckle(scene.rng, 140, 1, deeper(colour, 0.6), 0.4)
    else:
        for place in g.spread(scene.rng, 6, 40, 66):
            liquid.fill(g.box(20, 18, 6) * g.polar(1, scene.rng.uniform(0, 90)) + place + 84j, WHITE, 0.35)
        liquid.speckle(scene.rng, 50, 1.6, WHITE, 0.6)
    if scene.called("bubble|boba"):
        for place in g.spread(scene.rng, 22, 52, 24):
            liquid.fill(g.oval(7) + place + 170j, (58, 34, 26))
    liquid.fill(g.oval(72, 72 * _TILT), paler(colour, 0.35))
    _glass(scene, 79, 62, 220, liquid, -122j)
    straw = Shape(WHITE, g.box(5.5, 40, 2), turn=16, lift=2)
    for y in range(-36, 40, 16):
        straw.line([-8 + y * 1j, 8 + (y - 7) * 1j], 7, (214, 78, 66))
    scene.put(straw.lit(2), 34 - 138j)
    scene.arrange([food("mint")], [-16 - 108j, 2 - 114j], 1.2)
    fruits = scene.having("fruit", "citrus")[:2]
    scene.arrange(fruits[:1], [-72 - 120j], 1.6)
    for side in (-1, 1):
        scene.scatter(fruits or scene.having(*TREATS, "cocoa"), 4, 34, 16, side * 146 + 100j, 1.5)


def hot_drink(scene: Scene) -> None:
    scene.serve(SAUCER)
    handle = Shape(scene.glaze, g.ribbon(g.arc(52, 46, -100, 110), 18), lift=5)
    scene.put(handle.lit(5, 0.5), 106 - 4j)
    body = np.concatenate([g.arc(118, 44, 180, 360), g.arc(118, 178, 0, 66), g.arc(118, 178, 114, 180)])
    cup = Shape(scene.glaze, body, lift=8).fill(g.oval(110, 38), deeper(scene.glaze, 0.25))
    scene.put(cup.lit(14, 0.5), -62j)
    colour = _flavour(scene, (222, 176, 120))
    brew = Shape(colour, g.oval(104, 32), lift=0)
    if scene.having("dairy"):
        brew.line(g.stretch(g.spiral(78, 2.6), 1, 0.3), 6, CREAM, 0.9, 0.7)
    scene.put(brew.lit(3, edge=deeper(colour)), -57j)
    for x in (-40, 0, 40):
        steam = Shape(WHITE, g.ribbon(g.wave(34, 7, 1.2, x) * 1j, 9, 1), lift=0)
        scene.put(steam.lit(1, opacity=0.45), x - 128j)


def pudding(scene: Scene) -> None:
    scene.serve(SAUCER)
    layered = scene.called("parfait|trifle|mess|fool")
    colour = _flavour(scene, (252, 228, 160))
    body = Shape(colour, g.drum(108, 88, 118, _TILT), lift=0).speckle(scene.rng, 120, 1, deeper(colour), 0.4)
    if layered:
        for y, layer in ((28, CREAM), (54, GOLD), (96, CREAM)):
            body.line(g.arc(112, 26, 0, 180) + y * 1j, 24, layer)
    body.fill(g.oval(108, 108 * _TILT), paler(colour, 0.15))
    _glass(scene, 116, 95, 150, body, -58j)
    whip(scene, CREAM, 50, -44j)
    scene.arrange(toppings(scene), [-62 - 38j, 60 - 40j, 34 - 24j, -96j, -146 + 98j, 144 + 102j], 1.25)
    scene.place(food("mint"), 24 - 94j, 1.1)


def ice_cream(scene: Scene) -> None:
    scene.serve(SAUCER)
    colour = _flavour(scene, CREAM)
    glaze = scene.setting.glazes[-1]
    scene.put(Shape(deeper(glaze, 0.25), g.oval(140, 40), lift=0).lit(3, edge=glaze), 4j)
    wafer = Shape(GOLD, g.box(11, 66, 4), turn=26)
    for y in range(-60, 70, 16):
        wafer.line([-12 + y * 1j, 12 + (y - 10) * 1j], 4, deeper(CRUST))
    scene.put(wafer.lit(4), 84 - 88j)
    for place in (-20j, -72j, -60 - 10j, 60 - 8j):
        scoop = Shape(colour, g.blob(scene.rng, 64, 60, 0.015), g.frill(70, 28, 13, 0.2) + 30j)
        sprinkle(scene, scoop, scene.having(*TREATS), 16, 2.4)
        scene.put(scoop.lit(19, 0.15, 0.28, 8), place)
    front = np.concatenate([g.arc(140, 40, 180, 0), g.arc(140, 122, 0, 68), g.arc(140, 122, 112, 180)])
    scene.put(Shape(glaze, front, lift=4).line(g.arc(140, 40, 0, 180), 9, paler(glaze)).lit(11, 0.5), 4j)
    scene.arrange(toppings(scene), [-4 - 132j, -148 + 100j, 150 + 104j], 1.25)
    scene.place(food("mint"), -30 - 126j, 1.1)
