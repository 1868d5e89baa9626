"""What the Audit page shows. The URL holds it, so a copied link opens the same view."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar

import streamlit as st

from dashboard.components.text import plain
from dashboard.state import selection
from dashboard.state.view import View
from engine.analysis.audit.fix import DEFAULT_STRENGTH
from engine.analysis.audit.map import Box
from engine.analysis.audit.measures import STRENGTHS
from engine.analysis.audit.result import Audit
from engine.analysis.groups.calorie_rules import THRESHOLDS
from engine.analysis.groups.grouping import Group
from engine.analysis.groups.rules import rules
from engine.errors import PalateError
from engine.evaluation.result import Protocol

T = TypeVar("T")


class Choices(NamedTuple):
    """The keywords of `Recommender.audit`."""

    rule: str
    threshold: int
    estimated: bool
    box: Box | None


def choices(view: View) -> Choices:
    box = None
    if "box" in st.query_params:
        try:
            box = Box.parse(st.query_params["box"])
        except PalateError as error:
            _stale("box", str(error))
    return Choices(
        one_of("rule", list(rules(view.data))),
        one_of("threshold", THRESHOLDS, 1),
        one_of("estimated", ("yes", "no")) == "yes",
        box if view.data.has_calories else None,
    )


def audit(view: View, chosen: Choices) -> Audit:
    return _audit(view.key, view.quick(), tuple(map(str, chosen)), view, chosen)


def group(audit: Audit) -> Group | None:
    """The group that the URL names, if it names one."""
    return audit.group(one_of("group", audit.grouping.names)) if "group" in st.query_params else None


def strength() -> float:
    return one_of("strength", STRENGTHS, DEFAULT_STRENGTH, "{:g}".format)


def one_of(param: str, options: Sequence[T], default: T | None = None, spell: Callable[[T], str] = str) -> T:
    """An unknown value stops the page with a way on, since showing the default would mislead."""
    text = st.query_params.get(param, spell(options[0] if default is None else default))
    known = {spelling: option for option in options for spelling in (spell(option), str(option))}
    if text not in known:
        _stale(param, f"The link asks for the {param} {text!r}, which is not on offer here.")
    return known[text]


def bound(
    param: str, value: object, spell: Callable[[Any], str | None] = str, **cleared: None
) -> dict[str, Any]:
    """The keywords that make a widget show `value`, and write a change to the URL."""
    key = f"audit-{param}"
    st.session_state[key] = value

    def write() -> None:
        selection.choose(**{param: spell(st.session_state[key])}, **cleared)

    return {"key": key, "on_change": write}


def _stale(param: str, message: str) -> None:
    st.warning(plain(message), icon=":material/link_off:")
    st.button("Use the default", type="primary", on_click=selection.choose, kwargs={param: None})
    st.stop()


@st.cache_resource(max_entries=16, show_spinner="Auditing…")
def _audit(key: str, protocol: Protocol, spelt: tuple[str, ...], _view: View, _chosen: Choices) -> Audit:
    return _view.recommender.audit(*_chosen, protocol=protocol)
