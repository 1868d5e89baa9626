"""Pictures of recipes, small enough to travel inside the page."""

import base64
import io
from functools import lru_cache
from pathlib import Path

from PIL import Image, ImageOps

from dashboard.state.selection import Kitchen
from engine.illustration import illustrate

LARGE, SMALL = (400, 300), (200, 150)
Urls = dict[tuple[int, int], str]


def picture(kitchen: Kitchen, item: int, size: tuple[int, int]) -> tuple[str, str]:
    """A data URL, and whether it is the data set's "photo" or "illustration", or a "stand-in" drawn here."""
    items = kitchen.data.items
    kind = items["picture"].iloc[item]
    if kind and (stored := _stored(kitchen.stored.picture(item), kitchen.stored.digest)):
        return stored[size], kind
    return _drawn(items["name"].iloc[item], tuple(items["ingredients"].iloc[item]))[size], "stand-in"


@lru_cache(maxsize=1024)
def _drawn(name: str, ingredients: tuple[str, ...]) -> Urls:
    return _data_urls(illustrate(name, ingredients))


@lru_cache(maxsize=1024)
def _stored(path: Path, digest: str) -> Urls | None:
    try:
        with Image.open(path) as image:
            return _data_urls(image.convert("RGB"))
    except OSError:
        return None


def _data_urls(image: Image.Image) -> Urls:
    urls = {}
    for size in (LARGE, SMALL):
        buffer = io.BytesIO()
        ImageOps.fit(image, size).save(buffer, "JPEG", quality=82)
        urls[size] = f"data:image/jpeg;base64,{base64.b64encode(buffer.getvalue()).decode()}"
    return urls
