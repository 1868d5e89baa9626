"""Sauces, sides and finishing touches that several families of dish use."""

from collections.abc import Sequence

from engine.illustration import geometry as g
from engine.illustration.colour import CHAR, CRUST, GOLD, WHITE, Colour, deeper, paler
from engine.illustration.foods import Food, food, stained
from engine.illustration.light import Sprite
from engine.illustration.scene import PLANTS, Scene
from engine.illustration.shape import Shape
from engine.illustration.staples import rice
from engine.illustration.vessels import RAMEKIN, glazed


def pool(scene: Scene, colour: Colour, rx: float, ry: float, at: complex = 0) -> None:
    puddle = Shape(colour, g.blob(scene.rng, rx, ry), lift=1.5)
    puddle.speckle(scene.rng, int(rx), 1.3, deeper(colour, 0.6), 0.5)
    scene.put(puddle.lit(3, 0.6, 0.14, 10, edge=deeper(colour, 0.2)), at)


def drizzle(scene: Scene, colour: Colour, rx: float, ry: float, at: complex = 0) -> None:
    path = g.wave(rx, ry, 4.5, scene.rng.uniform(0, 6))
    line = Shape(colour, g.ribbon(g.smooth(path)[8:-16:2], 5, 0.5), turn=20, lift=1)
    scene.put(line.lit(1.3, 0.6), at)


def dipping_sauce(scene: Scene, at: complex) -> None:
    colour = next((f.colour for f in scene.having("sauce") + scene.having("dairy")), (206, 70, 36))
    scene.put(glazed(RAMEKIN, scene.setting.glazes[-1]), at)
    sauce = Shape(colour, g.oval(37), lift=0).line(g.spiral(26, 2), 3, paler(colour), 0.5, 1)
    scene.put(sauce.lit(2, 0.6, 0.15, 10, edge=deeper(colour)), at)
    scene.scatter(scene.having("herb", "seed")[:1], 2, 14, at=at, size=0.7)


def greens(scene: Scene, at: complex, reach: float = 30) -> None:
    scene.scatter([food("arugula"), food("lettuce")], 7, reach, at=at, size=1.1)


def fry_heap(scene: Scene, count: int, reach: float, at: complex = 0) -> None:
    colour = scene.lead("potato", "starch").colour
    chips = [
        Shape(colour, g.box(46, 7.5, 3), turn=scene.rng.uniform(-100, 0), lift=3).lit(
            2.5, edge=GOLD, toast=GOLD
        )
        for _ in range(6)
    ]
    for step, place in enumerate(g.spread(scene.rng, count, reach)):
        scene.put(chips[step % len(chips)], at + place)


def sides(scene: Scene, first: complex, second: complex) -> None:
    """Two heaps beside a piece of meat or fish, from its own vegetables where it has any."""
    plants = scene.having(*PLANTS)
    if scene.called("frites|chips|fries"):
        fry_heap(scene, 16, 36, first)
        plants = [item for item in plants if item.group != "starch"]
    elif scene.having("grain"):
        scene.put(rice(WHITE, 56), first)
    elif plants:
        scene.scatter([plants.pop(0)], 11, 42, at=first, size=1.2)
    else:
        greens(scene, first)
    if plants:
        scene.scatter(plants[:2], 9, 36, at=second, size=1.2)
    else:
        scene.scatter(scene.having("citrus", "fruit")[:1], 2, 24, at=second, size=1.4)


def roasted(scene: Scene, base: Colour) -> Colour:
    """The colour of meat or fish under the dish's glaze or rub."""
    return stained(base, scene.having("sauce"), 7)


def grill(shape: Shape, reach: int, colour: Colour = CHAR, opacity: float = 0.55) -> Shape:
    for x in range(-reach, reach + 1, 27):
        shape.line(g.wave(62, 1, 2, x) * g.polar(1, 62) + x, 8, colour, opacity, taper=0.5)
    return shape


def sprinkle(scene: Scene, shape: Shape, foods: Sequence[Food], count: int, size: float) -> None:
    """Bits of `foods` baked into a shape."""
    for item in foods[:2]:
        shape.speckle(scene.rng, count, size, item.colour, 0.9)


def browned(colour: Colour) -> Colour:
    """The crust that a crumb of this colour bakes to."""
    red, green, blue = (min(own, crust) for own, crust in zip(deeper(colour), CRUST, strict=True))
    return red, green, blue


def tortilla_chip(scene: Scene) -> Sprite:
    chip = Shape((246, 200, 100), g.smooth(g.around(3, 50), 0.08), turn=scene.rng.uniform(0, 120))
    return chip.speckle(scene.rng, 50, 1.1, CRUST, 0.6).lit(2, 0.1, 0.2, 10, toast=GOLD)
