"""Meat and fish as the centre of a plate."""

from engine.illustration import geometry as g
from engine.illustration.colour import CHAR, CHEESE, CREAM, CRUST, GOLD, Colour, deeper, mix, paler
from engine.illustration.dishes.parts import grill, pool, roasted, sides
from engine.illustration.foods import cooked
from engine.illustration.light import Sprite
from engine.illustration.scene import PLANTS, PROTEINS, Scene
from engine.illustration.shape import Shape
from engine.illustration.vessels import PLATE, PLATTER

_BREADED = (
    "fried|schnitzel|katsu|tonkatsu|milanese|milanesa|breaded|crispy|crusted|parmesan|cordon bleu|chips"
)


def _set_plate(scene: Scene) -> float:
    """A plate with its sauce and sides; returns the angle at which to lay the portion."""
    scene.serve(PLATE, "fork")
    turn = scene.rng.uniform(-42, 30)
    pose, side = g.polar(1, turn), scene.rng.choice((-1, 1))
    if scene.having("sauce", "dairy") and not scene.called(_BREADED):
        puddle = Shape(paler(scene.sauce(GOLD), 0.08), g.blob(scene.rng, 138, 92, 0.04), turn=turn, lift=1.5)
        scene.put(puddle.lit(3, 0.6, 0.1, 10), 52j * pose)
    sides(scene, (side * 62 - 80j) * pose, (side * -52 - 88j) * pose)
    return turn


def _lay(scene: Scene, portion: Sprite, turn: float) -> None:
    at = g.polar(44, turn + 90)
    scene.put(portion, at)
    scene.garnish(62, 44, at)


def _carve(cut: Shape, inside: Colour) -> None:
    for x in (26, 60, 94):
        gash = g.wave(84, 3, 0.6) * g.polar(1, 100) + x
        cut.line(gash + 6, 14, inside, 0.95).cut(g.ribbon(gash, 2.5))


def steak(scene: Scene) -> None:
    turn = _set_plate(scene)
    meat = scene.lead("beef", "meat")
    colour = roasted(scene, meat.colour)
    outline = g.smooth([-150 - 10j, -92 - 92j, 20 - 62j, 138 - 66j, 142 + 34j, 20 + 78j, -106 + 76j])
    cut = Shape(colour, outline, turn=turn, lift=7)
    cut.line(outline[28:52] * 0.96, 12, (236, 184, 112), 0.8, taper=0.6)
    grill(cut, 82, opacity=0.7).speckle(scene.rng, 90, 1.1, CHAR).speckle(scene.rng, 40, 1.1, CREAM)
    if meat.stain:
        _carve(cut, (222, 112, 98))
    _lay(scene, cut.lit(5, 0.5, 0.2, edge=meat.accent, toast=deeper(colour, 0.4)), turn)


def cutlet(scene: Scene) -> None:
    turn = _set_plate(scene)
    breaded = scene.called(_BREADED)
    colour = GOLD if breaded else roasted(scene, (240, 182, 96))
    outline = g.smooth([-152 + 4j, -108 - 84j, 24 - 72j, 172 + 4j, 34 + 68j, -102 + 80j])
    cut = Shape(colour, outline, turn=turn, lift=7)
    if not breaded:
        grill(cut, 68, deeper(CRUST, 0.9), 0.6).speckle(scene.rng, 80, 1.1, CHAR, 0.6)
    if scene.having("cheese"):
        cut.fill(g.blob(scene.rng, 64, 42, 0.1) - 48, paler(CHEESE), 0.95)
    _carve(cut, CREAM)
    rough = 0.55 if breaded else 0.18
    _lay(scene, cut.lit(5, 0.4, rough, 4, edge=deeper(colour, 0.4), toast=deeper(colour)), turn)


def fish(scene: Scene) -> None:
    turn = _set_plate(scene)
    flesh = scene.lead("cod", "fish")
    breaded = scene.called(_BREADED)
    colour = GOLD if breaded else mix(flesh.colour, roasted(scene, flesh.colour), 0.5)
    outline = g.smooth([-132 - 64j, 0 - 66j, 140 - 34j, 140 + 30j, 64j, -128 + 64j], 0.16)
    fillet = Shape(colour, outline, turn=turn, lift=7)
    for x in () if breaded else range(-140, 130, 23):
        fillet.line(g.smooth([x - 66j, x + 26, x + 66j], 0.2)[:14], 3.4, flesh.accent, 0.75, taper=0.7)
    fillet.speckle(scene.rng, 70, 1, CHAR, 0.6)
    sear = mix(deeper(colour), (214, 124, 30), 0.75)
    _lay(scene, fillet.lit(6, 0.4, 0.5 if breaded else 0.12, edge=sear, toast=mix(GOLD, sear, 0.5)), turn)
    scene.arrange([scene.lead("lemon", "citrus")], [g.polar(130, turn + 52)], 1.5)


def whole_fish(scene: Scene) -> None:
    scene.serve(PLATTER)
    pool(scene, scene.sauce((240, 206, 120)), 160, 90)
    scene.scatter(cooked(scene.having(*PLANTS))[:3], 14, 165, 105, size=1.15)
    tail = g.smooth([110, 196 - 54j, 176, 196 + 54j], 0.08)
    body = Shape((190, 198, 198), g.lens(160, 58) - 20, tail, g.lens(62, 22) - 46j, turn=-10, lift=7)
    body.fill(g.oval(180, 40) - 50j, (84, 106, 124), 0.75).fill(g.oval(150, 24) + 44j - 20, CREAM, 0.7)
    for x in (-50, -14, 22, 58):
        body.line(g.arc(12, 36, -80, 80) + x, 8, CHAR, 0.8, 1).line(
            g.arc(12, 32, -80, 80) + x, 4, CREAM, 1, 1
        )
    body.line(g.arc(26, 44, -75, 75) - 122, 3, CHAR, 0.5)
    body.fill(g.oval(8) - 140 - 8j, CREAM).fill(g.oval(4.5) - 140 - 8j, CHAR)
    scene.put(body.lit(12, 0.5, 0.15, toast=(206, 156, 84)))
    scene.arrange([scene.lead("lemon", "citrus")], [30 + 88j, 84 + 76j], 1.5)
    scene.garnish(100, 50)


def sausages(scene: Scene) -> None:
    turn = _set_plate(scene)
    link = Shape((186, 98, 46), g.smooth(g.ribbon(g.arc(150, 60, 42, 138)[::5] - 50j, 42)), turn=turn, lift=5)
    sausage = grill(link, 81, opacity=0.45).lit(9, 0.7, toast=(140, 62, 26))
    scene.put(sausage, *(g.polar(down, turn + 90) for down in (4, 50, 96)))
    scene.garnish(70, 40, g.polar(50, turn + 90))


def slices(scene: Scene) -> None:
    turn = _set_plate(scene)
    item = scene.lead("tofu", *PROTEINS, "curd")
    cut = grill(Shape(roasted(scene, item.colour), g.box(30, 62, 10), turn=turn + 10, lift=5), 54)
    scene.put(
        cut.lit(4, 0.5, 0.2, edge=item.accent), *(g.polar(1, turn) * (x + 46j) for x in range(-96, 100, 48))
    )
    scene.garnish(80, 44, g.polar(46, turn + 90))
