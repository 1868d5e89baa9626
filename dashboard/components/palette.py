"""The one palette. The colours that the audit's report shares are the engine's.

Thirteen models cannot all differ to every eye, so a chart also names them with labels or an axis.
"""

from engine.analysis import colours
from engine.analysis.colours import BLUE, GREEN, GREY, OLIVE, ORANGE, PURPLE, SKY, VERMILION
from engine.models.registry import MODELS

group_colours = colours.group_colours
HISTORY, LIST, CATALOGUE = colours.HISTORY, colours.LIST, GREY
GAIN, LOSS = BLUE, VERMILION

_MODELS = {"schgn": GREEN, "bcpmlp": PURPLE, "ease": ORANGE, "popularity": GREY}
_OTHER_MODELS = (SKY, OLIVE, "#CC6677", "#7B6FD0", "#44AA99", "#A6761D", "#6699CC", "#EE99AA", "#5F8F3E")


def model_colour(model: str) -> str:
    """By its name in the registry, such as "schgn"."""
    others = [name for name in MODELS if name not in _MODELS]
    return _MODELS.get(model) or _OTHER_MODELS[others.index(model) % len(_OTHER_MODELS)]
