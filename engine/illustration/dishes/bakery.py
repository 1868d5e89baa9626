"""Breads, pastries, cookies and bars."""

from engine.illustration import geometry as g
from engine.illustration.colour import CREAM, CRUST, DOUGH, GOLD, WHITE, deeper, mix, paler
from engine.illustration.dishes.parts import browned, dipping_sauce, sprinkle
from engine.illustration.foods import food
from engine.illustration.light import Sprite
from engine.illustration.scene import TREATS, Scene
from engine.illustration.shape import Shape
from engine.illustration.vessels import BAKING_DISH, BOARD, PLATE, PLATTER

_BAKED = (228, 160, 70)


def loaf(scene: Scene) -> None:
    scene.serve(BOARD)
    colour = scene.batter(_BAKED)
    bread = Shape(colour, g.blob(scene.rng, 170, 104, 0.012), turn=scene.rng.uniform(-20, -6), lift=9)
    for x in (-96, -32, 32, 96):
        slash = g.lens(74 - abs(x) / 5, 16) * g.polar(1, -58) + x
        bread.fill(slash - 4, deeper(CRUST, 0.5), 0.8).fill(slash, paler(DOUGH))
    bread.speckle(scene.rng, 700, 0.9, WHITE, 0.5)
    sprinkle(scene, bread, scene.having("seed", "herb", "oat", "dried"), 120, 2)
    scene.put(bread.lit(26, 0.2, 0.16, edge=browned(colour), toast=mix(colour, CRUST, 0.6)))


def sliced_loaf(scene: Scene) -> None:
    scene.serve(PLATTER)
    crumb = scene.batter((244, 206, 132))
    crust = browned(crumb)
    whole = Shape(crust, g.box(96, 76, 24), turn=-8, lift=9)
    whole.line(g.wave(92, 4, 2.5), 26, mix(crumb, crust, 0.3), 0.9, 0.7)
    sprinkle(scene, whole, scene.having("nut", "chips", "oat"), 30, 4)
    scene.put(whole.lit(16, 0.3, 0.3, toast=deeper(crust)), -86 - 8j)
    face = g.smooth([-56 + 74j, -58 - 20j, -68 - 58j, -88j, 68 - 58j, 58 - 20j, 56 + 74j], 0.16)
    for step in range(3):
        cut = Shape(crust, face, turn=step * 9 - 2, lift=5).fill(face * 0.92, crumb)
        cut.speckle(scene.rng, 170, 1.3, crust, 0.4)
        sprinkle(scene, cut, [f for f in scene.having(*TREATS) if f.shape != "disc"], 30, 4.5)
        scene.put(cut.lit(3, 0, 0.25, 3), 24 + 48 * step + 12j * step)


def _batch(scene: Scene, item: Sprite) -> None:
    scene.serve(PLATE)
    scene.put(item, *g.around(5, 106, scene.rng.uniform(0, 72)), 0)


def bread_rolls(scene: Scene) -> None:
    roll = Shape(_BAKED, g.blob(scene.rng, 60, wobble=0.02), turn=-30, lift=7)
    roll.fill(g.lens(42, 8), paler(DOUGH), 0.9)
    sprinkle(scene, roll, scene.having("seed", "herb", "dried", "fruit"), 40, 2)
    _batch(scene, roll.lit(19, 0.45, 0.1, edge=DOUGH, toast=mix(_BAKED, CRUST, 0.5)))


def rings(scene: Scene) -> None:
    ring = Shape(_BAKED, g.oval(62), lift=7).cut(g.oval(17))
    if scene.called("doughnut|donut"):
        ring.fill(g.blob(scene.rng, 51, wobble=0.05), scene.batter((246, 176, 186), "fruit"))
    ring.speckle(scene.rng, 110, 1.6, CREAM)
    _batch(scene, ring.lit(11, 0.5))


def swirls(scene: Scene) -> None:
    bun = Shape(mix(DOUGH, GOLD, 0.6), g.blob(scene.rng, 61, wobble=0.02), lift=7)
    bun.line(g.spiral(56, 3.2), 7, (140, 70, 30), 0.9, 0.3)
    bun.line(g.smooth(g.wave(44, 40, 3.5))[8:-16], 5, WHITE, 0.88, 0.5)
    _batch(scene, bun.lit(12, 0.4, 0.15, edge=CRUST))


def croissants(scene: Scene) -> None:
    scene.serve(BOARD)
    for place, turn in ((-92 - 24j, -28), (88 + 50j, 14)):
        for step in (-3, 3, -2, 2, -1, 1, 0):
            size = 1 - 0.2 * abs(step)
            fold = Shape((240, 178, 84), g.oval(24 + 12 * size, 66 * size), turn=turn + step * 24, lift=4)
            for x in (-14, -5, 5, 14):
                fold.line(g.wave(56, 1, 1) * 1j + x, 1.6, CRUST, 0.45)
            at = place + g.polar(82, turn + step * 24 - 90) + g.polar(58, turn + 90)
            scene.put(fold.lit(9, 0.5, 0.1, edge=DOUGH, toast=CRUST), at)


