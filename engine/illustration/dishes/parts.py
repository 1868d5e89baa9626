"""Sauces, sides and finishing touches that several families of dish use."""

from collections.abc import Sequence

from engine.illustration import geometry as g
from engine.illustration.colour import CHAR, CRUST, DOUGH, GOLD, TOMATO, WHITE, Colour, deeper, paler
from engine.illustration.foods import Food, food, stained
from engine.illustration.light import Sprite
from engine.illustration.scene import TREATS, Scene
from engine.illustration.setting import IRON
from engine.illustration.shape import Shape
from engine.illustration.staples import rice
from engine.illustration.vessels import BOWL, RAMEKIN, glazed


def pool(scene: Scene, colour: Colour, rx: float, ry: float, at: complex = 0) -> None:
    puddle = Shape(colour, g.blob(scene.rng, rx, ry), lift=1.5)
    puddle.speckle(scene.rng, int(rx), 1.3, deeper(colour, 0.6), 0.5)
    scene.put(puddle.lit(3, 0.6, 0.14, 10, edge=deeper(colour, 0.2)), at)


def drizzle(scene: Scene, colour: Colour, rx: float, ry: float, at: complex = 0) -> None:
    path = g.wave(rx, ry, 4.5, scene.rng.uniform(0, 6))
    line = Shape(colour, g.ribbon(g.smooth(path)[8:-16:2], 5, 0.5), turn=20, lift=1)
    scene.put(line.lit(1.3, 0.6), at)


def dipping_sauce(scene: Scene, at: complex) -> None:
    sauces = scene.having("cocoa", "sugar") if scene.sweet else scene.having("sauce") + scene.having("dairy")
    colour = max(sauces, key=lambda item: item.stain).colour if sauces else TOMATO
    scene.put(glazed(RAMEKIN, scene.setting.glazes[-1]), at)
    sauce = Shape(colour, g.oval(37), lift=0).line(g.spiral(26, 2), 3, paler(colour), 0.5, 1)
    scene.put(sauce.lit(2, 0.6, 0.15, 10, edge=deeper(colour)), at)
    scene.scatter(scene.having("herb", "seed")[:1], 2, 14, at=at, size=0.7)


def greens(scene: Scene, at: complex, reach: float = 30) -> None:
    scene.scatter([food("arugula"), food("lettuce")], 7, reach, at=at, size=1.1)


def fry_heap(scene: Scene, count: int, reach: float, at: complex = 0) -> None:
    chips = [Shape((252, 212, 108), g.box(46, 7.5, 3), turn=turn, lift=3) for turn in range(-110, 10, 20)]
    fried = [chip.lit(2.5, edge=GOLD, toast=GOLD) for chip in chips]
    for step, place in enumerate(g.spread(scene.rng, count, reach)):
        scene.put(fried[step % len(fried)], at + place)


def sides(scene: Scene, first: complex, second: complex) -> None:
    """Two heaps beside a piece of meat or fish: its own vegetables, or else a salad."""
    plants = scene.having("vegetable", "starch", "pulse", "leaf", "squash")
    if scene.called("frites|chips|fries"):
        fry_heap(scene, 22, 40, first)
        plants = [item for item in plants if item.group != "starch"]
    elif scene.called("mash"):
        mash = Shape(paler(DOUGH), g.blob(scene.rng, 66, 58)).line(g.spiral(48, 2), 7, GOLD, 0.4, 1)
        scene.put(mash.lit(14, 0.2, 0.3, 10), first)
        plants = [item for item in plants if item.group != "starch"]
    elif scene.having("grain"):
        scene.put(rice(WHITE, 62), first)
    elif plants:
        scene.scatter([plants.pop(0)], 13, 46, at=first, size=1.25)
    else:
        scene.scatter([food("arugula")], 9, 38, at=first, size=1.1)
        scene.scatter(scene.having("citrus", "fruit")[:1] or [food("tomato")], 3, 32, at=first, size=1.2)
    if plants:
        scene.scatter(plants[:2], 11, 42, at=second, size=1.25)
    else:
        greens(scene, second, 34)


def roasted(scene: Scene, base: Colour) -> Colour:
    """The colour of meat or fish under the dish's glaze or rub."""
    return stained(base, scene.having("sauce"), 16)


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


def skillet(scene: Scene) -> None:
    scene.serve(BOWL, colour=IRON)
    handle = Shape(IRON, g.box(60, 17, 10) + 228, turn=scene.rng.choice((-8, 12, 190)), lift=7)
    scene.put(handle.lit(4, 0.3))


def whip(scene: Scene, colour: Colour, size: float, *places: complex) -> None:
    """Swirls of piped cream standing at `places`."""
    for tier, radius in enumerate((1, 0.76, 0.5, 0.22)):
        coil = Shape(colour, g.oval(size * radius, size * (0.2 + 0.24 * radius)), turn=-6, lift=size / 22)
        scene.put(coil.lit(size / 6, 0.3), *(place - tier * size * 0.3j for place in places))


def toppings(scene: Scene) -> list[Food]:
    """What decorates a dessert."""
    found = scene.having("fruit") or scene.having(*TREATS, "citrus", "cocoa")
    return [item for item in found if item.shape][:2]


def in_eighths(shape: Shape, start: float) -> Shape:
    for heading in g.around(4, 1, start):
        shape.line([0, heading * 200], 2, CHAR, 0.3).line([0, heading * g.polar(200, 45)], 2, CHAR, 0.3)
    return shape


def drips(scene: Scene, radius: float, tilt: float) -> list[g.Outline]:
    """A round top, seen from the side, with runs of glaze over its edge."""
    edge = g.arc(radius - 6, radius * tilt, 8, 172)[::3]
    lengths = [scene.rng.uniform(10, 26) for _ in edge]
    runs = [g.box(7, length, 7) + place + length * 0.3j for place, length in zip(edge, lengths, strict=True)]
    return [g.oval(radius, radius * tilt + 5), *runs]
