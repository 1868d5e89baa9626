"""Egg dishes."""

from engine.illustration import geometry as g
from engine.illustration.colour import CHAR, CREAM, CRUST, DOUGH, GOLD, TOMATO, WHITE, mix
from engine.illustration.dishes.parts import drizzle, pool, sides, skillet, sprinkle
from engine.illustration.foods import Food, coated
from engine.illustration.scene import PLANTS, PROTEINS, Scene
from engine.illustration.shape import Shape
from engine.illustration.vessels import PLATE

_BEATEN = (252, 216, 104)


def _fried_egg(scene: Scene, radius: float, at: complex) -> None:
    white = Shape(WHITE, g.blob(scene.rng, radius), lift=2).speckle(scene.rng, 24, 0.9, CHAR)
    scene.put(white.lit(3, 0.4, 0.1, 16, edge=DOUGH), at)
    yolk = Shape((252, 178, 28), g.oval(radius * 0.42), lift=2)
    scene.put(yolk.lit(radius * 0.16, 0.8), at + g.polar(5, scene.rng.uniform(0, 360)))


def fried_eggs(scene: Scene) -> None:
    scene.serve(PLATE, "fork")
    sides(scene, 62 - 88j, -40 - 100j)
    for place, turn in ((-66 + 28j, -14), (62 + 46j, 12)):
        toast = Shape(DOUGH, g.box(70, 68, 26), turn=turn, lift=5)
        scene.put(toast.lit(4, 0.1, 0.3, edge=CRUST, toast=GOLD), place)
        scene.scatter(scene.having("meat", "leaf")[:2], 7, 48, at=place, size=1.3)
        _fried_egg(scene, 54, place)
    scene.garnish(110, 50, 36j)


def shakshuka(scene: Scene) -> None:
    skillet(scene)
    pool(scene, TOMATO, 144, 144)
    scene.scatter(scene.chunks, 30, 124)
    for place in g.around(4, 76, scene.rng.uniform(0, 90)):
        _fried_egg(scene, 46, place)
    scene.scatter(scene.having("cheese")[:1], 6, 110, size=0.8)
    scene.garnish(115)


def omelette(scene: Scene) -> None:
    scene.serve(PLATE, "fork")
    sides(scene, 44 - 98j, -58 - 84j)
    scene.arrange(scene.chunks, g.wave(112, 5, 2)[::3] * g.polar(1, -14) - 32j - 8, 1.2)
    folded = Shape(_BEATEN, g.smooth(g.arc(146, 128, 0, 180)[::3] - 30j, 0.1), turn=-14, lift=6)
    sprinkle(scene, folded, scene.having("herb", "leaf"), 50, 1.8)
    scene.put(folded.lit(13, 0.3, 0.16, 10, toast=GOLD))
    scene.garnish(80, 36, 10 + 30j)


def frittata(scene: Scene) -> None:
    skillet(scene)
    scene.put(Shape(_BEATEN, g.oval(150), lift=0).lit(8, 0.3, 0.25, 10, edge=CRUST, toast=GOLD))
    scene.scatter(coated(scene.chunks, _BEATEN, 0.4), 20, 118)
    scene.garnish(110)


def scramble(scene: Scene) -> None:
    scene.serve(PLATE, "fork")
    curds = Food("egg", "mince", _BEATEN, (250, 190, 60))
    pool(scene, _BEATEN, 116, 112)
    scene.scatter([curds], 30, 100, size=2)
    scene.scatter(scene.having(*PROTEINS, *PLANTS)[:3], 11, 100, size=1.15)
    scene.garnish(100)


def savoury_pancake(scene: Scene) -> None:
    scene.serve(PLATE, "chopsticks")
    pancake = Shape(mix(DOUGH, GOLD, 0.6), g.blob(scene.rng, 146, wobble=0.025), lift=5)
    sprinkle(scene, pancake, scene.having("herb", "vegetable"), 70, 3)
    scene.put(pancake.lit(7, 0.3, 0.35, 8, edge=CRUST, toast=CRUST))
    if scene.called("okonomiyaki"):
        pool(scene, (128, 60, 26), 112, 110)
        drizzle(scene, CREAM, 90, 76)
    else:
        scene.scatter(scene.chunks, 12, 106)
    scene.garnish(110)
