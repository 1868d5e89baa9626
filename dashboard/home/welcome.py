"""What Palate is, three diners to start from, and the tour."""

from html import escape

import streamlit as st

from dashboard import navigation
from dashboard.components import cards
from dashboard.components.portrait import portrait
from dashboard.components.text import plain
from dashboard.data import fetch
from dashboard.state.selection import Kitchen
from dashboard.state.view import View, starters
from engine.analysis.diners import history, search_items

KINDS = {
    "light": "The light eater",
    "hearty": "The hearty eater",
    "mainstream": "The one who follows the crowd",
    "niche": "The one with rare tastes",
    "busy": "The one with a long history",
}
# What happens in a step, and its link's label, page and parameters.
TOUR: tuple[tuple[str, str, str, dict[str, str]], ...] = (
    ("See what a diner chose before, and what they are offered now.", "Meet a diner", "diner", {}),
    ("Click any card on their list to see why the model put it there.", "Ask why", "diner", {}),
    (
        "Pick a few things that you like, and get a list of your own.",
        "Ask what if",
        "what_if",
        {"ask": "new"},
    ),
    ("Drag a slider, and watch the figures and the list move.", "Turn a knob", "tune", {}),
    ("Check whether some groups of diners are served worse than others.", "Run the audit", "audit", {}),
    (
        "Rebalance the lists by calories, and see what that costs.",
        "Try the fix",
        "audit",
        {"strength": "0.5"},
    ),
)


def hero(kitchen: Kitchen, headline: str) -> None:
    food = kitchen.data.has_recipes
    dishes = "".join(cards.figure(kitchen, item) for item in search_items(kitchen.data, "")[:6])
    st.html(
        f'<div class="pl-hero"><div><h2>See why a recommender chose {"a dish" if food else "an item"}, '
        f"and whom it serves badly.</h2><p>{escape(headline)}</p></div>"
        + (f'<div class="pl-mosaic">{dishes}</div></div>' if food else "</div>")
    )


def diners(view: View) -> None:
    data = view.data
    st.subheader("Start with a diner", anchor=False)
    grid = st.grid(3, min_column_width=260)
    for user, kind in starters(data.digest, data):
        user_id = data.users["user_id"].iloc[user]
        with grid.container(border=True, height="stretch", key=f"pl-starter-{kind}"):
            shown = "".join(cards.figure(view.kitchen, item) for item in history(data, user)["item"][:3])
            st.html(
                f'<div class="pl-strip">{shown}</div><h4>{KINDS[kind]}</h4>'
                f'<p class="pl-note">{escape(portrait(data, user))}</p>'
            )
            st.space("stretch")
            navigation.link("diner", plain(f"See diner {user_id}'s list"), diner=user_id)


def tour(view: View) -> None:
    st.subheader("The five-minute tour", anchor=False)
    grid = st.grid(3, min_column_width=260)
    steps = [step for step in TOUR if view.data.has_calories or "strength" not in step[3]]
    for number, (words, label, page, params) in enumerate(steps, 1):
        with grid.container(border=True, height="stretch", key=f"pl-step-{number}"):
            st.html(f'<p class="pl-step"><span>{number}</span>{words}</p>')
            st.space("stretch")
            navigation.link(page, label, diner=view.user_id, **params)


def own_data() -> None:
    st.subheader("Use real data", anchor=False)
    public, own = st.columns([2, 1])
    with public:
        fetch.on_home()
    with own, st.card("Your own"):
        st.markdown("A table of who chose what is enough. Add ingredients, calories and photos for the rest.")
        navigation.link("data", "Import your files")
