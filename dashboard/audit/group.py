"""One group: its mix of dishes, its typical recipes and its worst-served diners."""

import streamlit as st

from dashboard.audit import controls, state
from dashboard.components import cards, charts
from dashboard.components.tables import diner_row
from dashboard.components.text import answer, count, note, noun, plain
from dashboard.state.view import View
from engine.api.types import Audit, Group

TYPICAL, WORST = 5, 6


def show(view: View, audit: Audit) -> None:
    named = next((audit.group(found.group) for found in audit.findings if found.group), None)
    group = state.group(audit) or named or (audit.judged or audit.grouping.groups)[0]
    controls.group(group, list(audit.grouping.groups), "group")
    answer(*audit.portrait(group))
    typical = audit.typical_items(group, TYPICAL)
    if len(typical):
        st.subheader(f"{noun(view.data).capitalize()}s that set them apart", anchor=False)
        chosen = zip(typical["item"], typical["share"], strict=True)
        shown = [cards.Card(item, note=f"{share:.0%} chose it") for item, share in chosen]
        cards.show(view.context, shown)
    mixed, mix = group in audit.judged and audit.measures.has_values, audit.words.mix
    with st.grid(1 + mixed, min_column_width=340):
        if mixed:
            with st.card(plain(f"Their {mix}"), caption="A good list looks like what they later choose."):
                alt = f"The {mix} of the histories, lists and later choices of {group.within_sentence}."
                charts.plotly(audit.charts.histogram(group), alt)
        if audit.sizes[group]:
            _worst(audit, group)
    if group in audit.judged:
        _tiles(audit, group)


def _worst(audit: Audit, group: Group) -> None:
    valued, names = audit.measures.has_values, audit.names
    order = "Fewest hits first" + (f", then furthest off in {audit.attribute.label}." if valued else ".")
    with st.card("Worst served", caption=plain(order)):
        for _, user in audit.worst_served(group, WORST).iterrows():
            later = user["held_out_rows"]
            facts = f"{user['recall@10'] * later:.0f} of {count(later, 'later choice')} found"
            if valued:
                history, offered = (audit.words.figure(name, user[name]) for name in names[:2])
                chose = audit.attribute.amount(user[names.chosen])
                facts += f" · history {history}, offered {offered}, chose {chose}"
            diner_row(user["user_id"], facts)


def _tiles(audit: Audit, group: Group) -> None:
    means, words = audit.means[group], audit.words
    names = [name for name in ("ndcg@10", "recall@10", audit.names.gap, "cer", "auc") if name in means]
    with st.grid(len(names), min_column_width=150):
        for name in names:
            st.metric(
                plain(words[name].label),
                words.figure(name, means[name].mean),
                words.span(name, means[name]),
                delta_color="off",
                delta_arrow="off",
                help=plain(f"{words[name].tooltip} Below it is its 95% interval."),
                border=True,
            )
    with st.spinner("Reading the model’s attention…"):
        weights = audit.attention[group]
    if weights:
        parts = (f"{name} {words.with_span(name, value)}" for name, value in weights.items())
        note(f"Where the model’s attention goes in their lists: {', '.join(parts)}.")
