"""What do α and the calorie levels do?"""

import streamlit as st

from dashboard.components import measuring
from dashboard.components.start import current_view
from dashboard.tune import diner, effects, knobs, offers

view = current_view()
headline = st.container(key="pl-tune-answer")
with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
    model = knobs.choose_model(view)
    metric, k, measurements = measuring.controls(view.context)
# Always there, so that what follows keeps its place, and a slider its focus, as notices come and go.
with st.container(key="pl-tune-notices"):
    if tuning := knobs.tuning_of(view, model, measurements, metric, headline):
        offers.measure_knob(view, tuning)
        offers.train_current(tuning)
if tuning:
    effects.show(tuning, headline)
    offers.train_the_rest(tuning)
    if evaluation := tuning.evaluation(tuning.current):
        diner.show(view, tuning, k, evaluation.users)
        measuring.sample_note(evaluation)
