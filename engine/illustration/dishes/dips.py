"""Dips and sauces."""

from dataclasses import replace

from engine.illustration import geometry as g
from engine.illustration.colour import CREAM, TOMATO, Colour, deeper, mix, paler
from engine.illustration.dishes.parts import toppings, tortilla_chip
from engine.illustration.foods import cooked, stained
from engine.illustration.scene import PLANTS, Scene
from engine.illustration.shape import Shape
from engine.illustration.vessels import BOWL


def _colour(scene: Scene) -> Colour:
    base = [
        f for f in scene.foods if f.group not in ("citrus", "herb", "plain", "sugar", "flour", "aromatic")
    ]
    return mix(stained(CREAM, base, 0.6), base[0].colour, 0.6) if base else CREAM


def _swirl(scene: Scene, colour: Colour, rough: float) -> Shape:
    surface = Shape(colour, g.blob(scene.rng, 148, wobble=0.02 * rough), lift=2)
    groove = g.spiral(122, 2.7) * g.polar(1, scene.rng.uniform(0, 360))
    surface.line(groove, 20, deeper(colour, 0.35), 0.6, 0.6).line(groove + 5 + 6j, 9, paler(colour), 0.8, 0.6)
    return surface


def dip(scene: Scene) -> None:
    scene.serve(BOWL)
    colour, fresh = _colour(scene), cooked(scene.having(*PLANTS, "fruit", "aromatic", "shellfish"))
    if scene.called("salsa|pico|caviar"):
        scene.put(Shape(deeper(colour), g.oval(148), lift=0).lit(4, 0.6, 0.3, 8))
        scene.scatter([replace(item, shape="dice") for item in fresh[::-1]], 130, 130, size=1.1)
    else:
        surface = _swirl(scene, colour, 1)
        if not scene.sweet:
            surface.line(g.spiral(70, 1.4), 11, (232, 184, 44), 0.75, 1).speckle(scene.rng, 90, 1.3, TOMATO)
        scene.put(surface.lit(8, 0.3, 0.22, 8))
        scene.scatter(fresh[:3], 8, 56)
    if not scene.sweet:
        scene.garnish(80)
        for turn in (-8, 14, 36, 58):
            scene.put(tortilla_chip(scene), g.polar(150, turn))


def sauce(scene: Scene) -> None:
    scene.serve(BOWL, "spoon")
    scene.put(_swirl(scene, _colour(scene), 0.2).lit(6, 0.6, 0.05, 16))
    scene.scatter(toppings(scene) if scene.sweet else scene.chunks[:2], 5, 44)
    scene.garnish(70)
