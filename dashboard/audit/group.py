"""One group: its calorie mix, its typical recipes and its worst-served diners."""

import streamlit as st

from dashboard.audit import controls, state
from dashboard.components import cards, charts
from dashboard.components.attention import COMPONENTS
from dashboard.components.tables import diner_row
from dashboard.components.text import answer, count, kcal, note, noun, plain
from dashboard.state.view import View
from engine.analysis.audit import charts as figures
from engine.analysis.audit.examples import typical_items, worst_served
from engine.analysis.audit.findings import portrait
from engine.analysis.audit.measures import ACCURACY, RECALL
from engine.analysis.audit.result import Audit
from engine.analysis.audit.words import WORDS, figure, span, tooltip
from engine.analysis.groups.grouping import Group

TILES = (ACCURACY, RECALL, "kcal_gap", "cer", "auc")
TYPICAL, WORST = 5, 6


def show(view: View, audit: Audit) -> None:
    named = next((audit.group(found.group) for found in audit.findings if found.group), None)
    group = state.group(audit) or named or (audit.judged or audit.grouping.groups)[0]
    controls.group(group, list(audit.grouping.groups))
    answer(*portrait(audit, group))
    typical = typical_items(audit, group, TYPICAL)
    if len(typical):
        st.subheader(f"{noun(view.data).capitalize()}s that set them apart", anchor=False)
        chosen = zip(typical["item"], typical["share"], strict=True)
        shown = [cards.Card(item, note=f"{share:.0%} chose it") for item, share in chosen]
        cards.show(view.context, shown)
    mixed = group in audit.judged and audit.measures.has_calories
    with st.grid(1 + mixed, min_column_width=340):
        if mixed:
            with st.card("Their calorie mix", caption="A good list looks like what they later choose."):
                alt = f"Calorie mix of the histories, lists and later choices of {group.within_sentence}."
                charts.plotly(figures.histogram(audit, group), alt)
        if audit.sizes[group]:
            _worst(audit, group)
    if group in audit.judged:
        _tiles(audit, group)


def _worst(audit: Audit, group: Group) -> None:
    order = "Fewest hits first" + (", then furthest off in kcal." if audit.measures.has_calories else ".")
    with st.card("Worst served", caption=order):
        for _, user in worst_served(audit, group, WORST).iterrows():
            later = user["held_out_rows"]
            facts = f"{user[RECALL] * later:.0f} of {count(later, 'later choice')} found"
            if audit.measures.has_calories:
                history, offered = (figure(name, user[name]) for name in ("kcal_history", "kcal_list"))
                facts += f" · history {history}, offered {offered}, chose {kcal(user['kcal_held_out'])}"
            diner_row(user["user_id"], facts)


def _tiles(audit: Audit, group: Group) -> None:
    means = audit.means[group]
    names = [name for name in TILES if name in means]
    with st.grid(len(names), min_column_width=150):
        for name in names:
            st.metric(
                WORDS[name].label,
                figure(name, means[name].mean),
                span(name, means[name]),
                delta_color="off",
                delta_arrow="off",
                help=plain(f"{tooltip(name)} Below it is its 95% interval."),
                border=True,
            )
    with st.spinner("Reading the model’s attention…"):
        weights = audit.attention[group]
    if weights:
        parts = (
            f"{COMPONENTS[name].lower()} {figure(name, value.mean)} ({span(name, value)})"
            for name, value in weights.items()
        )
        note(f"Where the model’s attention goes in their lists: {', '.join(parts)}.")
