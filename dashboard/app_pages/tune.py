"""What do α and the calorie levels do?"""

import streamlit as st

from dashboard.components import measuring
from dashboard.components.start import current_view
from dashboard.tune import fusion, knobs, schgn

view = current_view()
headline = st.container(key="pl-tune-answer")
with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
    model = knobs.choose_model(view)
    metric, k, measurements = measuring.controls(view.context)
if tuned := knobs.tunable(view, model, headline):
    {"schgn": schgn.show, "bcpmlp": fusion.show}[model](tuned, measurements, metric, k, headline)
