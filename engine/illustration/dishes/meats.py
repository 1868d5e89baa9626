"""Meat and fish as the centre of a plate."""

from engine.illustration import geometry as g
from engine.illustration.colour import CHAR, CREAM, CRUST, GOLD, WOOD, deeper, mix, paler
from engine.illustration.dishes.parts import dipping_sauce, greens, grill, pool, roasted, sides
from engine.illustration.foods import coated, food
from engine.illustration.light import Sprite
from engine.illustration.scene import PLANTS, PROTEINS, Scene
from engine.illustration.shape import Shape
from engine.illustration.vessels import BOARD, PLATE, PLATTER

_SKIN = (222, 146, 58)
_BREADED = (
    "fried|schnitzel|katsu|tonkatsu|milanese|milanesa|breaded|crispy|crusted|parmesan|cordon bleu|chips"
)


def _plate_up(scene: Scene, portion: Sprite) -> None:
    scene.serve(PLATE, "fork")
    if scene.having("sauce", "dairy") and not scene.called(_BREADED):
        pool(scene, scene.sauce(GOLD), 122, 84, -14 + 42j)
    sides(scene, 62 - 84j, -46 - 98j)
    scene.put(portion, -4 + 38j)
    scene.garnish(70, 40, 36j)


def steak(scene: Scene) -> None:
    meat = scene.lead("beef", "meat")
    colour = roasted(scene, meat.colour)
    outline = g.smooth([-140 - 10j, -84 - 84j, 20 - 60j, 130 - 58j, 134 + 30j, 20 + 72j, -100 + 70j])
    cut = Shape(colour, outline, turn=scene.rng.uniform(-24, 6), lift=7)
    cut.line(outline[28:52] * 0.96, 11, (232, 178, 108), 0.75, taper=0.6)
    grill(cut, 82).speckle(scene.rng, 90, 1.1, CHAR).speckle(scene.rng, 30, 1, CREAM)
    _plate_up(scene, cut.lit(7, 0.4, 0.25, edge=meat.accent, toast=deeper(colour, 0.4)))


def cutlet(scene: Scene) -> None:
    breaded = scene.called(_BREADED)
    colour = GOLD if breaded else roasted(scene, (232, 172, 92))
    outline = g.smooth([-142 + 4j, -100 - 76j, 20 - 64j, 160 + 4j, 30 + 62j, -96 + 72j])
    cut = Shape(colour, outline, turn=scene.rng.uniform(-24, 6), lift=7)
    if not breaded:
        grill(cut, 68, deeper(colour, 1), 0.65).speckle(scene.rng, 80, 1.1, CHAR, 0.6)
    for x in (22, 54, 86):
        gash = g.wave(80, 3, 0.6) * g.polar(1, 100) + x
        cut.line(gash + 4, 9, CREAM, 0.9).cut(g.ribbon(gash, 3))
    _plate_up(
        scene, cut.lit(7, 0.35, 0.55 if breaded else 0.18, 4, edge=deeper(colour, 0.4), toast=deeper(colour))
    )


def fish(scene: Scene) -> None:
    flesh = scene.lead("cod", "fish")
    breaded = scene.called(_BREADED)
    colour = GOLD if breaded else mix(flesh.colour, roasted(scene, flesh.colour), 0.6)
    outline = g.smooth([-126 - 58j, 118 - 48j, 130 + 40j, -122 + 60j], 0.13)
    fillet = Shape(colour, outline, turn=scene.rng.uniform(-24, 6), lift=7)
    for x in () if breaded else range(-130, 120, 21):
        fillet.line(g.arc(30, 66, -80, 80) + x, 3.4, flesh.accent, 0.75, taper=0.7)
    fillet.speckle(scene.rng, 70, 1, CHAR, 0.6)
    sear = mix(deeper(colour), CRUST, 0.55)
    _plate_up(scene, fillet.lit(6, 0.4, 0.5 if breaded else 0.12, edge=sear, toast=mix(colour, sear, 0.6)))
    scene.arrange([scene.lead("lemon", "citrus")], [116 + 84j], 1.5)


