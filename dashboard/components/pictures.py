"""Pictures of recipes, small enough to travel inside the page."""

import base64
import io
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from PIL import Image

from dashboard.components.text import item_column
from engine.api.browsing import illustrate
from engine.api.context import DatasetContext

SMALL_SIDE = 140  # Pixels, at least.
KEPT = 2048  # About 40 kB each.


class Picture(NamedTuple):
    """Two data URLs, and whether it is the data set's "photo" or "illustration", or a "stand-in" for one."""

    large: str
    small: str
    kind: str


def picture(context: DatasetContext, item: int) -> Picture:
    data = context.data
    kind = item_column(data, "picture")[item]
    stored = _stored(context.stored.picture(item), context.stored.id, kind) if kind else None
    return stored or _drawn(item_column(data, "name")[item], tuple(data.items["ingredients"].iloc[item]))


@lru_cache(maxsize=KEPT)
def _drawn(name: str, ingredients: tuple[str, ...]) -> Picture:
    return _encoded(illustrate(name, ingredients), "stand-in")


@lru_cache(maxsize=KEPT)
def _stored(path: Path, import_id: str, kind: str) -> Picture | None:
    try:
        with Image.open(path) as image:
            return _encoded(image.convert("RGB"), kind)
    except OSError:
        return None


def _encoded(image: Image.Image, kind: str) -> Picture:
    """The browser crops and scales. Resampling here would take six times as long as the rest."""
    small = image.reduce(max(1, min(image.size) // SMALL_SIDE))
    return Picture(_data_url(image), _data_url(small), kind)


def _data_url(image: Image.Image) -> str:
    buffer = io.BytesIO()
    image.save(buffer, "JPEG")
    return f"data:image/jpeg;base64,{base64.b64encode(buffer.getvalue()).decode()}"
