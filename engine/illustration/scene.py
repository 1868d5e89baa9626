"""One picture in the making: its canvas, its foods, and the moves that dishes share."""

from collections.abc import Sequence
from random import Random

from engine.illustration import geometry as g
from engine.illustration.colour import WOOD, Colour
from engine.illustration.foods import Food, food, stained
from engine.illustration.keywords import matches, phrases
from engine.illustration.light import Sprite
from engine.illustration.pieces import DRAWINGS, POSES, piece
from engine.illustration.setting import SETTINGS, SIZE, napkin, tabletop, utensil
from engine.illustration.vessels import BOARD, RAMEKIN, SAUCER, Vessel, glazed

PROTEINS = ("meat", "fish", "shellfish")
PLANTS = ("vegetable", "starch", "pulse", "leaf")
TREATS = ("fruit", "nut", "chips", "dried")
_CENTRE = complex(*SIZE) / 2


class Scene:
    """Places are complex numbers, in pixels from the middle of the picture."""

    def __init__(self, name: str, foods: list[Food], seed: int) -> None:
        self.name, self.foods = name, foods
        self.rng = Random(seed)
        self.setting = self.rng.choice(SETTINGS)
        self.glaze = self.rng.choice(self.setting.glazes)
        self.canvas = tabletop(self.setting).copy()

    def called(self, keywords: str) -> bool:
        """Whether the dish's name holds one of the |-separated keywords."""
        return any(matches(self.name, phrases(keywords)))

    def having(self, *groups: str) -> list[Food]:
        return [item for item in self.foods if item.group in groups]

    def lead(self, default: str, *groups: str) -> Food:
        return next(iter(self.having(*groups)), food(default))

    @property
    def sweet(self) -> bool:
        return not self.having(*PROTEINS, *PLANTS, "aromatic", "cheese", "herb")

    @property
    def chunks(self) -> list[Food]:
        """What a savoury dish shows in pieces."""
        return (self.having(*PROTEINS, *PLANTS) or self.having("aromatic", "fruit"))[:5]

    def sauce(self, base: Colour, hold: float = 1) -> Colour:
        """`base` coloured by what melts into a sauce, tomatoes and beetroot among them."""
        liquids = self.having("sauce", "dairy", "spice", "cocoa")
        melting = [f for f in self.having(*PLANTS) if f.stain >= 2 and f.shape != "crescent"]
        return stained(base, [f for f in self.foods if f in liquids + melting], hold)

    def batter(self, base: Colour, *extra: str) -> Colour:
        """`base` coloured by cocoa, spice and the foods of any `extra` groups."""
        return stained(base, self.having("cocoa", "spice", *extra), 2)

    def put(self, sprite: Sprite, *places: complex) -> None:
        for place in places or (0,):
            sprite.stamp(self.canvas, _CENTRE + place)

    def place(self, item: Food, at: complex, size: float = 1) -> None:
        if item.shape in DRAWINGS:
            self.put(piece(item, size, self.rng.randrange(POSES)), at)

    def arrange(self, items: Sequence[Food], places: g.Points, size: float = 1) -> None:
        """One piece at each place, the first of `items` appearing twice as often as the others."""
        turns = [*items[1:2], *items[:1], *items[2:], *items[:1]]
        for step, place in enumerate(places if items else ()):
            self.place(turns[step % len(turns)], place, size)

    def scatter(
        self,
        items: Sequence[Food],
        count: int,
        rx: float,
        ry: float | None = None,
        at: complex = 0,
        size: float = 1,
    ) -> None:
        self.arrange(items, [at + place for place in g.spread(self.rng, count, rx, ry)], size)

    def garnish(self, rx: float, ry: float | None = None, at: complex = 0) -> None:
        """The dish's own herbs, seeds and toppings, or a little parsley."""
        herbs = self.having("herb")[:2] or [food("parsley")]
        for item in [*self.having("topping", "seed", "nut")[:2], *herbs]:
            whole = item.shape in ("herb", "sprig", "strip", "cube")
            count = 3 if whole else 2 + int(rx / 22)
            reach = 0.55 if whole else 1
            size = 1.2 if whole and item.group == "herb" else 0.9
            self.scatter([item], count, rx * reach, (ry or rx) * reach, at, size)

    def serve(self, vessel: Vessel, tool: str = "", colour: Colour | None = None) -> None:
        """Lay the table, with a napkin and a few of the ingredients, and set `vessel` down."""
        side = self.rng.choice((-1, 1))
        if self.rng.random() < 0.8:
            cloth = napkin(self.setting.cloth, self.setting.table, self.rng.random() < 0.4)
            self.put(cloth, side * 150 + (190j if vessel is SAUCER else 85j))
        if vessel.rx == vessel.ry:
            self._props(-side)
        if tool:
            self.put(utensil(tool), side * (vessel.rx + 27) + 30j)
        colour = colour or (WOOD if vessel is BOARD else self.glaze)
        self.put(glazed(vessel, colour), 84j if vessel is SAUCER else 0)

    def _props(self, side: int) -> None:
        spare = self.having("herb", "citrus", "topping", "nut", "fruit", "chips")
        if spare:
            corner = side * 198 - 132j
            self.put(glazed(RAMEKIN, self.setting.glazes[0]), corner)
            self.scatter(spare[:1], 3 if spare[0].group == "citrus" else 14, 20, at=corner, size=0.9)
            self.scatter(spare[-2:], 3, 26, 44, side * 203 + 125j, 1.2)
