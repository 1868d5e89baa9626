"""The five-minute tour: its steps on Home, and a guide on each real page that leads to the next."""

from typing import NamedTuple
from urllib.parse import parse_qsl

import streamlit as st

from dashboard import navigation
from dashboard.components.text import noun
from dashboard.state import selection
from engine.api.types import Dataset


class Step(NamedTuple):
    """`teaser` stands on Home, and `words` on the page at `address`. Neither may foretell a result."""

    label: str
    address: str
    teaser: str
    words: str


STEPS = (
    Step(
        "Meet a diner",
        "diner?lists=tested",
        "What is one person offered?",
        "A recommender guesses what someone will want from what they chose before. Here are its guesses for "
        "one diner. Some real choices were hidden from it, and ✓ marks those that it found.",
    ),
    Step(
        "Ask why",
        "diner?lists=tested",
        "Why that {noun}?",
        "Click any {noun} on the list. The outlined panel shows what went into its score, and the evidence "
        "for each part.",
    ),
    Step(
        "Ask what if",
        "what_if?ask=new",
        "What would you be offered?",
        "Now you are the diner. Click two or three {noun}s that you like, and watch your list change.",
    ),
    Step(
        "Turn a knob",
        "tune",
        "Do the settings matter?",
        "A model has settings. Drag a slider, and see which figures move and how the diner's list changes. "
        "Ranking quality is higher when real choices stand nearer the top.",
    ),
    Step(
        "Run the audit",
        "audit?section=findings",
        "Is anyone served badly?",
        "A good average can hide a group that is served badly. The audit compares groups of diners, and "
        "calls a gap clear only if chance cannot explain it.",
    ),
    Step(
        "Try the fix",
        "audit?section=fix",
        "What would a fix cost?",
        "The fix picks each list again, aiming at the calories that the diner is forecast to choose. Drag "
        "its strength, and see what is gained and what it costs.",
    ),
)


def start() -> None:
    _link(1, "Take the five-minute tour")


def steps(data: Dataset) -> None:
    st.subheader("The five-minute tour", anchor=False)
    offered = _offered(data)
    grid = st.grid(len(offered), min_column_width=165, key="pl-steps")
    for number, step in enumerate(offered, 1):
        with grid.container(border=True, height="stretch"):
            st.html(_numbered(number, step.teaser, data))
            st.space("stretch")
            _link(number, step.label)


def is_on() -> bool:
    """Only on a page that the tour opened. The menu leaves the tour."""
    return 0 < _number() <= len(STEPS)


def guide() -> None:
    number, data = _number(), selection.context().data
    with st.container(horizontal=True, vertical_alignment="center", key="pl-guide"):
        st.html(_numbered(number, STEPS[number - 1].words, data))
        _onward(number, data)


def foot() -> None:
    """The same way on, for someone who has scrolled down."""
    with navigation.foot():
        _onward(_number(), selection.context().data)


def _number() -> int:
    return selection.state().tour or 0


def _onward(number: int, data: Dataset) -> None:
    if number < len(_offered(data)):
        _link(number + 1, f"Next: {STEPS[number].label}")
    else:
        navigation.link("home", "Finish the tour")


def _offered(data: Dataset) -> tuple[Step, ...]:
    return STEPS if data.has_calories else STEPS[:-1]


def _numbered(number: int, words: str, data: Dataset) -> str:
    total = max(number, len(_offered(data)))
    counter = f"<span>{number}<small>/{total}</small></span>"
    return f'<p class="pl-step pl-step-{number}">{counter}{words.format(noun=noun(data))}</p>'


def _link(number: int, label: str) -> None:
    page, _, query = STEPS[number - 1].address.partition("?")
    navigation.link(page, label, tour=str(number), **dict(parse_qsl(query)))
