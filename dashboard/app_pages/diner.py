"""Diner: what does this person get, and why?"""

import streamlit as st

from dashboard.components import ahead
from dashboard.components.errors import guarded
from dashboard.components.picker import diner_picker, next_diners
from dashboard.components.start import current_view
from dashboard.diner import menu, versus

view = current_view()
diner_picker(view)
outcome = view.outcome()
top = st.container()
left, right = st.container(key="pl-diner").columns([1.85, 1], gap="medium")
k = menu.list_length(left)
item = menu.selected(outcome)
with top:
    menu.summary(view, outcome, k)
with left:
    menu.recommendations(view, outcome, k, item)
    with st.container(key="pl-tail"):
        menu.past_choices(view, item)
        menu.calories(view, outcome, k)
with guarded():
    versus.show(view, outcome, k)
# Last, because it alone has to wait for the model to load.
with right, st.container(border=True, key="pl-why"), guarded():
    menu.why(view, item)
ahead.draw_diners(view, [user for user in next_diners(view).values() if user is not None])
