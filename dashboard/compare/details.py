"""The tabs under the leaderboard. Only the open one is worked out."""

import streamlit as st

from dashboard.compare import accuracy, disagreements, leaderboard, training
from dashboard.compare.scoreboard import Scoreboard
from dashboard.components.errors import guarded
from dashboard.state.widgets import tabs

TABS = {
    "List length": accuracy.against_k,
    "Per diner": accuracy.distribution,
    "Rare and new": accuracy.by_slice,
    "Disagreements": disagreements.show,
    "Ablations": training.ablations,
    "Learning": training.learning,
    "Speed": training.speed,
    "Table": leaderboard.figures,
}


def show(scoreboard: Scoreboard) -> None:
    st.subheader("A closer look", anchor=False)
    label, tab = tabs("look", list(TABS))
    with tab, guarded():
        TABS[label](scoreboard)
