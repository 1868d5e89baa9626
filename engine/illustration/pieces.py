"""A sprite for each shape in tables/foods.csv: one morsel, or a cluster of small bits."""

from collections.abc import Callable
from functools import lru_cache, partial
from random import Random

from engine.illustration import geometry as g
from engine.illustration import morsels
from engine.illustration.colour import mix
from engine.illustration.foods import Food
from engine.illustration.light import Sprite
from engine.illustration.morsels import Start
from engine.illustration.shape import Shape

POSES = 5


def _cluster(
    bit: g.Outline, count: int, reach: float, plump: float, start: Start, food: Food, rng: Random
) -> Sprite:
    bits = [
        bit * g.polar(rng.uniform(0.8, 1.15), rng.uniform(0, 360)) + place
        for place in g.spread(rng, count, reach)
    ]
    shape = start(food.colour, *bits, lift=max(1, plump * 0.8))
    for outline in bits:
        shape.fill(outline, mix(food.colour, food.accent, rng.uniform(0, 0.5)))
    return shape.lit(plump, 0.25 * plump)


DRAWINGS: dict[str, Callable[[Start, Food, Random], Sprite]] = {
    "arc": morsels.arc,
    "ball": morsels.ball,
    "beans": partial(_cluster, g.oval(8, 5), 3, 15, 2.4),
    "berry": morsels.berry,
    "carving": morsels.carving,
    "chunk": morsels.chunk,
    "crescent": morsels.crescent,
    "cube": morsels.cube,
    "dice": partial(_cluster, g.box(6.5, 5.5, 2), 2, 15, 1.6),
    "disc": morsels.disc,
    "dollop": morsels.dollop,
    "egg": morsels.egg,
    "elbow": morsels.elbow,
    "flecks": partial(_cluster, g.lens(6.5, 3.6), 4, 17, 0.8),
    "floret": morsels.floret,
    "gratings": partial(_cluster, g.box(6.5, 1.4, 1), 6, 17, 0.8),
    "herb": partial(morsels.leaf, size=0.62),
    "leaf": morsels.leaf,
    "lump": morsels.lump,
    "mince": partial(_cluster, g.frill(5.6, 4.8, 5, 0.2), 11, 20, 1.6),
    "mushroom": morsels.mushroom,
    "nut": morsels.nut,
    "olive": partial(morsels.ring, radius=10),
    "parcel": morsels.parcel,
    "peas": partial(_cluster, g.oval(5.8), 4, 16, 2.4),
    "pod": morsels.pod,
    "rasher": morsels.rasher,
    "ring": morsels.ring,
    "rings": morsels.rings,
    "round": morsels.round,
    "ruffle": partial(morsels.leaf, size=1.1, ruffled=True),
    "salami": morsels.salami,
    "seeds": partial(_cluster, g.oval(2.7, 1.5), 8, 18, 0.8),
    "shell": morsels.shell,
    "shreds": partial(_cluster, g.ribbon(g.wave(16, 1.2, 0.5), 4.6), 5, 13, 1),
    "shrimp": morsels.shrimp,
    "sprig": morsels.sprig,
    "strawberry": morsels.strawberry,
    "tomato": morsels.tomato,
    "slice": morsels.tomato,
    "sprout": morsels.sprout,
    "lentils": partial(_cluster, g.oval(3.8), 10, 19, 1.3),
    "tube": morsels.tube,
    "wedge": morsels.wedge,
}


@lru_cache(maxsize=2048)
def piece(food: Food, size: float, pose: int) -> Sprite:
    """One of a few poses of a piece: each is drawn once and stamped many times."""
    rng = Random(pose)
    start = partial(Shape, turn=pose * 360 / POSES + rng.uniform(-30, 10), scale=size, lift=2.5)
    return DRAWINGS[food.shape](start, food, rng)
