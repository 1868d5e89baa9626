"""What if: what would change their list? Every edit is in the URL, so Back undoes it and a link shares it."""

import streamlit as st

from dashboard.components.picker import diner_popover
from dashboard.components.start import current_view
from dashboard.components.text import note
from dashboard.state import selection
from dashboard.state.widgets import bind
from dashboard.what_if import history, limits, newcomer, recipe

QUESTIONS = {
    "history": (":material/history: Edit their history", history),
    "new": (":material/person_add: Be a new diner", newcomer),
    "recipe": (":material/skillet: Change a recipe", recipe),
    "limits": (":material/block: Set limits", limits),
}
ABOUT_FOOD = ("recipe", "limits")

view = current_view()
offered = [name for name in QUESTIONS if view.data.has_recipes or name not in ABOUT_FOOD]
state = selection.state()
asked = state.ask
# Limits are all that can be asked of a recommender that only gives lists.
first = "limits" if view.data.has_recipes and not view.checkpoint else "history"
ask = asked if asked in offered else first
question = QUESTIONS[ask][1]
edits = [name for name in question.EDITS if name != "recipe"]
with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
    st.segmented_control(
        "Question",
        offered,
        format_func=lambda name: QUESTIONS[name][0],
        required=True,
        label_visibility="collapsed",
        size="large",
        wrap=True,
        **bind("ask", ask),
    )
    st.space("stretch")
    if ask != "new":
        diner_popover(view)
    st.button(
        "Start again",
        icon=":material/undo:",
        disabled=not state.model_fields_set & set(edits),
        on_click=selection.choose,
        kwargs=dict.fromkeys(edits),
    )
if asked in ABOUT_FOOD and asked != ask:
    note(
        f"{view.context.name} has no ingredients or calories to change or limit, but a history can be edited."
    )
question.show(view)
