"""What a setting does, told the same way for every knob: the sentence, the figures and one diner's list."""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import streamlit as st

from dashboard import navigation
from dashboard.components import cards, intervals, metrics
from dashboard.components.picker import diner_picker
from dashboard.components.text import count, note, noun, plain
from dashboard.state.view import View
from engine.evaluation.intervals import Estimate
from engine.evaluation.result import Evaluation

Row = Mapping[Any, Any]


def sentence(setting: str, row: Row, metric: str) -> str:
    figure = f"{intervals.named(metric)} is {metrics.formatted(metric, row['mean'])}"
    if row["verdict"] == "reference":
        return f"At the default, {setting}, {figure}."
    if not row["verdict"]:
        return f"With {setting}, {figure}."
    ending = f", {intervals.VERDICTS[row['verdict']][2]}" if row["change"] else ""
    return f"With {setting}, {figure}: {intervals.gap(metric, row)} the default{ending}."


def tiles(row: Row, metric: str, best: str | None, use_best: Callable[[], None] | None) -> None:
    """`best` describes the setting that valid rows choose. `use_best` selects it, unless it is in use."""
    quiet: dict[str, Any] = {"delta_color": "off", "delta_arrow": "off"}
    spread = row["spread_to_clear"]
    remark = {"reference": "This is the default", "": "The default is not measured"}.get(row["verdict"])
    with st.grid(4, min_column_width=250):
        metrics.tile(metric, Estimate(row["mean"], row["low"], row["high"]))
        st.metric(
            "Change from the default",
            intervals.fine(metric, row["change"]),
            remark or intervals.span(metric, row["change_low"], row["change_high"], of_change=True),
            delta_description=None if remark else "95% interval",
            help="Both settings are judged on the same diners, which narrows the interval.",
            border=True,
            **quiet,
        )
        st.metric(
            "Seed spread",
            intervals.fine(metric, spread, sign=""),
            "Needs a second seed" if math.isnan(spread) else "From retraining alone",
            help="The highest less the lowest figure of the default, trained from several random starts.",
            border=True,
            **quiet,
        )
        with st.container(border=True, horizontal=True, vertical_alignment="bottom", wrap=False, gap=None):
            st.metric(
                "★ Best setting",
                best or "–",
                "On valid rows" if best else "Needs two settings",
                help="Chosen on valid rows, under the full protocol. The charts show test rows, which took "
                "no part in the choice, so it need not be their highest point.",
                **quiet,
            )
            if use_best:
                st.button("Use it", size="small", on_click=use_best)


def diner_list(view: View, now: np.ndarray, before: np.ndarray | None) -> None:
    """The diner's list, with what has entered and left since `before`, the default's list."""
    old, new = cards.changed((now if before is None else before).tolist(), now.tolist())
    left = [card for card in old if card.badge]
    if before is None:
        summary = "move a slider to see it change"
    elif left:
        summary = f"{count(len(left), noun(view.data))} entered and {len(left)} left"
    else:
        summary = "the same as the default’s" + ("" if np.array_equal(now, before) else ", in another order")
    st.subheader(plain(f"Diner {view.user_id}’s top {len(now)}: {summary}"), anchor=False)
    with st.container(key="pl-tune-list"):
        cards.show(view.context, new, "small")
        if left:
            note("On the default’s list, and no longer on this one:")
            cards.show(view.context, left, "small")
    with st.container(horizontal=True, vertical_alignment="center"):
        diner_picker(view)
        navigation.link("diner", "Why these?", model=view.checkpoint.key, diner=view.user_id)


def with_judged_diner(view: View, evaluation: Evaluation) -> View:
    """Until someone is chosen, a diner whose lists are stored, so that no slider move loads a model."""
    if view.chosen is not None or view.user in evaluation.users:
        return view
    return replace(view, chosen=int(evaluation.users[0]))
