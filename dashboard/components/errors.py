"""A mistake that the user can mend is shown as a message, never as a traceback."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from dashboard.components.text import plain
from engine.errors import PalateError


@contextmanager
def guarded() -> Iterator[None]:
    """Shows a PalateError in place of the rest of the block. Every page runs in one; fragments do not."""
    try:
        yield
    except PalateError as error:
        st.warning(plain(error), icon=":material/info:")
