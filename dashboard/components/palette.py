"""The one palette. The colours that the audit's report shares are the engine's.

So many models cannot all differ to every eye, so a chart also names them with labels or an axis.
"""

from zlib import crc32

from engine.api.constants import MODELS, colours

BLUE, GREEN, GREY, OLIVE = colours.BLUE, colours.GREEN, colours.GREY, colours.OLIVE
ORANGE, PURPLE, SKY, VERMILION = colours.ORANGE, colours.PURPLE, colours.SKY, colours.VERMILION
group_colours = colours.group_colours
HISTORY, LIST, HELD_OUT, CATALOGUE = colours.HISTORY, colours.LIST, colours.HELD_OUT, GREY
GAIN, LOSS = BLUE, VERMILION

_BASELINES = {"ease": ORANGE, "popularity": GREY}
_IN_TURN = (
    GREEN,
    PURPLE,
    SKY,
    OLIVE,
    "#CC6677",
    "#7B6FD0",
    "#44AA99",
    "#A6761D",
    "#6699CC",
    "#EE99AA",
    "#5F8F3E",
)
_SAVED = ("#5B5BD6", "#B5446E", "#1D8FA3", "#AA4499")


def model_colour(kind: str, key: str = "") -> str:
    """By a model's name in the registry. Outside lists and calibrations go by their `key`."""
    if kind not in MODELS:
        return _SAVED[crc32(key.encode()) % len(_SAVED)]
    others = [name for name in MODELS if name not in _BASELINES]
    return _BASELINES.get(kind) or _IN_TURN[others.index(kind) % len(_IN_TURN)]
