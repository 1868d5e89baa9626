"""A mistake that the user can mend is shown as a message, never as a traceback."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from dashboard.components.text import plain
from dashboard.state import selection
from dashboard.state.params import BadLink
from engine.errors import PalateError


@contextmanager
def guarded() -> Iterator[None]:
    """Shows a PalateError in place of the rest of the block. Every page runs in one; fragments do not."""
    try:
        yield
    except BadLink as error:
        st.warning(plain(error), icon=":material/link_off:")
        st.button(
            error.remedy,
            f"clear-{error.param}",
            type="primary",
            on_click=selection.choose,
            kwargs={error.param: None},
        )
    except PalateError as error:
        st.warning(plain(error), icon=":material/info:")
