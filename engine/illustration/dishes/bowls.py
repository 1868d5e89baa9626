"""Soups, stews and other dishes eaten from a bowl."""

from engine.illustration import geometry as g
from engine.illustration.colour import CREAM, GOLD, WHITE, Colour, deeper, mix, paler
from engine.illustration.dishes.parts import drizzle, tortilla_chip
from engine.illustration.foods import coated, food, stained
from engine.illustration.light import veil
from engine.illustration.scene import PLANTS, PROTEINS, TREATS, Scene
from engine.illustration.shape import Shape
from engine.illustration.staples import noodles, rice
from engine.illustration.vessels import BOWL

_LEVEL = 150  # the radius of what fills a bowl


def _fill(scene: Scene, colour: Colour, rough: float, swirl: Colour | None = None) -> None:
    liquid = Shape(colour, g.oval(_LEVEL), lift=0)
    liquid.speckle(scene.rng, 70, 3.2, paler(mix(colour, GOLD, 0.5), 0.2), 0.4)
    liquid.speckle(scene.rng, 110, 1.1, deeper(colour, 0.9), 0.5)
    if swirl:
        path = g.spiral(104, 2.6) * g.polar(1, scene.rng.uniform(0, 360))
        liquid.line(path, 11, swirl, 0.88, taper=0.9)
    # The wall of the bowl shades the near side of what is in it.
    liquid.line(g.arc(_LEVEL, _LEVEL, 125, 335), 36, deeper(colour, 0.9), 0.24, taper=1)
    scene.put(liquid.lit(3, 0.5, rough, 16, edge=deeper(colour, 0.3)))


def _sink(scene: Scene, colour: Colour, depth: float) -> None:
    """Pour more over what is in the bowl, so that it lies under the surface."""
    scene.put(veil(colour, _LEVEL, depth))


def soup(scene: Scene) -> None:
    scene.serve(BOWL, "spoon")
    creamy = any(item.stain >= 2 for item in scene.having("dairy"))
    chunks = scene.chunks
    lead = chunks[0] if chunks else food("onion")
    blended = scene.called("bisque|cream|gazpacho|vichyssoise|veloute|salmorejo") or (
        lead.group in PLANTS and not scene.having(*PROTEINS) and len(chunks) <= 3 and lead.stain > 0.8
    )
    if blended:
        colour = mix(scene.sauce(GOLD, 0.3), lead.colour, 0.55 if lead.group in PLANTS else 0.1)
        _fill(scene, colour, 0.05, CREAM if sum(colour) < 620 else GOLD)
        topping = food("crouton") if lead.shape in ("tomato", "cube", "disc", "chunk") else lead
        scene.scatter([topping], 6, 40, at=26 - 14j, size=0.9)
        scene.garnish(75)
        return
    colour = scene.sauce((238, 184, 84), 0.6 if creamy else 2)
    _fill(scene, colour, 0.05)
    chunks += scene.having("pasta", "aromatic")[:2]
    scene.scatter(chunks, 26, 120)
    _sink(scene, colour, 0.5)
    scene.scatter(chunks, 19, 108, size=1.2)
    scene.garnish(95)


def noodle_soup(scene: Scene) -> None:
    scene.serve(BOWL, "chopsticks")
    broth = scene.sauce((228, 168, 78), 4)
    _fill(scene, broth, 0.05)
    strand = scene.lead("noodle", "noodle")
    scene.put(noodles(scene.rng, strand.colour, 118, strand.shape == "band"), -6 + 6j)
    _sink(scene, broth, 0.22)
    start = scene.rng.uniform(0, 360)
    for step, item in enumerate([*scene.having("egg")[:1], *scene.chunks][:4]):
        large = item.group in ("egg", *PROTEINS)
        places = g.arc(88, 88, start + step * 80, start + step * 80 + 50)[
            :: 22 if item.group == "egg" else 10
        ]
        scene.arrange([item], places, 1.7 if large else 1.3)
    scene.garnish(62)


def stew(scene: Scene) -> None:
    scene.serve(BOWL, "spoon")
    gravy = scene.sauce((168, 84, 34), 5)
    _fill(scene, gravy, 0.2)
    chunks = coated(scene.chunks, gravy)
    scene.scatter(chunks, 34, 122, size=1.2)
    _sink(scene, gravy, 0.5)
    scene.scatter(chunks, 24, 106, size=1.4)
    scene.arrange(scene.having("dairy")[:1], [8 - 6j], 1.5)
    scene.garnish(90)


