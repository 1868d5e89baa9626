"""Pies, tarts and baked puddings, seen from above."""

from engine.illustration import geometry as g
from engine.illustration.colour import CHAR, CHEESE, CREAM, CRUST, GOLD, PASTRY, WHITE, deeper, mix
from engine.illustration.dishes.parts import in_eighths, toppings
from engine.illustration.foods import Food, food, stained
from engine.illustration.scene import PLANTS, PROTEINS, Scene
from engine.illustration.shape import Shape
from engine.illustration.vessels import BOARD, BOWL, PLATE


def _rim(scene: Scene) -> None:
    rim = Shape(PASTRY, g.frill(166, 166, 26, 0.055), lift=3).cut(g.frill(140, 140, 26, 0.025))
    scene.put(rim.lit(6, 0.25, 0.15, edge=mix(GOLD, CRUST, 0.4), toast=GOLD))


def _stewed(scene: Scene) -> None:
    fruits = scene.having("fruit", "dried") or scene.chunks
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
                Shape(PASTRY, *strips, turn=angle, lift=3).lit(4, 0.3, 0.12, toast=mix(GOLD, CRUST, 0.4))
            )
    else:
        lid = Shape(PASTRY, g.oval(150), turn=turn, lift=0)
        for heading in g.around(6, 1):
            lid.fill((g.lens(26, 6) + 58) * heading, deeper(CRUST, 0.7))
        scene.put(lid.lit(22, 0.35, 0.15, 10, toast=mix(GOLD, CRUST, 0.6)))
        scene.garnish(40)
    _rim(scene)


def crumble(scene: Scene) -> None:
    scene.serve(BOWL, "spoon")
    _stewed(scene)
    scene.scatter([Food("oat", "mince", (250, 210, 130), CRUST)], 56, 112, size=1.25)
    scene.put(Shape(CREAM, g.blob(scene.rng, 40, wobble=0.04), lift=6).lit(14, 0.2, 0.3, 8), 22 - 10j)


def tart(scene: Scene) -> None:
    scene.serve(PLATE, "fork")
    savoury = not scene.sweet and bool(scene.having(*PROTEINS, *PLANTS, "cheese", "aromatic"))
    fruits, nuts = scene.having("fruit"), scene.having("nut")
    custard = (252, 218, 112) if savoury else scene.batter((252, 222, 116), "citrus")
    if scene.called("pecan|tatin|treacle"):
        custard = (176, 96, 34)
    filling = Shape(custard, g.oval(150), lift=0)
    if not fruits:
        in_eighths(filling, scene.rng.uniform(0, 45))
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
        scene.arrange(toppings(scene)[:1], g.around(3, 22), 1.2)


def tartlets(scene: Scene) -> None:
    scene.serve(PLATE)
    places = [*g.around(6, 114, scene.rng.uniform(0, 60)), 0]
    scene.put(Shape(PASTRY, g.frill(56, 56, 14, 0.1), lift=6).lit(5, edge=CRUST), *places)
    custard = Shape(scene.batter((252, 208, 76)), g.oval(42), lift=0)
    custard.speckle(scene.rng, 14 if scene.called("nata") else 0, 6, CHAR, 0.6)
    scene.put(custard.lit(5, 0.7, edge=GOLD), *places)
    scene.arrange(toppings(scene) if scene.sweet else scene.chunks, places)


def ramekins(scene: Scene) -> None:
    scene.serve(BOARD)
    for place in (-98 - 36j, 92 + 36j):
        scene.put(Shape(WHITE, g.frill(100, 100, 36, 0.03), lift=9).lit(5, 0.5), place)
        top = Shape(scene.batter((250, 200, 96)), g.oval(86), lift=0).speckle(
            scene.rng, 40, 7, deeper(CRUST), 0.3
        )
        scene.put(
            top.lit(5 if scene.sweet else 18, 0.7, 0.15, 8, edge=CHEESE, toast=deeper(CRUST, 0.15)), place
        )
        scene.scatter(toppings(scene), 3, 18, at=place + 30 - 24j, size=1.2)
        scene.garnish(40, at=place)
