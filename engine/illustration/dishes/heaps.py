"""Pasta, rice and other dishes heaped on a plate or in a pan."""

from dataclasses import replace

from engine.illustration import geometry as g
from engine.illustration.colour import CHEESE, CREAM, DOUGH, GOLD, TOMATO, WHITE, deeper, mix, paler, soaked
from engine.illustration.dishes.parts import dipping_sauce, drizzle, fry_heap, pool, skillet, tortilla_chip
from engine.illustration.foods import Food, carved, coated, cooked, food, stained
from engine.illustration.scene import PLANTS, PROTEINS, Scene
from engine.illustration.shape import Shape
from engine.illustration.staples import noodles as nest
from engine.illustration.staples import rice as grains
from engine.illustration.vessels import BOWL, PLATE, PLATTER


def pasta(scene: Scene) -> None:
    scene.serve(PLATE, "fork")
    named = [food(shape) for shape in ("gnocchi", "ravioli") if scene.called(shape)]
    base = named[0] if named else scene.lead("spaghetti", "noodle", "pasta")
    sauce = scene.sauce(CHEESE, 0.6)
    ladled = any(item.shape in ("mince", "ball") for item in scene.chunks)
    share = 0.12 if ladled else 0.5
    if base.group == "noodle":
        scene.put(nest(scene.rng, soaked(base.colour, sauce, share), 142, base.shape == "band"))
    else:
        pool(scene, sauce, 126, 124)
        scene.scatter(coated([base], sauce, share), 56, 124, size=1.25)
        scene.scatter(coated([base], sauce, share / 2), 16, 88, size=1.25)
    if ladled:
        pool(scene, mix(sauce, TOMATO, 0.5), 80, 74)
        scene.scatter(coated(scene.chunks[:1], sauce), 10, 54, size=1.2)
    else:
        scene.scatter(scene.chunks[:3] if scene.having(*PROTEINS, *PLANTS) else [], 13, 104, size=1.15)
    scene.scatter([food("parmesan")] if scene.having("cheese") else [], 6, 50)
    scene.garnish(85)


def noodles(scene: Scene) -> None:
    scene.serve(PLATE, "chopsticks")
    base, sauce = scene.lead("noodle", "noodle"), scene.sauce(GOLD)
    scene.put(nest(scene.rng, mix(base.colour, mix(sauce, GOLD, 0.5), 0.6), 142, base.shape == "band"))
    scene.scatter([carved(item) for item in scene.chunks], 17, 112, size=1.2)
    scene.arrange(scene.having("citrus")[:1], [122 + 84j], 1.5)
    scene.garnish(95)


def _pilaf(scene: Scene, count: int) -> None:
    dyes = (
        [food("tomato")]
        if scene.called("red|mexican|spanish|jambalaya|jollof")
        else scene.having("sauce", "spice")
    )
    colour = soaked(CREAM, stained(DOUGH, dyes, 3), 0.45 if dyes else 0.15)
    scene.put(grains(colour, 146))
    bits = (
        scene.chunks
        + scene.having("dried")
        + [Food("egg", "dice", CHEESE, GOLD) for _ in scene.having("egg")]
    )
    scene.scatter(bits, min(count, 4 + 7 * len(bits)), 118, size=1.15)
    scene.garnish(105)


def rice(scene: Scene) -> None:
    scene.serve(scene.rng.choice((PLATE, BOWL)), "fork")
    _pilaf(scene, 22)


def paella(scene: Scene) -> None:
    skillet(scene)
    _pilaf(scene, 16)
    scene.arrange([*scene.having("shellfish"), food("lemon")], g.around(8, 104), 1.5)


def stir_fry(scene: Scene) -> None:
    if scene.rng.random() < 0.5:
        skillet(scene)
    else:
        scene.serve(PLATE, "fork")
    sauce = scene.sauce((190, 104, 40), 3)
    pool(scene, sauce, 136, 134)
    chunks = coated(scene.chunks + scene.having("fruit")[:1], sauce, 0.18)
    scene.scatter(chunks, 40, 122, size=1.4)
    scene.scatter(chunks, 18, 92, size=1.4)
    scene.scatter(scene.having("herb", "topping")[:2], 8, 105, size=1.3)
    scene.garnish(100)


def vegetables(scene: Scene) -> None:
    scene.serve(PLATTER)
    plants = scene.having(*PLANTS)[:5] or [food("carrot"), food("zucchini")]
    plants = coated(plants, scene.sauce(GOLD), 0.2)
    scene.scatter(plants, 64, 168, 110, size=1.5)
    scene.scatter(plants + scene.having("meat")[:1], 22, 126, 76, size=1.5)
    scene.scatter(scene.having("cheese")[:1], 7, 110, 70)
    scene.garnish(130, 85)


