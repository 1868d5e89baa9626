"""The one palette, after Okabe and Ito and Paul Tol, in tones that read on light and dark alike.

Thirteen models cannot all differ to every eye, so a chart also names them with labels or an axis.
"""

from collections.abc import Iterable

from engine.models.registry import MODELS

GREEN, ORANGE, PURPLE, BLUE, VERMILION = "#009E73", "#E69F00", "#B565A7", "#2F86C5", "#D55E00"
SKY, OLIVE, GREY = "#56B4E9", "#999933", "#8C8781"
CATEGORICAL = (GREEN, ORANGE, PURPLE, BLUE, VERMILION, SKY, OLIVE, GREY)

GAIN, LOSS = BLUE, VERMILION
HISTORY, LIST, HELD_OUT, CATALOGUE = ORANGE, GREEN, PURPLE, GREY

_MODELS = {"schgn": GREEN, "bcpmlp": PURPLE, "ease": ORANGE, "popularity": GREY}
_OTHER_MODELS = (SKY, OLIVE, "#CC6677", "#7B6FD0", "#44AA99", "#A6761D", "#6699CC", "#EE99AA", "#5F8F3E")
_GROUPS = {"light": BLUE, "hearty": VERMILION, "none": GREY}


def model_colour(model: str) -> str:
    """By its name in the registry, such as "schgn"."""
    others = [name for name in MODELS if name not in _MODELS]
    return _MODELS.get(model) or _OTHER_MODELS[others.index(model) % len(_OTHER_MODELS)]


def group_colours(groups: Iterable[str]) -> dict[str, str]:
    """Pass all of a rule's groups, in its own order, so that filtering never recolours one."""
    spare = CATEGORICAL[:-1]
    return {group: _GROUPS.get(group, spare[place % len(spare)]) for place, group in enumerate(groups)}
