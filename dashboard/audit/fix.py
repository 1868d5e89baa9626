"""The fix: calibrated re-ranking, what it costs, and one diner's list before and after."""

from dataclasses import replace

import streamlit as st

from dashboard.audit import controls, state
from dashboard.components import cards, charts
from dashboard.components.text import answer, kcal, note, plain
from dashboard.state.view import View
from engine.analysis.audit import charts as figures
from engine.analysis.audit.fix import EVERYONE, Fix
from engine.analysis.audit.measures import ACCURACY, STRENGTHS
from engine.analysis.audit.result import Audit
from engine.analysis.audit.words import WORDS, figure, span, tooltip
from engine.analysis.groups.grouping import Group
from engine.data.dataset import row_of

HOW = (
    "Each list is picked again from the model’s top 50, so that its calorie mix matches the diner’s history."
)
TILES = ("miscalibration_history", ACCURACY, "kcal_gap", "miscalibration_held_out")
EXAMPLES = 12


def show(view: View, audit: Audit) -> None:
    fix, group = audit.fix(state.strength()), state.group(audit) or EVERYONE
    too_small = group not in fix.groups
    if too_small:
        note(f"{group.subject} are too few to judge, so these are everyone’s figures.")
    shown = EVERYONE if too_small else group
    answer(fix.sentence(shown), fix.by_group())
    left, right = st.columns([1, 1.1], gap="medium")
    with left:
        st.slider(
            "Strength of the fix",
            STRENGTHS[0],
            STRENGTHS[-1],
            step=STRENGTHS[1],
            help="Calibrated re-ranking (Steck, 2018). At 0 the model decides; at 1, the calorie mix.",
            **state.bound("strength", fix.strength, "{:g}".format),
        )
        note(HOW)
        controls.group(shown, [EVERYONE, *audit.judged])
        _tiles(fix, shown)
    with right:
        charts.plotly(figures.trade_off(fix), f"Ranking quality against calorie mismatch. {fix.sentence()}")
        note("Large marks show this strength. A flat line means that the fix costs nothing.")
    _lists(view, fix, group)


def _tiles(fix: Fix, group: Group) -> None:
    changes = fix.changes(group)
    with st.grid(2, min_column_width=230):
        for name in TILES:
            change = changes[name]
            interval = f"The change’s 95% interval is {span(name, change.difference, signed=True)}."
            st.metric(
                WORDS[name].label,
                f"{figure(name, change.before)} → {figure(name, change.after)}",
                help=plain(f"{tooltip(name)} {interval}"),
                border=True,
            )


def _lists(view: View, fix: Fix, group: Group) -> None:
    audit, examples = fix.audit, fix.examples(group, EXAMPLES).tolist()
    if not examples:
        return
    audited = view.chosen is not None and view.user in audit.measures.evaluation.users
    user, ids = view.user if audited else examples[0], view.data.users["user_id"]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.subheader("One diner, before and after", anchor=False, width="content")
        st.selectbox(
            "Diner",
            ids.iloc[[*examples, user]].unique().tolist(),
            format_func="Diner {}".format,
            label_visibility="collapsed",
            width=220,
            **state.bound("diner", ids.iloc[user]),
        )
    example, hits = fix.example(user), set(row_of(view.data.test, user).tolist())
    note(
        f"Their history averages {kcal(example.kcal_history)} a dish, and their later choices "
        f"{kcal(example.kcal_held_out)}. The menu offers the diners whose lists matched least."
    )
    lists = cards.changed(example.before.tolist(), example.after.tolist())
    titles = (f"Before: {kcal(example.kcal_before)} a dish", f"After: {kcal(example.kcal_after)} a dish")
    marked = [[replace(card, note=cards.HIT) if card.item in hits else card for card in one] for one in lists]
    cards.side_by_side(view.context, list(zip(titles, marked, strict=True)))
