"""A mistake that the user can mend is shown as a message, never as a traceback."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from dashboard.components.text import plain
from dashboard.state import selection
from dashboard.state.params import Mendable
from engine.errors import PalateError


@contextmanager
def guarded() -> Iterator[None]:
    """Shows a PalateError in place of the rest of the block. Every page runs in one; fragments do not."""
    try:
        yield
    except Mendable as error:
        st.warning(plain(error), icon=":material/info:")
        key = f"mend-{error.remedy}-{'-'.join(error.changes)}"
        st.button(plain(error.remedy), key, type="primary", on_click=selection.choose, kwargs=error.changes)
    except PalateError as error:
        st.warning(plain(error), icon=":material/info:")
