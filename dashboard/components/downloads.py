"""The one download button."""

import mimetypes
import re
from collections.abc import Callable
from typing import Any

import streamlit as st

from dashboard.state import freshness, selection
from engine.errors import PalateError


def download(label: str, make: Callable[[], str | bytes], file_name: str, **options: Any) -> None:
    """`make` runs at the click, and only if the data set is still the one from which the page was drawn.

    file_name: its suffix sets the type. options: those of `st.download_button`.
    """
    name, drawn = selection.name(), freshness.drawn_from()

    def fresh() -> bytes:
        if freshness.identity(name) != drawn:
            raise PalateError(f"{name} changed after this page was drawn, so nothing was exported.")
        made = make()
        # Excel reads a CSV file as UTF-8 only if it starts with a byte order mark.
        encoding = "utf-8-sig" if file_name.endswith(".csv") else "utf-8"
        return made.encode(encoding) if isinstance(made, str) else made

    file_name, mime = re.sub(r"[^\w.-]+", "-", file_name), mimetypes.guess_type(file_name)[0]
    st.download_button(label, fresh, file_name, mime, on_click="ignore", **options)
