"""Diner: what does this person get, and why?"""

from dataclasses import replace

import streamlit as st

from dashboard.components import ahead
from dashboard.components.errors import guarded
from dashboard.components.picker import diner_picker, next_diners
from dashboard.components.start import current_view
from dashboard.diner import menu, versus
from dashboard.state.widgets import one_of

view = replace(current_view(), as_tested=one_of("lists", menu.KINDS) == "tested")
diner_picker(view)
top = st.container()
left, right = st.container(key="pl-diner").columns([1.85, 1], gap="medium")
with left:
    k = menu.controls(view)
item = menu.selected(view)
with top:
    menu.summary(view, k)
with left:
    menu.recommendations(view, k, item)
    with st.container(key="pl-tail"):
        menu.past_choices(view, item)
        menu.calories(view, k)
with right, st.container(border=True, key="pl-why"):
    menu.why(view, item)
with guarded():
    versus.show(view, k)
ahead.draw_diners(view, [user for user in next_diners(view).values() if user is not None])
