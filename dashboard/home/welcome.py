"""What Palate is, three diners to start from, and the way to real data."""

from html import escape

import streamlit as st

from dashboard import navigation
from dashboard.components import cards
from dashboard.components.portrait import portrait
from dashboard.components.text import plain
from dashboard.data import fetch
from dashboard.home import tour
from dashboard.state.view import View, starters
from engine.api.browsing import liked_history, search_items
from engine.api.context import DatasetContext

KINDS = {
    "light": "The light eater",
    "hearty": "The hearty eater",
    "mainstream": "The one who follows the crowd",
    "niche": "The one with rare tastes",
    "busy": "The one with a long history",
}


def hero(context: DatasetContext, headline: str) -> None:
    food = context.data.has_recipes
    words, *beside = st.columns([1.25, 1] if food else 1, gap="medium", vertical_alignment="center")
    with words, st.container(key="pl-hero"):
        st.html(
            f"<h2>See why a recommender chose {'a dish' if food else 'an item'}, "
            "and whom it serves badly.</h2>"
            f'<p class="pl-lead">{escape(headline)}</p>'
        )
        tour.start()
    for column in beside:
        dishes = "".join(
            cards.figure(context, item, large=True) for item in search_items(context.data, "")[:6]
        )
        column.html(f'<div class="pl-mosaic">{dishes}</div>')


def diners(view: View) -> None:
    data = view.data
    st.subheader("Start with a diner", anchor=False)
    grid = st.grid(3, min_column_width=260, key="pl-starters")
    for user, kind in starters(data.digest, data):
        user_id = data.users["user_id"].iloc[user]
        with grid.container(border=True, height="stretch"):
            shown = "".join(cards.figure(view.context, item) for item in liked_history(data, user)[:3])
            st.html(
                f'<div class="pl-strip">{shown}</div><h4>{KINDS[kind]}</h4>'
                f'<p class="pl-note">{escape(portrait(data, user))}</p>'
            )
            st.space("stretch")
            navigation.link("diner", plain(f"See diner {user_id}'s list"), diner=user_id)


def own_data() -> None:
    st.subheader("Use real data", anchor=False)
    public, own = st.columns([2, 1])
    with public:
        fetch.on_home()
    with own, st.card("Your own"):
        st.markdown("A table of who chose what is enough. Add ingredients, calories and photos for the rest.")
        navigation.link("data", "Import your files", tab="Import")