def whole_fish(scene: Scene) -> None:
    scene.serve(PLATTER)
    pool(scene, scene.sauce((240, 206, 120)), 160, 90)
    scene.scatter(scene.having(*PLANTS)[:3], 22, 165, 105, size=1.15)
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


def _trimmings(scene: Scene) -> None:
    trimmings = scene.having(*PLANTS, "citrus", "fruit")[:3]
    ring = g.stretch(g.around(22, 1), 176, 116)
    scene.arrange([food("arugula")], ring[::2], 1.2)
    scene.arrange(trimmings, ring if len(trimmings) > 1 else ring[1::3], 1.25)


def roast(scene: Scene) -> None:
    scene.serve(scene.rng.choice((PLATTER, BOARD)))
    _trimmings(scene)
    meat = scene.lead("beef", "meat")
    crust = roasted(scene, mix(meat.colour, meat.accent, 0.45))
    rare = meat.shape == "chunk" and meat.stain > 0
    inside = (214, 112, 98) if rare else paler(meat.colour, 0.45)
    joint = Shape(crust, g.box(84, 72, 44), turn=-8, lift=8).speckle(scene.rng, 160, 1.3, CHAR)
    for x in (-44, -6, 32):
        joint.line(g.arc(12, 76, 95, 265) + x, 4, CHAR, 0.4)
    scene.put(joint.lit(16, 0.45, 0.3, toast=deeper(crust, 0.5)), -66 + 4j)
    outline = g.blob(scene.rng, 46, 70, 0.025)
    carved = Shape(crust, outline, turn=6, lift=5).fill(outline * 0.89 + 2, paler(meat.colour, 0.3))
    carved.fill(outline * 0.74 + 2, inside).speckle(scene.rng, 80, 1.3, paler(inside), 0.5)
    scene.put(carved.lit(3, 0.3, 0.15), -2 - 4j, 36 - 4j, 72, 106 + 8j)
    scene.garnish(50, 44, -84)


def _drumstick(scene: Scene, turn: float, scale: float, crisp: bool) -> Sprite:
    colour = roasted(scene, _SKIN)
    flesh = g.smooth([-66, -52 - 38j, 0 - 36j, 36 - 12j, 50 - 9j, 50 + 9j, 36 + 12j, 36j, -52 + 38j])
    bone = [g.box(24, 6, 2) + 58, g.oval(8) + 80 - 5j, g.oval(8) + 80 + 5j]
    leg = Shape(colour, flesh, *bone, turn=turn, scale=scale, lift=5)
    leg.fill(g.box(24, 20) + 73, (246, 226, 186)).speckle(scene.rng, 50, 1.1, CHAR, 0.5)
    return leg.lit(9, 0.5, 0.6 if crisp else 0.2, edge=deeper(colour, 0.25), toast=deeper(colour, 0.6))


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
        scene.put(_drumstick(scene, turn + 12, 0.92, scene.called(_BREADED)), g.polar(84, turn))
    scene.garnish(100)
    dipping_sauce(scene, 112 + 40j)


def ribs(scene: Scene) -> None:
    scene.serve(BOARD)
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
    scene.serve(scene.rng.choice((PLATTER, BOARD)))
    greens(scene, -140 - 76j)
    meats = coated(
        scene.having(*PROTEINS)[:1] or scene.chunks[:1] or [food("chicken")], roasted(scene, _SKIN), 0.4
    )
    bites = [*meats, *scene.having("vegetable", "fruit")[:2]]
    if meats[0].shape == "mince":
        bites = [food("kofta")]
    stick = Shape(paler(WOOD), g.box(176, 3, 2), turn=-16, lift=3).lit(1.5)
    for row in (-14 - 68j, 0, 14 + 68j):
        scene.put(stick, row)
        scene.arrange(bites, [row + g.polar(x, -16) for x in range(-116, 110, 31)], 1.5)
    scene.garnish(120, 80)
    dipping_sauce(scene, 158 + 100j)
