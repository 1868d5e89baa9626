"""One picture in the making: its canvas, its foods, and the moves that dishes share."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

from engine.illustration import geometry as g
from engine.illustration.colour import CHEESE, Colour
from engine.illustration.foods import Food, cooked, food, stained
from engine.illustration.keywords import matches, phrases
from engine.illustration.light import Sprite
from engine.illustration.pieces import DRAWINGS, POSES, piece
from engine.illustration.setting import IRON, SETTINGS, SIZE, backdrop, napkin, tabletop, utensil
from engine.illustration.vessels import BOARD, RAMEKIN, SAUCER, Vessel, glazed

PROTEINS = ("meat", "fish", "shellfish")
PLANTS = ("vegetable", "starch", "pulse", "leaf", "squash", "curd")
TREATS = ("fruit", "nut", "chips", "dried")
_WALNUT: Colour = (140, 92, 58)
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
        if self.having(*PROTEINS, "aromatic", "cheese", "leaf", "topping", "curd"):
            return False
        return bool(
            self.having("sugar", "cocoa", "chips") or (self.having("fruit") and not self.having(*PLANTS))
        )

    @property
    def chunks(self) -> list[Food]:
        """What a cooked dish shows in pieces."""
        return cooked((self.having(*PROTEINS, *PLANTS) or self.having("aromatic", "fruit"))[:5])

    def sauce(self, base: Colour, hold: float = 1) -> Colour:
        """`base` coloured by what melts into a sauce, tomatoes and beetroot among them."""
        melting = [f for f in self.having(*PLANTS) if f.stain >= 2 and f.shape != "crescent"]
        liquids = [f for f in self.foods if f in melting or f.group in ("sauce", "dairy", "spice", "cocoa")]
        if any(f.stain >= 2.4 for f in liquids):
            # Cream turns a red sauce orange, where a plain blend would give pink.
            liquids = [replace(f, colour=CHEESE, stain=1.3) if f.group == "dairy" else f for f in liquids]
        return stained(base, liquids, hold)

    def batter(self, base: Colour, *extra: str) -> Colour:
        """`base` coloured by cocoa, spice and the foods of any `extra` groups."""
        return stained(base, self.having("cocoa", "spice", "squash", *extra), 2)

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
        herbs = self.having("herb")[:2] or ([] if self.sweet else [food("parsley")])
        for item in [*self.having("topping", "seed", "nut")[:2], *herbs]:
            whole = item.shape in ("herb", "sprig", "rasher", "cube")
            count = 3 if whole else 2 + int(rx / 22)
            reach = 0.55 if whole else 1
            size = 1.2 if whole and item.group == "herb" else 0.9
            self.scatter([item], count, rx * reach, (ry or rx) * reach, at, size)

    def serve(self, vessel: Vessel, tool: str = "", colour: Colour | None = None) -> None:
        """Lay the table, with a napkin and a few of the ingredients, and set `vessel` down."""
        side = self.rng.choice((-1, 1))
        if vessel is SAUCER:
            self.face_wall()
        elif self.rng.random() < 0.85:
            self.put(
                napkin(self.setting.cloth, self.setting.table, self.rng.random() < 0.4), side * 150 + 85j
            )
        if vessel.rx == vessel.ry:
            self._props(-side)
        if tool:
            self.put(utensil(tool), side * (vessel.rx + 27) + 30j)
        if vessel is BOARD:
            colour = colour or (IRON if self.setting.wooden else _WALNUT)
        self.put(glazed(vessel, colour or self.glaze), 84j if vessel is SAUCER else 0)

    def face_wall(self) -> None:
        """Start a picture seen from the side."""
        self.canvas.paste(backdrop(self.setting))

    def _props(self, side: int) -> None:
        spare = self.having("herb", "citrus", "topping", "nut", "fruit", "chips")
        spare = [item for item in spare if item.shape != "seeds"]
        if spare:
            corner = side * 198 - 132j
            self.put(glazed(RAMEKIN, self.setting.glazes[0]), corner)
            self.scatter(spare[:1], 3 if spare[0].group == "citrus" else 14, 20, at=corner, size=0.9)
            self.scatter(spare[-2:], 3, 26, 44, side * 203 + 125j, 1.2)
