"""The one way to tie a widget to a URL parameter.

Streamlit's own `bind` makes no history entry, is lost on leaving a page, and passes off an unknown value as
the default.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator
from streamlit.runtime.scriptrunner import get_script_run_ctx

from dashboard.state import selection
from dashboard.state.params import BadLink, Value

T = TypeVar("T")


def bind(
    param: str, value: object, write: Callable[[Any], Value] | None = None, key: str = "", **also: Value
) -> Any:
    """The keywords that make any widget show `value` and put a change in the URL: `**bind("top", k)`.

    write: turns the widget's value into the parameter's; None clears it. also: parameters to set with it.
    key: for a second widget on the same parameter.
    """
    return showing(
        key or f"url-{param}",
        value,
        lambda new: selection.choose(**{param: write(new) if write else new}, **also),
    )


def showing(key: str, value: object, act: Callable[[Any], None]) -> Any:
    """The keywords that make any widget show `value`, and call `act` with what someone changes it to."""
    st.session_state[key] = value

    def changed() -> None:
        new, st.session_state[key] = st.session_state[key], value
        # After a run that was cut short, Streamlit also calls this for widgets that nobody touched.
        if new != value and not is_timer_run():
            act(new)

    return {"key": key, "on_change": changed}


def is_timer_run() -> bool:
    """Whether a fragment's timer started this run, where the caller is no widget inside a fragment.

    A timer sends every widget's value too. If it fires while a page is still being drawn, those are the old
    values, and Streamlit reports them as changes.
    """
    run = get_script_run_ctx()
    return bool(run and run.fragment_ids_this_run)


def one_of(param: str, options: Iterable[T], default: T | None = None) -> T:
    """The option that the URL names, or else `default` or the first. A mapping's labels name its keys too.

    Raises BadLink for any other value, since showing the default in its place would mislead.
    """
    offered, asked = list(options), getattr(selection.state(), param)
    if asked is None:
        return offered[0] if default is None else default
    for option in offered:
        if asked == option or (isinstance(options, Mapping) and asked == options[option]):
            return option
    raise BadLink(param, f"The link asks for the {param} {asked!r}, which is not on offer here.")


def tabs(param: str, labels: Sequence[str]) -> tuple[str, DeltaGenerator]:
    """Draws tabs, and returns the open one's label and container."""
    label = one_of(param, labels)
    return label, st.tabs(labels, **bind(param, label))[labels.index(label)]
