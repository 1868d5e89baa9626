"""The pages, and links between them that carry the selection."""

from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dashboard.state import selection
from dashboard.state.params import Value

# The script in app_pages/ -> its title, its icon, and the question that it answers.
PAGES = {
    "home": ("Home", "home", "What is this, and where do I start?"),
    "diner": ("Diner", "restaurant", "What does this person get, and why?"),
    "recipe": ("Recipe", "menu_book", "Who is offered this dish, and which dishes does nobody see?"),
    "what_if": ("What if", "experiment", "What would change their list?"),
    "tune": ("Tune", "tune", "What do α and the calorie levels do?"),
    "audit": ("Audit", "balance", "Whom does the model serve badly, and what would a fix cost?"),
    "compare": ("Compare", "leaderboard", "Which model is best, and is the difference real?"),
    "data": ("Data", "database", "How do I bring my own?"),
}


def pages() -> list[Any]:
    return [
        st.Page(_script(name), title=title, icon=f":material/{icon}:", help=question, default=name == "home")
        for name, (title, icon, question) in PAGES.items()
    ]


def link(page: str, label: str, **params: Value) -> None:
    """A link to a page, such as `link("diner", "Open", diner=user_id)`. The label is Markdown."""
    st.page_link(
        _script(page),
        label=label,
        icon=":material/arrow_forward:",
        icon_position="right",
        help="",
        query_params=selection.link_params(**params),
    )


def onward(title: str) -> None:
    """At the foot of a page, the question that the next one answers."""
    titles = [known for known, _, _ in PAGES.values()]
    for page in list(PAGES)[titles.index(title) + 1 :][:1]:
        with foot():
            link(page, f"Next: {PAGES[page][2]}")


def foot() -> DeltaGenerator:
    return st.container(horizontal=True, horizontal_alignment="right", key="pl-next")


def go(page: str, **params: str) -> None:
    """Leave for a page at once, as after a click on a chart."""
    st.switch_page(_script(page), query_params=selection.link_params(**params))


def _script(page: str) -> str:
    return f"app_pages/{page}.py"
