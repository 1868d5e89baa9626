"""Joints, birds, ribs and skewers."""

import numpy as np

from engine.illustration import geometry as g
from engine.illustration.colour import (
    CHAR,
    CREAM,
    GOLD,
    WOOD,
    deeper,
    mix,
    paler,
)
from engine.illustration.dishes.parts import (
    dipping_sauce,
    greens,
    roasted,
)
from engine.illustration.foods import coated, food
from engine.illustration.light import Sprite
from engine.illustration.scene import PLANTS, PROTEINS, Scene
from engine.illustration.shape import Shape
from engine.illustration.vessels import BOARD, PLATE, PLATTER

_SKIN = (222, 146, 58)


def _carving_dish(scene: Scene) -> None:
    """A platter or a pale board: dark meat would be lost on a dark one."""
    if scene.setting.wooden or scene.rng.random() < 0.5:
        scene.serve(PLATTER, colour=scene.setting.glazes[0])
    else:
        scene.serve(BOARD, colour=paler(WOOD))


def _trimmings(scene: Scene) -> None:
    trimmings = scene.having(*PLANTS, "citrus", "fruit")[:3]
    for corner in (-142 + 84j, 140 - 84j):
        greens(scene, corner)
    if trimmings:
        scene.arrange(trimmings, g.stretch(g.around(20, 1), 168, 112)[np.r_[1:6, 11:16]], 1.35)
    scene.arrange([food("rosemary")], [-60 + 112j, 50 - 112j], 1.6)


def roast(scene: Scene) -> None:
    _carving_dish(scene)
    _trimmings(scene)
    meat = scene.lead("beef", "meat")
    crust = GOLD if scene.called("wellington") else roasted(scene, mix(meat.colour, meat.accent, 0.6))
    rare = meat.shape == "chunk" and meat.stain > 0
    inside = (214, 112, 98) if rare else mix(meat.colour, (250, 206, 160), 0.55)
    joint = Shape(crust, g.box(96, 80, 48), turn=-8, lift=8).speckle(scene.rng, 160, 1.3, CHAR)
    for x in (-44, -6, 32):
        joint.line(g.arc(12, 76, 95, 265) + x, 4, CHAR, 0.5)
    scene.put(joint.lit(16, 0.45, 0.3, toast=deeper(crust, 0.5)), -66 + 4j)
    outline = g.blob(scene.rng, 50, 78, 0.025)
    cut = Shape(crust, outline, turn=6, lift=5).fill(outline * 0.89 + 2, paler(meat.colour, 0.3))
    cut.fill(outline * 0.74 + 2, inside).speckle(scene.rng, 80, 1.3, paler(inside), 0.5)
    scene.put(cut.lit(3, 0.3, 0.15), -2 - 4j, 40 - 4j, 80, 118 + 10j)
    scene.garnish(50, 44, -84)


def _drumstick(scene: Scene, turn: float, scale: float, crisp: bool) -> Sprite:
    colour = roasted(scene, _SKIN)
    flesh = g.smooth([-66, -52 - 38j, 0 - 36j, 36 - 12j, 50 - 9j, 50 + 9j, 36 + 12j, 36j, -52 + 38j])
    bone = [g.box(24, 6, 2) + 58, g.oval(8) + 80 - 5j, g.oval(8) + 80 + 5j]
    leg = Shape(colour, flesh, *bone, turn=turn, scale=scale, lift=5)
    leg.fill(g.box(24, 20) + 73, CREAM).speckle(scene.rng, 50, 1.1, CHAR, 0.5)
    return leg.lit(9, 0.5, 0.6 if crisp else 0.2, toast=deeper(colour, 0.55))


def bird(scene: Scene) -> None:
    scene.serve(PLATTER)
    _trimmings(scene)
    colour = roasted(scene, _SKIN)
    wing = Shape(colour, g.oval(50, 25), lift=5).lit(9, 0.5, 0.2, toast=deeper(colour, 0.7))
    scene.put(wing, -66 - 72j, -66 + 72j)
    breast = Shape(
        colour, g.smooth([-136, -108 - 84j, 10 - 84j, 112 - 20j, 112 + 20j, 10 + 84j, -108 + 84j]), lift=8
    )
    breast.line(g.wave(100, 1, 1) - 10, 6, deeper(colour, 0.6), 0.4, 1).speckle(
        scene.rng, 140, 1.1, CHAR, 0.5
    )
    scene.put(breast.lit(24, 0.5, 0.12, edge=deeper(colour, 0.4), toast=deeper(colour, 0.4)))
    for side in (-1, 1):
        scene.put(_drumstick(scene, -24 * side, 1.12, crisp=False), 58 + 56j * side)
    scene.garnish(50, at=-44)


def drumsticks(scene: Scene) -> None:
    scene.serve(PLATE)
    greens(scene, -90 - 70j)
    for turn in range(70, 360, 52):
        scene.put(_drumstick(scene, turn + 24, 1.02, scene.called("fried|crispy")), g.polar(88, turn))
    scene.garnish(100)
    dipping_sauce(scene, 112 + 40j)


def ribs(scene: Scene) -> None:
    _carving_dish(scene)
    greens(scene, -140 - 84j)
    colour = roasted(scene, (170, 82, 38))
    bone = Shape((240, 220, 182), g.box(8, 96, 7), turn=-10).lit(3, edge=WOOD)
    rib = Shape(colour, g.box(25, 78, 18), turn=-10, lift=5).speckle(scene.rng, 40, 1.3, CHAR)
    glazed_rib = rib.lit(9, 0.6, 0.3, 8, edge=deeper(colour, 0.7), toast=deeper(colour, 0.8))
    places = [g.polar(x, -10) - 14 for x in range(-126, 130, 42)]
    scene.put(bone, *places)
    scene.put(glazed_rib, *places)
    scene.garnish(120, 50)
    dipping_sauce(scene, 150 + 96j)


def skewers(scene: Scene) -> None:
    _carving_dish(scene)
    greens(scene, -140 - 76j)
    meats = coated(
        scene.having(*PROTEINS)[:1] or scene.chunks[:1] or [food("chicken")], roasted(scene, _SKIN), 0.4
    )
    bites = [*meats, *scene.having("vegetable", "fruit")[:2]]
    if meats[0].shape == "mince":
        bites = [food("kofta"), scene.lead("red onion", "vegetable")]
    bites = coated(bites, GOLD, 0.15)
    stick = Shape(paler(WOOD), g.box(176, 3, 2), turn=-16, lift=3).lit(1.5)
    for row in (-14 - 68j, 0, 14 + 68j):
        scene.put(stick, row)
        scene.arrange(bites, [row + g.polar(x, -16) for x in range(-116, 110, 31)], 1.5)
    scene.garnish(120, 80)
    dipping_sauce(scene, 158 + 100j)
