"""One diner's list at the setting, against the default's."""

from dataclasses import replace

import numpy as np
import streamlit as st

from dashboard import navigation
from dashboard.components import cards
from dashboard.components.picker import diner_picker
from dashboard.components.text import count, note, noun, plain
from dashboard.state.view import View
from engine.api.tuning import Setting, Tuning


def show(view: View, tuning: Tuning, k: int, judged: np.ndarray) -> None:
    """Until someone is chosen, one of the `judged`, whose lists are stored, so no move loads a model."""
    if view.chosen is None and view.user not in judged:
        view = replace(view, chosen=int(judged[0]))
    checkpoints, current = tuning.measurements.checkpoints, tuning.current

    def top(setting: Setting) -> list[int]:
        stored = tuning.top(setting, view.user, k)
        if stored is None:
            stored = view.of(checkpoints[setting.spec], setting.alpha).outcome().items[:k]
        return [int(item) for item in stored]

    now, is_compared = top(current), current != tuning.default and tuning.default.spec in checkpoints
    before = top(tuning.default) if is_compared else now
    old, new = cards.changed(before, now)
    left = [card for card in old if card.badge]
    if not is_compared:
        summary = "move a slider to see it change"
    elif left:
        summary = f"{count(len(left), noun(view.data))} entered and {len(left)} left"
    else:
        summary = "the same as the default’s" + ("" if now == before else ", in another order")
    st.subheader(plain(f"Diner {view.user_id}’s top {len(now)}: {summary}"), anchor=False)
    with st.container(key="pl-tune-list"):
        cards.show(view.context, new, "small")
        if left:
            note("On the default’s list, and no longer on this one:")
            cards.show(view.context, left, "small")
    with st.container(horizontal=True, vertical_alignment="center"):
        diner_picker(view)
        model = checkpoints[current.spec].key
        navigation.link("diner", "Why these?", model=model, diner=view.user_id, lists="tested")
