"""Findings: the answer, the map of diners, and how each group is served."""

from html import escape

import numpy as np
import streamlit as st

from dashboard import navigation
from dashboard.components import charts, palette
from dashboard.components.text import answer, note, plain
from dashboard.state import selection
from engine.analysis.audit import charts as figures
from engine.analysis.audit.findings import TOPICS, Finding, rule_check
from engine.analysis.audit.map import Box, caption, lines_sentence
from engine.analysis.audit.measures import ACCURACY, RECALL
from engine.analysis.audit.result import Audit
from engine.analysis.audit.words import WORDS, figure, span, tooltip

TAGS = {
    "gap": "Clear gap",
    "length": "History length",
    "clear": "No clear gap",
    "everyone": "Everyone",
    "small": "Too few",
}
MOST_SHOWN = 5
TOOLS = {"click": ":material/touch_app: Open a diner", "region": ":material/select: Select a region"}
QUESTIONS = {
    "kcal_gap": "Too heavy, or too light?",
    ACCURACY: "Are the lists accurate?",
    "miscalibration_excess": "Does the calorie mix fit?",
    RECALL: "How much do the lists find?",
}


def show(audit: Audit, box: Box | None) -> None:
    first, *others = audit.findings
    answer(first.sentence, first.evidence)
    left, right = st.columns([1.85, 1], gap="medium")
    with right:
        _ways_on(audit)
        _findings(audit, others)
    if audit.measures.has_calories:
        with left:
            _map(audit, box)
        _groups(audit, list(TOPICS), 3)
    else:
        with left:
            _groups(audit, [ACCURACY, RECALL], 1)
        right.caption("These data have no calories, so there is no calorie map, lean or fix.")
    for line in audit.notes:
        note(line)


def _ways_on(audit: Audit) -> None:
    named = audit.findings[0].group
    with st.container(horizontal=True, gap="xsmall"):
        if audit.judged:
            st.button(
                "Who are they?" if named else "Look at one group",
                icon=":material/groups:",
                on_click=selection.choose,
                kwargs={"section": "group", "group": named},
                size="small",
            )
        if audit.measures.has_calories:
            st.button(
                "Try the fix",
                type="primary",
                icon=":material/tune:",
                on_click=selection.choose,
                kwargs={"section": "fix"},
                size="small",
            )


def _findings(audit: Audit, findings: list[Finding]) -> None:
    entries = [
        f'<details class="pl-finding pl-finding-{found.kind}"><summary>'
        f'<span class="pl-tag">{TAGS[found.kind]}</span>'
        f"{escape(found.sentence)}</summary><p>{escape(found.evidence)}</p></details>"
        for found in findings
    ]
    body = "".join(entries[:MOST_SHOWN])
    if rest := entries[MOST_SHOWN:]:
        body += f'<details class="pl-more"><summary>{len(rest)} more</summary>{"".join(rest)}</details>'
    groups = escape(f"{audit.grouping.description} {rule_check(audit)}")
    st.html(f'{body}<div class="pl-finding"><span class="pl-tag">The groups</span><p>{groups}</p></div>')


def _map(audit: Audit, box: Box | None) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        tool = st.segmented_control(
            "What the pointer does on the map",
            TOOLS,
            default="click",
            required=True,
            format_func=TOOLS.__getitem__,
            key="audit-tool",
            label_visibility="collapsed",
            size="small",
        )
        if box:
            cleared = {"box": None, "group": None}
            st.button(
                "Clear region",
                icon=":material/close:",
                on_click=selection.choose,
                kwargs=cleared,
                size="small",
            )
    chart, lines = figures.user_map(audit, box), lines_sentence(audit.measures)
    chart.layout.dragmode = "select" if tool == "region" else "pan"
    picked = charts.plotly(
        chart,
        f"Each diner’s history against their recommendations, in kcal per dish. {lines}",
        key=f"audit-map-{tool}-{box}",
        on_select="rerun",
        selection_mode="box" if tool == "region" else "points",
    ).selection
    note(caption(audit.measures))
    if picked.box:
        region = Box.around(picked.box[0]["x"], picked.box[0]["y"])
        selection.choose(box=str(region), group=None)
        st.rerun()
    elif picked.points and tool == "click":
        user = figures.user_at(audit, picked.points[0]["curve_number"], picked.points[0]["point_index"])
        if user is not None:
            navigation.go("diner", diner=audit.data.users["user_id"].iloc[user])


def _groups(audit: Audit, measures: list[str], columns: int) -> None:
    if not audit.judged:
        return
    with st.grid(columns, min_column_width=300):
        for measure in measures:
            meaning = plain(f"{tooltip(measure)} Thin lines are 95% intervals.")
            with st.card(
                QUESTIONS[measure], caption=plain(WORDS[measure].axis or WORDS[measure].full), help=meaning
            ):
                st.html(_bars(audit, measure))


def _bars(audit: Audit, measure: str) -> str:
    """A table and not a chart, since a browser takes longer over three charts than over all the rest."""
    means = {group: audit.means[group][measure] for group in audit.judged}
    ends = np.nan_to_num([(0, value.mean, value.low, value.high) for value in means.values()])
    colours, rows = palette.group_colours(audit.grouping.names), []
    places = (ends - ends.min()) / (np.ptp(ends) or 1)
    for (group, value), (zero, mean, low, high) in zip(means.items(), places, strict=True):
        bar = f"left:{min(zero, mean):.1%};width:{abs(mean - zero):.1%};background:{colours[group.name]}"
        marks = f'<i style="left:{zero:.1%}"></i><span style="left:{low:.1%};width:{high - low:.1%}"></span>'
        words = f"<strong>{figure(measure, value.mean)}</strong><small>{span(measure, value)}</small>"
        rows.append(
            f'<tr><th scope="row">{escape(group.label)}</th>'
            f'<td class="pl-track"><div><b style="{bar}"></b>{marks}</div></td><td>{words}</td></tr>'
        )
    return f'<table class="pl-table pl-means">{"".join(rows)}</table>'