def seafood(scene: Scene) -> None:
    scene.serve(PLATE, "fork")
    catch = scene.having("shellfish", "fish")[:3] or [food("shrimp")]
    if scene.called("tempura|fried|fritti|pepper squid|coconut"):
        catch = [replace(item, colour=(242, 190, 96), accent=GOLD) for item in catch]
        scene.scatter([food("lettuce")], 12, 104, size=1.6)
    else:
        pool(scene, scene.sauce((246, 206, 100), 12), 142, 138)
    scene.scatter(cooked(scene.having(*PLANTS))[:3], 16, 118)
    scene.arrange(catch, [*g.around(9, 102), *g.around(3, 38)], 1.75)
    scene.arrange([scene.lead("lemon", "citrus")], [118 + 92j, 146 + 50j], 1.5)
    scene.garnish(110)


def fries(scene: Scene) -> None:
    scene.serve(PLATE)
    fry_heap(scene, 80, 100, -10)
    scene.scatter(scene.having("meat", "cheese")[:2], 10, 80)
    scene.garnish(80)
    dipping_sauce(scene, 118 + 80j)


def mash(scene: Scene) -> None:
    scene.serve(BOWL, "spoon")
    colour = paler(scene.lead("potato", "starch", "vegetable").colour, 0.35)
    heap = Shape(colour, g.blob(scene.rng, 144, wobble=0.025))
    heap.line(g.spiral(125, 2.8), 13, deeper(colour), 0.5, 0.7).fill(
        g.blob(scene.rng, 42), (248, 200, 70), 0.8
    )
    scene.put(heap.lit(18, 0.2, 0.3, 16))
    scene.place(replace(food("tofu"), accent=CHEESE), 0, 1.2)
    scene.garnish(100)


def nachos(scene: Scene) -> None:
    scene.serve(PLATTER)
    chips = [tortilla_chip(scene) for _ in range(5)]
    for step, place in enumerate(g.spread(scene.rng, 40, 152, 96)):
        scene.put(chips[step % len(chips)], place)
    drizzle(scene, scene.lead("cheddar", "cheese").colour, 110, 50)
    scene.scatter(scene.chunks, 20, 130, 80)
    scene.place(food("sour cream"), 0, 1.7)
    scene.garnish(120, 80)


def stuffed(scene: Scene) -> None:
    scene.serve(PLATE, "fork")
    shell = scene.lead("red pepper", "vegetable", "starch")
    cup = Shape(shell.colour, g.frill(66, 62, 4, 0.1), lift=7).fill(g.oval(50), deeper(shell.colour, 0.6))
    filling = Shape(CHEESE if scene.having("cheese") else DOUGH, g.blob(scene.rng, 46), lift=2)
    places = g.around(4, 92, scene.rng.uniform(20, 70))
    scene.put(cup.lit(8, 0.6, edge=shell.accent), *places)
    scene.put(filling.lit(9, 0.3, 0.5, toast=(200, 116, 44)), *places)
    for place in places:
        scene.scatter([item for item in scene.chunks if item != shell], 3, 24, at=place, size=0.7)
        scene.garnish(26, at=place)


def cobs(scene: Scene) -> None:
    scene.serve(PLATTER)
    cob = Shape(GOLD, g.box(140, 36, 30), turn=-10, lift=6)
    for x in range(-138, 140, 12):
        for y in range(-30, 31, 12):
            cob.fill(g.box(5.3, 5.3, 3) + x + y * 1j, mix((252, 212, 70), CREAM, scene.rng.random() / 3))
    scene.put(cob.lit(12, toast=(200, 120, 40)), -76j - 12, 0, 76j + 12)
    scene.scatter(scene.having("cheese")[:1], 14, 120, 90, size=0.7)
    scene.garnish(130, 95)


def covered(scene: Scene) -> None:
    scene.serve(PLATE, "fork", WHITE)
    enamel = scene.setting.glazes[-1]
    lid = Shape(enamel, g.oval(146), lift=9)
    for radius in (134, 92):
        lid.line(g.arc(radius, radius, 0, 362), 2.5, deeper(enamel), 0.6)
    scene.put(lid.lit(34, 0.35))
    scene.put(Shape((216, 180, 112), g.oval(24), lift=7).lit(8, 0.8))
