"""Soups, stews and other dishes eaten from a bowl."""

from dataclasses import replace

from engine.illustration import geometry as g
from engine.illustration.colour import CHEESE, CREAM, CRUST, GOLD, WHITE, Colour, deeper, mix, paler
from engine.illustration.foods import Food, carved, coated, cooked, food, stained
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
    lead = scene.lead("onion", *PROTEINS, *PLANTS)
    blended = scene.called("bisque|cream|gazpacho|vichyssoise|veloute|salmorejo") or (
        lead.group in PLANTS and not scene.having(*PROTEINS, "curd") and len(chunks) <= 3 and lead.stain > 0.8
    )
    if blended:
        colour = mix(scene.sauce(GOLD, 0.3), lead.colour, 0.55 if lead.group in PLANTS else 0.1)
        _fill(scene, colour, 0.05, CREAM if sum(colour) < 620 else GOLD)
        topping = food("crouton") if lead.shape in ("slice", "cube", "disc", "chunk", "lentils") else lead
        scene.scatter([topping], 6, 40, at=26 - 14j, size=0.9)
        scene.garnish(75)
        return
    colour = scene.sauce((238, 184, 84), 0.6 if creamy else 2)
    _fill(scene, colour, 0.05)
    chunks += scene.having("pasta", "aromatic")[:2]
    if scene.called("wonton|matzo|dumpling|tortellini"):
        chunks = [food("wonton" if scene.called("wonton|tortellini") else "matzo"), *chunks[1:]]
    if scene.called("egg"):
        scene.scatter([Food("egg", "shreds", WHITE, CHEESE)], 24, 112, size=1.5)
    scene.scatter(chunks, 26, 120)
    _sink(scene, colour, 0.5)
    scene.scatter(chunks, min(19, 7 * len(chunks)), 108, size=1.15)
    if scene.called("french onion"):
        toast = Shape(CHEESE, g.blob(scene.rng, 66, 48), turn=-40).speckle(scene.rng, 30, 4, CRUST, 0.5)
        scene.put(toast.lit(7, 0.4, 0.3, 8, edge=CRUST, toast=GOLD), -36 - 36j, 36 + 34j)
    scene.garnish(95)


def noodle_soup(scene: Scene) -> None:
    scene.serve(BOWL, "chopsticks")
    broth = scene.sauce((236, 178, 80), 7)
    _fill(scene, broth, 0.05)
    strand = scene.lead("noodle", "noodle")
    scene.put(noodles(scene.rng, strand.colour, 118, strand.shape == "band"), -6 + 6j)
    _sink(scene, broth, 0.16)
    start = scene.rng.uniform(0, 360)
    for step, item in enumerate([*scene.having("egg")[:1], *scene.chunks][:4]):
        large = item.group in ("egg", *PROTEINS)
        places = g.arc(88, 88, start + step * 80, start + step * 80 + 50)[
            :: 22 if item.group == "egg" else 10
        ]
        scene.arrange([carved(item)], places, 1.7 if large else 1.3)
    scene.garnish(62)


def stew(scene: Scene) -> None:
    scene.serve(BOWL, "spoon")
    gravy = scene.sauce((168, 84, 34), 5)
    _fill(scene, gravy, 0.2)
    chunks = coated(scene.chunks, gravy, 0.12)
    if scene.called("meatball|albondigas"):
        chunks = [food("meatball")]
    scene.scatter(chunks, 34, 122, size=1.2)
    _sink(scene, gravy, 0.5)
    scene.scatter(chunks, min(24, 9 + 5 * len(chunks)), 106, size=1.35)
    scene.arrange(scene.having("dairy")[:1], [8 - 6j], 1.5)
    scene.garnish(90)


def curry(scene: Scene) -> None:
    scene.serve(BOWL, "spoon")
    gravy = scene.sauce((224, 134, 36), 5)
    if scene.called("palak|saag|green"):
        gravy = mix(gravy, (96, 146, 52), 0.8)
    with_rice = bool(scene.having("grain")) or scene.rng.random() < 0.3
    _fill(scene, gravy, 0.16, CREAM if scene.having("dairy") and not with_rice else None)
    chunks = coated(scene.chunks, gravy, 0.22)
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
    bits = scene.having(*TREATS) or scene.chunks
    if scene.sweet:
        honey = Shape(GOLD, g.ribbon(g.spiral(92, 2.4), 9, 0.7), lift=1)
        scene.put(honey.lit(2, 0.7, opacity=0.85))
    for step, item in enumerate(bits[:3]):
        scene.scatter([item], 11, 46, at=g.polar(72, -80 + step * 72), size=1.25)
    if not scene.sweet:
        scene.garnish(70)


def bowl(scene: Scene) -> None:
    if scene.called("smoothie|acai|yogurt"):
        porridge(scene)
        return
    scene.serve(BOWL, "chopsticks" if scene.having("seed", "sauce") else "fork")
    scene.put(noodles(scene.rng, CREAM, 142) if scene.having("noodle") else rice(WHITE, 146))
    heaps = [carved(item) for item in scene.having(*PROTEINS, *PLANTS)] or [food("avocado")]
    heaps = (heaps * 5)[:5]
    for item, place in zip(heaps, g.around(5, 88, scene.rng.uniform(0, 72)), strict=True):
        scene.scatter([item], 13, 40, at=place, size=1.2)
    scene.arrange(scene.having("egg")[:1], [0], 1.8)
    scene.garnish(80)


def salad(scene: Scene) -> None:
    scene.serve(BOWL, "fork")
    mixed = [f for f in scene.foods if f.group in (*PROTEINS, *PLANTS, "fruit", "egg", "pasta")]
    bits = mixed[:6] or [food("lettuce"), food("tomato")]
    if scene.called("slaw|coleslaw|rapees|grated"):
        bits = [replace(item, shape="shreds") for item in bits]
    if scene.called("tabbouleh"):
        bits = [food("parsley"), food("mint"), *cooked(bits)]
    leaves = scene.having("leaf")
    if scene.having("noodle"):
        scene.put(noodles(scene.rng, CREAM, 142))
    elif scene.having("grain") and not leaves:
        scene.put(rice((240, 214, 150), 146))
    elif leaves or bits[0].group in PROTEINS:
        leaves = leaves or [food("lettuce")]
        scene.arrange(leaves, g.around(15, 116), 1.5)
        scene.scatter(leaves, 20, 96, size=1.5)
    else:
        scene.scatter(bits[:2], 80, 126, size=1.4)
    scene.scatter([f for f in bits if f.group != "leaf"], min(30, 11 * len(bits)), 112, size=1.3)
    scene.scatter(scene.having("cheese")[:1], 9, 95, size=1.25)
    scene.garnish(100)


def fruit(scene: Scene) -> None:
    scene.serve(BOWL, "spoon")
    fruits = scene.having("fruit", "meat")[:6] or scene.having("citrus") or [food("strawberry"), food("kiwi")]
    if scene.called("poached|compote|stewed"):
        _fill(scene, scene.sauce(GOLD), 0.05)
        scene.arrange(fruits, g.around(7, 84), 2.2)
    else:
        scene.scatter(fruits, 44, 122, size=1.5)
        scene.scatter(fruits, 22, 98, size=1.5)
    scene.scatter(scene.having("nut")[:1], 6, 90)
    scene.arrange([food("mint")], g.around(3, 13), 1.2)
