"""How ingredients look, from tables/foods.csv."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

from PIL import ImageColor

from engine.illustration.colour import Colour, deeper, mix, soaked
from engine.illustration.keywords import Phrase, matches, phrases, read_table, subject, words


@dataclass(frozen=True)
class Food:
    group: str
    shape: str  # empty for what dissolves into the dish
    colour: Colour
    accent: Colour  # its skin, sear or veins
    stain: float = 0  # how strongly it colours a sauce or a batter


def _colour(digits: str) -> Colour:
    red, green, blue = ImageColor.getrgb(f"#{digits}")[:3]
    return red, green, blue


@cache
def _foods() -> dict[Phrase, Food]:
    foods = {}
    for row in read_table("foods.csv"):
        colour = _colour(row["colour"])
        accent = _colour(row["accent"]) if row["accent"] else deeper(colour)
        food = Food(row["group"], row["shape"], colour, accent, float(row["stain"]))
        foods.update(dict.fromkeys(phrases(row["keywords"]), food))
    return foods


def food(keyword: str) -> Food:
    return _foods()[words(keyword)]


def recognise(name: str, ingredients: Sequence[str]) -> list[Food]:
    """The dish's foods, most prominent first: what its name mentions, then the list's order."""
    known = _foods()
    heads = (next(matches(subject(text), known), None) for text in ingredients)
    listed = [known[head] for head in heads if head]
    named = [known[phrase] for phrase in matches(name, known)][::-1]
    # A name can mislead ("chicken fried steak"), so it adds only colour to a list of its own.
    leading = [f for f in named if f in listed or not listed or f.group in ("sauce", "spice")]
    return list(dict.fromkeys(leading + listed))


def stained(base: Colour, foods: Sequence[Food], hold: float = 1) -> Colour:
    """`base` coloured by `foods`, the first most; the higher `hold`, the more `base` resists."""
    total = hold
    for rank, item in enumerate(foods):
        # Squared, so that the strongest colour wins: an even blend of many is mud.
        weight = (item.stain / (1 + 0.13 * rank)) ** 2
        total += weight
        base = mix(base, item.colour, weight / total)
    return base


def coated(foods: Sequence[Food], sauce: Colour, share: float = 0.25) -> list[Food]:
    """The foods with some of a sauce's colour on them; vegetables keep their own."""
    return [
        replace(f, colour=soaked(f.colour, sauce, share), accent=soaked(f.accent, sauce, share))
        if f.group in ("meat", "fish", "starch", "pasta", "curd", "aromatic")
        else f
        for f in foods
    ]


def cooked(foods: Sequence[Food]) -> list[Food]:
    """The foods after simmering: leaves wilt, and tomatoes break up and drop back."""
    softened = {"slice": "dice", "leaf": "herb", "ruffle": "herb"}
    ordered = sorted(foods, key=lambda f: f.shape == "slice")
    return [replace(f, shape=softened.get(f.shape, f.shape)) for f in ordered]


def carved(item: Food) -> Food:
    """Red meat in thin slices, not chunks; any other food as it is."""
    whole = (item.group, item.shape) == ("meat", "chunk") and item != food("chicken")
    return replace(item, shape="carving") if whole else item
