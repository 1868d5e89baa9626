"""Words on pages. Anything from a data set, a URL or an error goes through `plain` or `html.escape`."""

import re
from functools import lru_cache
from html import escape

import numpy as np
import streamlit as st

from engine.api.browsing import listed as listed
from engine.api.types import Dataset

PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Links, emoji and arrows are found after escapes are read. An empty directive splits the text unseen.
REWRITTEN = re.compile(r"(?<=:)(?=\S)|(?<=www)(?=\.)|(?=@)|(?<=[-<>~])(?=[->=])", re.IGNORECASE)


def plain(text: object) -> str:
    """Markdown that shows `text` as typed, for labels, captions, tooltips and alerts."""
    parts = REWRITTEN.split(" ".join(str(text).split()))
    return ":red[]".join(PUNCTUATION.sub(r"\\\g<0>", part) for part in parts)


def answer(sentence: str, detail: str = "") -> None:
    """The page's answer, set large, with an optional quieter line. Both are shown as typed."""
    below = f'<p class="pl-detail">{escape(detail)}</p>' if detail else ""
    st.html(f'<p class="pl-answer">{escape(sentence)}</p>{below}')


def finding(sentence: str) -> None:
    """A section's answer, in bold, shown as typed."""
    st.markdown(f"**{plain(sentence)}**")


def note(text: str) -> None:
    """A quiet line, shown as typed."""
    st.html(f'<p class="pl-note">{escape(text)}</p>')


def kcal(value: float) -> str:
    return f"{value:,.0f} kcal" if np.isfinite(value) else "kcal unknown"


def noun(data: Dataset) -> str:
    """What this data set's items are called."""
    return "recipe" if data.has_recipes else "item"


def count(number: int, singular: str) -> str:
    return f"{number:,} {singular}{'' if number == 1 else 's'}"


@lru_cache(maxsize=8)
def item_column(data: Dataset, name: str) -> np.ndarray:
    """To read one value at a time, which is many times quicker from an array than from pandas."""
    return data.items[name].to_numpy()


def item_name(data: Dataset, item: int) -> str:
    """Its name or, where it has only an id, "Item 42"."""
    name, item_id = item_column(data, "name")[item], item_column(data, "item_id")[item]
    return f"{noun(data).capitalize()} {item_id}" if name == item_id else str(name)
