"""Cakes and other sweet things whose height matters, seen from the side."""

import numpy as np

from engine.illustration import geometry as g
from engine.illustration.colour import CHOCOLATE, CREAM, CRUST, DOUGH, GOLD, Colour, deeper, mix, paler
from engine.illustration.dishes.parts import browned, drizzle, pool, sprinkle
from engine.illustration.foods import Food, food, stained
from engine.illustration.scene import TREATS, Scene
from engine.illustration.shape import Shape
from engine.illustration.vessels import PLATE, SAUCER

_SYRUP: Colour = (196, 110, 30)


def toppings(scene: Scene) -> list[Food]:
    found = scene.having("fruit") or scene.having(*TREATS, "citrus")
    return found[:2] or [food("raspberry")]


def whip(scene: Scene, colour: Colour, size: float, *places: complex) -> None:
    """Swirls of piped cream standing at `places`."""
    for tier, radius in enumerate((1, 0.76, 0.5, 0.22)):
        coil = Shape(colour, g.oval(size * radius, size * (0.2 + 0.24 * radius)), turn=-6, lift=size / 22)
        scene.put(coil.lit(size / 6, 0.3), *(place - tier * size * 0.3j for place in places))


def _drips(scene: Scene, radius: float, tilt: float) -> list[g.Outline]:
    edge = g.arc(radius - 6, radius * tilt, 8, 172)[::3]
    lengths = [scene.rng.uniform(10, 26) for _ in edge]
    runs = [g.box(7, length, 7) + place + length * 0.3j for place, length in zip(edge, lengths, strict=True)]
    return [g.oval(radius, radius * tilt + 5), *runs]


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
        for outline in _drips(scene, radius, depth / radius):
            body.fill(outline, top)
    body.fill(g.oval(radius - 4, depth - 2), paler(top, 0.1))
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
        whip(scene, paler(icing, 0.15), 19, *crown)
    scene.arrange(
        toppings(scene)[:1] if layers > 1 else toppings(scene), [place - 16j for place in crown], 1.05
    )
    scene.scatter(toppings(scene), 3, 22, 8, -150 + 110j)


def cake(scene: Scene) -> None:
    sponge = scene.batter((248, 212, 128), "vegetable")
    dark = bool(scene.having("cocoa")) and not scene.called("velvet|forest")
    icing = mix(CHOCOLATE, CRUST, 0.2) if dark else stained(CREAM, scene.having("fruit", "citrus"), 26)
    top = deeper(CHOCOLATE, 0.2) if dark else stained(icing, scene.having("fruit", "citrus", "spice"), 3)
    _round_cake(scene, sponge, icing, icing if scene.called("velvet|carrot") else top, 122, 3)


def cheesecake(scene: Scene) -> None:
    filling = mix((253, 236, 186), scene.batter(CREAM), 0.6)
    _round_cake(scene, filling, filling, stained((244, 198, 110), scene.having("fruit", "cocoa")), 88, 1)


def flan(scene: Scene) -> None:
    scene.serve(SAUCER)
    sauce = stained(_SYRUP, scene.having("fruit"), 0.5)
    pool(scene, sauce, 156, 50, 84j)
    custard = (252, 220, 130) if scene.having("egg") else CREAM
    body = Shape(custard, g.drum(88, 116, 104), lift=3)
    for outline in _drips(scene, 90, 0.34):
        body.fill(outline, sauce)
    scene.put(body.lit(14, 0.6), -32j)
    scene.scatter(scene.having("fruit")[:2], 4, 34, 10, -44j, 1.3)
    scene.place(food("mint"), 26 - 54j, 1.2)


def pancakes(scene: Scene) -> None:
    scene.serve(SAUCER)
    pool(scene, _SYRUP, 150, 46, 96j)
    face = scene.batter((226, 156, 62))
    for level in range(62, -50, -23):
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
        folded = Shape(DOUGH, np.append(g.arc(196, 196, -27, 27), 0), turn=turn * 0.7 - 22)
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
        sprinkle(scene, top, scene.having(*TREATS, "seed"), 15, 5.5)
        scene.put(top.lit(15, 0.2, 0.45, 8, edge=mix(crumb, browned(crumb), 0.5), toast=deeper(crumb)), place)
        if iced:
            whip(scene, stained(CREAM, scene.having("cocoa", "fruit"), 14), 66, place - 22j)
            scene.place(toppings(scene)[0], place - 94j)


def muffins(scene: Scene) -> None:
    _cases(scene, iced=False)


def cupcakes(scene: Scene) -> None:
    _cases(scene, iced=True)
