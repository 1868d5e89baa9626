"""What data sets, outside lists and calibrations may be called."""

import os
import re

from engine.errors import PalateError
from engine.models.registry import MODELS

NAME = re.compile(r"[^\W_][\w.-]{0,63}")
WINDOWS_OWN = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?|.*\.", re.IGNORECASE)
KEY = re.compile(r".+-[0-9a-f]{12}")
LONGEST_LABEL = 64


def valid_name(name: str, reserved: str) -> str:
    """A data set's name is also its folder's."""
    if (
        not NAME.fullmatch(name)
        or name.lower() == reserved
        or (os.name == "nt" and WINDOWS_OWN.fullmatch(name))
    ):
        raise PalateError(
            f"A data set cannot be called {name!r}. Use up to 64 letters, digits, '.', '-' or '_', "
            f"starting with a letter or digit, and not {reserved!r}."
        )
    return name


def valid_label(label: str) -> str:
    """A label stands where a model's name, a checkpoint's key or its label can, so it may be like none."""
    is_plain = 0 < len(label) <= LONGEST_LABEL and label.isprintable() and label == label.strip()
    shown = {entry.label + preset for entry in MODELS.values() for preset in ("", " tuned", " paper")}
    if not is_plain or label in MODELS or label in shown or KEY.fullmatch(label):
        raise PalateError(
            f"A recommender cannot be called {label!r}. Use up to {LONGEST_LABEL} printable characters, "
            "and not the name of a model."
        )
    return label
