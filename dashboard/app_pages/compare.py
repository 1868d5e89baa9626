"""Which model is best, and is the difference real?"""

import streamlit as st

from dashboard.compare import details, leaderboard
from dashboard.compare.scoreboard import Scoreboard
from dashboard.components import ahead, measuring
from dashboard.components.start import current_view
from dashboard.components.text import answer, note
from engine.api.comparison import Comparison

view = current_view()
headline = st.container()
toolbar = st.container(horizontal=True, vertical_alignment="center", gap="xsmall")
with toolbar:
    metric, _, measurements = measuring.controls(view.context, new=True)
comparison = Comparison(measurements, view.checkpoint.spec if view.checkpoint else None, view.alpha)
waiting = comparison.unmeasured()
if waiting:
    measuring.measure_all(measurements, comparison.recommenders(), len(waiting))
    if len(waiting) == len(comparison.recommenders()):
        with headline:
            answer("The models have yet to be measured this way.")
        st.stop()

scoreboard = Scoreboard(comparison, metric, view.selected)
with headline:
    leaderboard.headline(scoreboard)
    for line in comparison.notes(metric):
        note(line)
with toolbar:
    leaderboard.choose_reference(scoreboard)
leaderboard.show(scoreboard)
leaderboard.offer_other_models(view.context)
details.show(scoreboard)
measuring.sample_note(scoreboard.reference.evaluation, metric)
for run in scoreboard.runs:  # Every other metric's intervals.
    ahead.prepare(run.evaluation.summary)
