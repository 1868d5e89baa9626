"""Colours as RGB triples, and the few that many dishes share."""

Colour = tuple[int, int, int]

WHITE: Colour = (255, 253, 247)
CREAM: Colour = (253, 243, 219)
DOUGH: Colour = (246, 218, 160)
PASTRY: Colour = (240, 192, 110)
GOLD: Colour = (235, 174, 78)
CRUST: Colour = (188, 108, 38)
CHAR: Colour = (78, 36, 16)
CHEESE: Colour = (253, 218, 122)
TOMATO: Colour = (212, 62, 32)
GREEN: Colour = (104, 164, 58)
CHOCOLATE: Colour = (88, 46, 28)
WOOD: Colour = (206, 158, 104)


def mix(start: Colour, end: Colour, share: float) -> Colour:
    """The colour `share` of the way from `start` to `end`."""
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(start, end, strict=True))
    return red, green, blue


def paler(colour: Colour, share: float = 0.3) -> Colour:
    return mix(colour, (255, 250, 228), share)


def deeper(colour: Colour, share: float = 0.3) -> Colour:
    """Darker and more saturated, as food is when it cooks: mixing in black would grey it."""
    red, green, blue = (round(255 * (c / 255) ** (1 + share) * (1 - share / 2)) for c in colour)
    return red, green, blue


def soaked(colour: Colour, sauce: Colour, share: float) -> Colour:
    """Mixed as dyes mix: pasta in a red sauce turns orange, where `mix` would give pink."""
    red, green, blue = (round(a ** (1 - share) * b**share) for a, b in zip(colour, sauce, strict=True))
    return red, green, round(blue * (1 - share / 2))
