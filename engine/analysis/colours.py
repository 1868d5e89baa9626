"""The colours that the pages and the audit's report share.

After Okabe and Ito and Paul Tol, in tones that read on light and dark alike.
"""

from collections.abc import Iterable

GREEN, ORANGE, PURPLE, BLUE, VERMILION = "#009E73", "#E69F00", "#B565A7", "#2F86C5", "#D55E00"
SKY, OLIVE, GREY = "#56B4E9", "#999933", "#8C8781"
HISTORY, LIST, HELD_OUT = ORANGE, GREEN, PURPLE

_GROUPS = {
    **dict.fromkeys(("light", "low", "selected"), BLUE),
    **dict.fromkeys(("hearty", "high"), VERMILION),
    **dict.fromkeys(("none", "others"), GREY),
}


def group_colours(groups: Iterable[str]) -> dict[str, str]:
    """Pass all of a rule's groups, in its own order, so that filtering never recolours one."""
    spare = (BLUE, ORANGE, SKY, VERMILION, OLIVE, PURPLE, GREEN)  # The map's lines have the last two.
    return {group: _GROUPS.get(group, spare[place % len(spare)]) for place, group in enumerate(groups)}
