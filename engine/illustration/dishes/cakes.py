"""Cakes and other layered dishes, cut open and seen from the side."""

import numpy as np

from engine.illustration import geometry as g
from engine.illustration.colour import (
    CHAR,
    CHEESE,
    CHOCOLATE,
    CREAM,
    CRUST,
    DOUGH,
    WHITE,
    Colour,
    deeper,
    mix,
    paler,
)
from engine.illustration.dishes.parts import (
    browned,
    drips,
    toppings,
    whip,
)
from engine.illustration.foods import food, stained
from engine.illustration.scene import Scene
from engine.illustration.shape import Shape
from engine.illustration.vessels import SAUCER


def _round_cake(scene: Scene, sponge: Colour, icing: Colour, top: Colour, height: int, layers: int) -> None:
    """A round cake with a wedge cut out, so that its layers show."""
    scene.serve(SAUCER)
    radius, depth = 148, 52
    at = (80 - height) * 1j
    body = Shape(icing, g.drum(radius, radius, height, depth / radius), lift=6)
    body.line(g.arc(radius, depth, 0, 180) + height * 1j, 22, browned(sponge), 0 if layers > 1 else 1)
    for y in range(20, height - 10, 18):
        body.line(g.arc(radius, depth, 0, 180) + y * 1j, 3, deeper(icing), 0.2, 1)
    if top != icing:
        for outline in drips(scene, radius, depth / radius):
            body.fill(outline, top)
    body.fill(g.oval(radius - 4, depth - 2), paler(top, 0.1))
    if layers == 1 and sponge != icing:
        for place in g.spread(scene.rng, 160, radius - 24, depth - 10):
            body.fill(g.oval(1.2) + place, WHITE, 0.8)
    gap = g.arc(radius + 1, depth + 1, 42, 112)
    body.cut(np.concatenate([[0], gap[:1], gap + (height + 2) * 1j, gap[-1:]]))
    scene.put(body.lit(7, 0.3, 0.06, 10), at)
    for end, shade in ((gap[0], 0), (gap[-1], 0.3)):
        wall = np.array([0, end, end + height * 1j, height * 1j])
        face = Shape(deeper(sponge, shade), wall, lift=0).speckle(
            scene.rng, 160, 1.3, deeper(sponge, 0.7), 0.45
        )
        for layer in range(1, layers):
            face.line(wall[:2] + height * layer / layers * 1j, 10, deeper(paler(icing, 0.12), shade))
        if layers == 1:
            face.line(wall[2:], 26, browned(sponge))
        face.line(wall[:2], 14, top).line(wall[1:3], 9, icing)
        scene.put(face.lit(1, 0, 0.15, 3), at)
    crown = sorted(g.arc(118, 38, 134, 380)[::4] + at, key=lambda place: place.imag)
    if layers > 1:
        whip(scene, mix(CREAM, icing, 0.1), 19, *crown)
    scene.arrange(
        toppings(scene)[:1] if layers > 1 else toppings(scene), [place - 16j for place in crown], 1.05
    )
    scene.scatter(toppings(scene), 3, 22, 8, -150 + 110j)


def cake(scene: Scene) -> None:
    sponge = scene.batter((248, 212, 128), "vegetable")
    dark = bool(scene.having("cocoa")) and not scene.called("velvet|forest")
    icing = mix(CHOCOLATE, CRUST, 0.2) if dark else stained(CREAM, scene.having("fruit", "citrus"), 26)
    top = deeper(CHOCOLATE, 0.2) if dark else stained(icing, scene.having("fruit", "citrus", "spice"), 3)
    _round_cake(scene, sponge, icing, icing if scene.called("velvet|carrot|coconut") else top, 122, 3)


def cheesecake(scene: Scene) -> None:
    filling = mix((253, 236, 186), scene.batter(CREAM), 0.6)
    _round_cake(scene, filling, filling, stained((244, 198, 110), scene.having("fruit", "cocoa")), 88, 1)


def plain_cake(scene: Scene) -> None:
    sponge = scene.batter((250, 216, 136))
    crust = mix(sponge, browned(sponge), 0.6)
    _round_cake(scene, sponge, crust, mix(browned(sponge), crust, 0.4), 84, 1)


def _block(scene: Scene, layers: list[Colour], top: Colour, rough: float) -> None:
    """A square portion showing its `layers`, topmost first."""
    scene.serve(SAUCER)
    left, near, right, far = -136 - 50j, 14 - 6j, 138 - 58j, -10 - 96j
    depth = 126j
    body = Shape(
        layers[0], g.smooth([left, far, right, right + depth, near + depth, left + depth], 0.06), lift=7
    )
    along = np.concatenate([np.linspace(left - 6, near, 20), np.linspace(near, right + 6, 20)[1:]])
    for step, colour in enumerate(layers):
        seam = along + depth * step / len(layers) + rough * 7j * np.sin(np.arange(39) * 0.9 + step * 2)
        body.fill([*seam, right + 6 + 2 * depth, left - 6 + 2 * depth], colour)
    body.speckle(scene.rng, 260, 1.6, deeper(layers[-1], 0.8), 0.3)
    body.fill([near, right + 6, right + 6 + 2 * depth, near + 2 * depth], CHAR, 0.2)
    scene.put(body.lit(4, 0.3, rough), 0)
    lid = Shape(
        top, g.smooth([left - 5, far - 3j, right + 5, right + 9j, near + 12j, left + 9j], 0.1), lift=2
    )
    scene.put(
        lid.speckle(scene.rng, 70, 3, deeper(top, 0.6), 0.35).lit(4, 0.3, 0.25, 7, toast=deeper(top, 0.4))
    )


def lasagne(scene: Scene) -> None:
    ragu = mix(scene.sauce(CHEESE), (176, 58, 26), 0.7 if scene.having("meat") else 0.2)
    sheet = food("eggplant").accent if food("eggplant") in scene.foods else DOUGH
    _block(scene, [CREAM, ragu, DOUGH, ragu, sheet, CREAM, ragu, DOUGH], (250, 200, 96), 0.35)
    scene.arrange([scene.lead("basil", "herb")], [-14 - 58j, 18 - 52j, 2 - 68j, -150 + 100j], 1.3)


def slab(scene: Scene) -> None:
    sponge = scene.batter((246, 206, 120))
    if scene.called("tiramisu"):
        _block(scene, [CREAM, (190, 128, 70), CREAM, (190, 128, 70)], mix(CHOCOLATE, CRUST, 0.3), 0.2)
    else:
        icing = CREAM if scene.called("leches|poke") else mix(sponge, browned(sponge), 0.7)
        _block(scene, [icing, sponge, sponge, sponge, sponge], icing, 0.2)
    scene.arrange(toppings(scene), [-26 - 60j, 24 - 56j, -70j, 156 + 96j], 1.3)
