"""The audit that the URL asks for."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import streamlit as st

from dashboard.components import ahead
from dashboard.state import selection
from dashboard.state.params import BadLink
from dashboard.state.view import View
from dashboard.state.widgets import one_of
from engine.api import audits
from engine.api.recommender import Recommender
from engine.api.types import STRENGTHS, Audit, Box, Fix, Group
from engine.errors import PalateError

PREPARED = 16  # Audits.


class Choices(NamedTuple):
    """The keywords of `Recommender.audit`."""

    attribute: str | None
    rule: str
    threshold: int
    estimated: bool
    box: str | None


def choices(view: View) -> Choices:
    """Raises BadLink for one that these data do not offer."""
    asked, attributes = selection.state(), audits.options(view.data).attributes
    attribute = one_of("attribute", attributes or [None])
    offered = audits.options(view.data, attribute)
    with _link("box"):
        box = str(Box.of(asked.box)) if asked.box and attribute else None
    threshold = one_of("threshold", offered.thresholds, 1)
    return Choices(attribute, one_of("rule", list(offered.rules)), threshold, asked.estimated, box)


def audit(view: View, chosen: Choices, against: Recommender | None = None) -> Audit:
    with _link("box" if chosen.box else None), st.spinner("Auditing…"):
        return _audit(_key(view, chosen, against), view.recommender, chosen, against)


def prepare_others(view: View, chosen: Choices) -> None:
    """The findings under each other attribute and rule. On large data, each takes half a second."""
    offered, recommender = audits.options(view.data, chosen.attribute), view.recommender

    def find(key: str, other: Choices) -> object:
        found = _audit(key, recommender, other, None)
        return found.findings, found.measures.has_values and found.charts.map_caption

    others = [chosen._replace(rule=rule, box=None) for rule in offered.rules]
    others += [chosen._replace(attribute=attribute, box=None) for attribute in offered.attributes]
    for other in others[:PREPARED]:
        ahead.prepare(find, _key(view, other), other)


def group(audit: Audit) -> Group | None:
    """The group that the URL names, if it names one."""
    return None if selection.state().group is None else audit.group(one_of("group", audit.grouping.names))


def settings() -> dict[str, float]:
    """The keywords of `Audit.fix`."""
    asked = selection.state()
    return {"strength": 1.0 if asked.strength is None else asked.strength, "nudge": asked.nudge or 0.0}


def fix(audit: Audit) -> Fix | str:
    """At the URL's settings, or the reason that there is none."""
    try:
        return _fix(id(audit), audit, *settings().values())
    except PalateError as error:
        return str(error)


def prepare_strengths(audit: Audit, current: float) -> None:
    """The fix at each other strength, the nearest first. On large data, each takes half a second."""
    for strength in sorted(STRENGTHS, key=lambda strength: abs(strength - current)):
        ahead.prepare(lambda at: _fix(id(audit), audit, at, 0.0).summary, strength)


@contextmanager
def _link(param: str | None) -> Iterator[None]:
    """An error inside is blamed on that URL parameter, if there is one."""
    try:
        yield
    except PalateError as error:
        raise (BadLink(param, error) if param else error) from None


def _key(view: View, chosen: Choices, against: Recommender | None = None) -> str:
    return repr((view.selected.identity, view.quick(), chosen, against and against.identity))


@st.cache_resource(max_entries=3 * PREPARED, show_spinner=False)
def _audit(key: str, _recommender: Recommender, _chosen: Choices, _against: Recommender | None) -> Audit:
    return _recommender.audit(**_chosen._asdict(), against=_against)


@st.cache_resource(max_entries=2 * len(STRENGTHS), show_spinner=False)
def _fix(audit_id: int, _audit: Audit, strength: float, nudge: float) -> Fix:
    """A Fix keeps its audit alive, so no other can take that id."""
    return _audit.fix(strength, nudge)