def curry(scene: Scene) -> None:
    scene.serve(BOWL, "spoon")
    gravy = scene.sauce((224, 134, 36), 5)
    if scene.called("palak|saag|green"):
        gravy = mix(gravy, (96, 146, 52), 0.8)
    with_rice = bool(scene.having("grain")) or scene.rng.random() < 0.45
    _fill(scene, gravy, 0.16, CREAM if scene.having("dairy") and not with_rice else None)
    chunks = coated(scene.chunks, gravy, 0.35)
    scene.scatter(chunks, 20, 120, size=1.2)
    _sink(scene, gravy, 0.55)
    scene.scatter(chunks, 15, 102, size=1.4)
    if with_rice:
        scene.put(rice(WHITE, 80), g.polar(70, scene.rng.uniform(120, 260)))
    scene.scatter([food("chili")], 2, 60)
    scene.garnish(85)


def porridge(scene: Scene) -> None:
    scene.serve(BOWL, "spoon")
    colour = scene.batter((246, 228, 188))
    if scene.called("smoothie|acai"):
        colour = stained(colour, scene.having("fruit"))
    _fill(scene, colour, 0.1)
    scene.put(rice(colour, 128))
    _sink(scene, colour, 0.55)
    toppings = scene.having(*TREATS) or scene.chunks or [food("blueberry"), food("almond")]
    if scene.sweet:
        drizzle(scene, GOLD, 60, 34, -36 + 30j)
    for step, item in enumerate(toppings[:3]):
        scene.scatter([item], 8, 40, at=g.polar(72, -80 + step * 72), size=1.25)
    if not scene.sweet:
        scene.garnish(70)


def bowl(scene: Scene) -> None:
    if scene.called("smoothie|acai|yogurt"):
        porridge(scene)
        return
    scene.serve(BOWL, "chopsticks" if scene.having("seed", "sauce") else "fork")
    scene.put(rice(WHITE, 146))
    heaps = coated(scene.chunks, scene.sauce(GOLD)) or [food("avocado")]
    heaps = (heaps * 5)[:5]
    for item, place in zip(heaps, g.around(5, 88, scene.rng.uniform(0, 72)), strict=True):
        scene.scatter([item], 13, 40, at=place, size=1.2)
    scene.arrange(scene.having("egg")[:1], [0], 1.8)
    scene.garnish(80)


def salad(scene: Scene) -> None:
    scene.serve(BOWL, "fork")
    toppings = [f for f in scene.foods if f.group in (*PROTEINS, *PLANTS, "fruit", "egg", "pasta")]
    toppings = toppings[:6] or [food("lettuce"), food("tomato")]
    leaves = scene.having("leaf")
    if scene.having("grain"):
        scene.put(rice((240, 214, 150), 146))
    elif leaves or toppings[0].group in PROTEINS:
        leaves = leaves or [food("lettuce")]
        scene.arrange(leaves, g.around(15, 116), 1.5)
        scene.scatter(leaves, 20, 96, size=1.5)
    else:
        scene.scatter(toppings[:2], 80, 126, size=1.4)
    scene.scatter([f for f in toppings if f.group != "leaf"], 28, 112, size=1.3)
    scene.scatter(scene.having("cheese")[:1], 9, 95, size=1.25)
    scene.garnish(100)


def fruit(scene: Scene) -> None:
    scene.serve(BOWL, "spoon")
    fruits = scene.having("fruit", "citrus", "meat")[:6] or [food("strawberry"), food("kiwi")]
    scene.scatter(fruits, 44, 122, size=1.5)
    scene.scatter(fruits, 22, 98, size=1.5)
    scene.scatter(scene.having("nut")[:1], 6, 90)
    scene.arrange([food("mint")], g.around(3, 13), 1.2)


def dip(scene: Scene) -> None:
    scene.serve(BOWL)
    base = [f for f in scene.foods if f.group not in ("citrus", "herb", "plain") and f.stain]
    colour = mix(stained(CREAM, base, 0.3), base[0].colour, 0.5) if base else CREAM
    surface = Shape(colour, g.blob(scene.rng, 148, wobble=0.012), lift=2)
    groove = g.spiral(122, 2.7)
    surface.line(groove, 20, deeper(colour, 0.3), 0.55, 0.6).line(groove + 5 + 6j, 9, paler(colour), 0.8, 0.6)
    if not scene.sweet:
        surface.line(groove[8:50], 8, (226, 178, 44), 0.75, 1).speckle(scene.rng, 70, 1.2, (190, 66, 28))
    scene.put(surface.lit(8, 0.3, 0.16, 8))
    scene.scatter(scene.having(*PLANTS, "fruit")[:3], 9, 52, size=0.9)
    if scene.sweet:
        return
    scene.garnish(70)
    for turn in (5, 28, 50):
        scene.put(tortilla_chip(scene), g.polar(146, turn))
