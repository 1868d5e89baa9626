"""Pictures of recipes, small enough to travel inside the page."""

import base64
import io
from functools import lru_cache
from pathlib import Path

from PIL import Image, ImageOps

from dashboard.state.selection import Kitchen
from engine.illustration import illustrate

SIZE = (400, 300)


def picture(kitchen: Kitchen, item: int) -> tuple[str, str]:
    """A data URL, and whether it is the data set's "photo" or "illustration", or a "stand-in" drawn here."""
    items = kitchen.data.items
    kind = items["picture"].iloc[item]
    if kind and (stored := _stored(kitchen.stored.picture(item), kitchen.stored.digest)):
        return stored, kind
    return _drawn(items["name"].iloc[item], tuple(items["ingredients"].iloc[item])), "stand-in"


@lru_cache(maxsize=1024)
def _drawn(name: str, ingredients: tuple[str, ...]) -> str:
    return _data_url(illustrate(name, ingredients))


@lru_cache(maxsize=1024)
def _stored(path: Path, digest: str) -> str | None:
    try:
        with Image.open(path) as image:
            return _data_url(image)
    except OSError:
        return None


def _data_url(image: Image.Image) -> str:
    buffer = io.BytesIO()
    ImageOps.fit(image.convert("RGB"), SIZE).save(buffer, "JPEG", quality=82)
    return f"data:image/jpeg;base64,{base64.b64encode(buffer.getvalue()).decode()}"
