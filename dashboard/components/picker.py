"""Choosing a diner: by id, by search, by calorie lean or at random."""

import streamlit as st

from dashboard.components.text import count, note, noun, plain
from dashboard.state import selection
from dashboard.state.view import View
from engine.api.browsing import random_user, search_users
from engine.api.types import Dataset

QUERY, POPOVER = "diner-query", "diner-popover"
MATCHES = 6
DRAWS: dict[str | None, tuple[str, str]] = {
    "light": ("Light eater", "eco"),
    "hearty": ("Hearty eater", "lunch_dining"),
    None: ("Anyone", "casino"),
}


def diner_picker(view: View) -> None:
    """One row of controls."""
    data = view.data
    selection.pin(model=view.selected.key, diner=view.user_id)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="pl-picker"):
        query = st.text_input(
            "Find a diner",
            key=QUERY,
            on_change=_open_by_id,
            args=(data,),
            placeholder=f"Find a diner by id, {'dish or ingredient' if data.has_recipes else 'or by item'}",
            label_visibility="collapsed",
            icon=":material/search:",
            width=295,
        )
        for lean, user in next_diners(view).items():
            label, icon = DRAWS[lean]
            st.button(
                label,
                icon=f":material/{icon}:",
                help="There is no other such diner." if user is None else None,
                disabled=user is None,
                on_click=_open,
                args=(data, user),
            )
    if query.strip():
        _matches(data, query)


def diner_popover(view: View) -> None:
    """The picker behind a button. It closes once a diner is chosen."""
    label = plain(f"Diner {view.user_id}")
    with st.popover(label, icon=":material/person_search:", key=POPOVER, on_change="rerun"):
        diner_picker(view)


def next_diners(view: View) -> dict[str | None, int | None]:
    """Whom each button will open. A draw stands until it is shown, so that its pictures can be made ahead."""
    drawn = st.session_state.setdefault(f"draws-{view.data.digest}", {})
    for lean in DRAWS if view.data.has_calories else [None]:
        if drawn.get(lean) in (None, view.user):
            drawn[lean] = random_user(view.data, lean, view.user)
    return dict(drawn)


def _matches(data: Dataset, query: str) -> None:
    found = search_users(data, query, MATCHES)
    if not found:
        st.warning(plain(f"No diner has the id {query!r}, or chose any {noun(data)} like that."))
        return
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        note(f"Diners who match {query!r}:")
        for user, chosen in found:
            reason = f" · {count(chosen, 'such ' + noun(data))}" if chosen else ""
            label = plain(f"Diner {data.users['user_id'].iloc[user]}{reason}")
            st.button(label, f"match-{user}", on_click=_open, args=(data, user), size="small")


def _open_by_id(data: Dataset) -> None:
    for user, _ in search_users(data, st.session_state[QUERY], 1):
        if data.users["user_id"].iloc[user] == st.session_state[QUERY].strip():
            _open(data, user)


def _open(data: Dataset, user: int) -> None:
    st.session_state[QUERY], st.session_state[POPOVER] = "", False
    selection.choose(diner=data.users["user_id"].iloc[user])
