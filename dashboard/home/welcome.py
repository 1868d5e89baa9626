"""What Palate is, three diners to start from, and the tour."""

from html import escape

import streamlit as st

from dashboard import navigation
from dashboard.components import cards
from dashboard.components.text import note, plain
from dashboard.diner.menu import portrait
from dashboard.state.selection import Kitchen
from dashboard.state.view import View, starters
from engine.analysis.diners import history, search_items

KINDS = {
    "light": "The light eater",
    "hearty": "The hearty eater",
    "niche": "The explorer",
    "mainstream": "The crowd follower",
    "busy": "The regular",
}
# The step's title, what happens in it, and its page with any parameters.
TOUR = (
    ("Meet a diner", "See what they chose before, and what they are offered now.", "diner", {}),
    ("Ask why", "Click a dish to see what the model paid attention to.", "diner", {}),
    (
        "Ask what if",
        "Pick a few dishes that you like, and get a list of your own.",
        "what_if",
        {"ask": "new"},
    ),
    ("Turn a knob", "Drag a slider and watch the figures and the list move.", "tune", {}),
    ("Find who loses out", "Check whether some groups of diners are served worse.", "audit", {}),
    ("Try a fix", "Rebalance the lists, and see what that costs.", "audit", {"strength": "0.5"}),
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
    for number, (title, words, page, params) in enumerate(steps, 1):
        with grid.container(key=f"pl-step-{number}", gap="xsmall"):
            navigation.link(page, f"{number}\\. {title}", diner=view.user_id, **params)
            note(words)


def own_data() -> None:
    st.subheader("Use real data", anchor=False)
    with st.container(horizontal=True, vertical_alignment="center"):
        navigation.link("data", "Import your own files")