def _parcels(scene: Scene, outline: g.Outline, crimp: g.Outline) -> None:
    scene.serve(PLATE)
    for turn in range(20, 380, 72):
        parcel = Shape(GOLD, outline, turn=turn + 62, scale=1.15, lift=6)
        for place in crimp:
            parcel.line([place * 0.8, place * 1.1], 2.5, CRUST, 0.6)
        sprinkle(scene, parcel, scene.having("seed", "nut"), 30, 1.8)
        scene.put(parcel.lit(11, 0.45, 0.2, edge=DOUGH, toast=CRUST), g.polar(102, turn))
    if scene.sweet:
        scene.scatter(scene.having(*TREATS)[:2], 5, 28, size=1.1)
    else:
        dipping_sauce(scene, 0)


def turnovers(scene: Scene) -> None:
    curve = g.arc(68, 74, 180, 360) + 28j
    _parcels(scene, g.smooth(curve[::2], 0.1), curve[1::2])


def triangles(scene: Scene) -> None:
    corners = g.smooth(g.around(3, 76, 90), 0.09)
    _parcels(scene, corners, corners[:0])


def cookies(scene: Scene) -> None:
    scene.serve(PLATE)
    rng, colour = scene.rng, scene.batter((242, 200, 128))
    bits = [*scene.having("chips", "dried", "nut", "oat")][:2]
    if scene.called("chip|chunk"):
        colour, bits = (234, 184, 108), bits or [food("chocolate chip")]
    for place in [*g.around(6, 106, rng.uniform(0, 60)), 0]:
        cookie = Shape(colour, g.blob(rng, 58, wobble=0.022), turn=rng.uniform(0, 360), lift=5)
        for crack in g.spread(rng, 6, 36):
            cookie.line(
                g.wave(15, 2, 1.5) * g.polar(1, rng.uniform(0, 180)) + crack, 2.2, deeper(colour, 0.6), 0.5, 1
            )
        if not bits:
            cookie.speckle(rng, 240, 1, WHITE)
        scene.put(cookie.lit(7, 0.1, 0.3, 8, edge=mix(colour, browned(colour), 0.6)), place)
        scene.scatter(bits, 5, 34, at=place, size=0.8)


def bars(scene: Scene) -> None:
    scene.serve(scene.rng.choice((BOARD, BAKING_DISH)))
    scene.put(Shape(CREAM, g.box(180, 122, 2), turn=-2, lift=1).lit(1, 0, 0.12, 20))
    colour = (252, 216, 84) if scene.called("lemon") else scene.batter((240, 190, 100))
    bits = scene.having(*TREATS, "oat")[:2]
    for place in (x + y * 1j for y in (-66, 50) for x in (-114, 0, 114)):
        bar = Shape(
            deeper(colour, 0.35),
            g.box(50, 52, 6) + 8j,
            turn=scene.rng.uniform(-7, 7),
            lift=6,
        )
        bar.line([-52 + 50j, 52 + 50j], 6, browned(colour), 0.8).fill(g.box(50, 41, 5) - 4j, colour)
        bar.speckle(scene.rng, 50, 1.2, paler(colour, 0.5), 0.6)
        scene.put(bar.lit(3, 0.3, 0.3, 7, toast=deeper(colour, 0.2)), place)
        scene.scatter(bits, 4, 30, 22, place - 4j, 0.85)


def pretzels(scene: Scene) -> None:
    scene.serve(BOARD)
    knot = [-70 + 84j, -8 + 14j, 16 - 30j, 38 - 78j, 98 - 58j, 102 + 24j, 44 + 76j, -20 + 76j]
    half = g.smooth(knot)[:-12]
    ropes = (g.ribbon(g.stretch(half, side, 1), 28) for side in (-1, 1))
    pretzel = Shape((222, 138, 52), *ropes, turn=-8, scale=1.5, lift=6)
    scene.put(pretzel.speckle(scene.rng, 170, 1.5, WHITE, 1).lit(7, 0.6, edge=CRUST))


def fingers(scene: Scene) -> None:
    scene.serve(PLATTER)
    colour = scene.batter((248, 214, 140))
    for place in (x + y * 1j for y in (-62, 62) for x in range(-132, 140, 66)):
        shell = scene.called("madeleine")
        finger = Shape(colour, g.box(29, 56, 28 if shell else 8), turn=scene.rng.uniform(2, 14), lift=5)
        for x in (-14, 0, 14) if shell else ():
            finger.line([x * 0.4 + 50j, x * 1.3 - 50j], 3, CRUST, 0.4)
        sprinkle(scene, finger.speckle(scene.rng, 60, 1, WHITE), scene.having(*TREATS), 14, 5)
        scene.put(finger.lit(5, 0.1, 0.2, edge=browned(colour)), place)
