"""Which model is best, and is the difference real?"""

import streamlit as st

from dashboard.compare import details, leaderboard
from dashboard.compare.contest import Contest
from dashboard.components import measuring
from dashboard.components.start import current_view
from dashboard.components.text import answer
from engine.api.comparison import Comparison

view = current_view()
headline = st.container()
toolbar = st.container(horizontal=True, vertical_alignment="center", gap="xsmall")
with toolbar:
    metric, _, measurements = measuring.controls(view.context)
comparison = Comparison(measurements, view.checkpoint.spec, view.alpha)
measuring.measure(measurements, comparison.relevant)
if not any(map(measurements.evaluation, comparison.specs)):
    with headline:
        answer("The models are trained, and have yet to be measured this way.")
    st.stop()

contest = Contest(comparison, metric)
with headline:
    leaderboard.headline(contest)
with toolbar:
    leaderboard.choose_reference(contest)
leaderboard.show(contest)
leaderboard.offer_other_models(view.context)
details.show(contest)
measuring.sample_note(contest.reference.evaluation)
