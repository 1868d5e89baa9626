"""The five-minute tour: its steps on Home, and a line on each real page that leads to the next."""

from typing import NamedTuple
from urllib.parse import parse_qsl

import streamlit as st

from dashboard import navigation
from dashboard.state import selection
from engine.data.dataset import Dataset


class Step(NamedTuple):
    label: str
    words: str
    address: str


STEPS = (
    Step("Meet a diner", "See what a diner chose before, and what they are offered now.", "diner"),
    Step("Ask why", "Click any card on their list to see why the model put it there.", "diner"),
    Step("Ask what if", "Pick a few things that you like, and get a list of your own.", "what_if?ask=new"),
    Step("Turn a knob", "Drag a slider, and watch the figures and the list move.", "tune"),
    Step("Run the audit", "Check whether some groups of diners are served worse than others.", "audit"),
    Step("Try the fix", "Rebalance the lists by calories, and see what that costs.", "audit?section=fix"),
)


def start() -> None:
    _link(1, "Take the five-minute tour")


def steps(data: Dataset) -> None:
    st.subheader("The five-minute tour", anchor=False)
    grid = st.grid(3, min_column_width=260)
    for number, step in enumerate(_offered(data), 1):
        with grid.container(border=True, height="stretch", key=f"pl-step-{number}"):
            st.html(_numbered(number))
            st.space("stretch")
            _link(number, step.label)


def guide() -> None:
    """Drawn only on a page that the tour opened. The menu leaves the tour."""
    if (number := st.query_params.get("tour")) not in [str(n + 1) for n in range(len(STEPS))]:
        return
    place = int(number)
    with st.container(horizontal=True, vertical_alignment="center", key="pl-guide"):
        st.html(_numbered(place))
        if place < len(_offered(selection.kitchen().data)):
            _link(place + 1, f"Next: {STEPS[place].label}")
        else:
            navigation.link("home", "Finish the tour")


def _offered(data: Dataset) -> tuple[Step, ...]:
    return STEPS if data.has_calories else STEPS[:-1]


def _numbered(number: int) -> str:
    return f'<p class="pl-step"><span>{number}</span>{STEPS[number - 1].words}</p>'


def _link(number: int, label: str) -> None:
    page, _, query = STEPS[number - 1].address.partition("?")
    navigation.link(page, label, tour=str(number), **dict(parse_qsl(query)))
