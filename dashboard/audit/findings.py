"""Findings: the answer, the map of diners, and how each group is served."""

from html import escape

import numpy as np
import streamlit as st

from dashboard import navigation
from dashboard.audit.controls import way_on
from dashboard.components import charts
from dashboard.components.text import answer, note, plain
from dashboard.state import selection
from engine.api.types import Audit, Finding

TAGS = {
    "gap": "Clear gap",
    "everyone": "Everyone",
    "restrictions": "Restrictions",
    "clear": "Nothing found",
    "length": "History length",
    "unknown": "Could not tell",
    "small": "Could not tell",
}
MOST_SHOWN = 5
TOOLS = {"click": ":material/touch_app: Open a diner", "region": ":material/select: Select a region"}


def show(audit: Audit) -> None:
    first, *others = audit.findings
    answer(first.sentence, first.evidence)
    left, right = st.columns([1.85, 1], gap="medium")
    with right:
        _ways_on(audit)
        _findings(audit, others)
    accuracy = {"ndcg@10": "Are the lists accurate?"}
    if audit.measures.has_values:
        with left:
            _map(audit)
        gap = "Too heavy, or too light?" if audit.attribute.is_calories else "Too high, or too low?"
        mix = f"Does the {audit.words.mix} fit?"
        _groups(audit, {audit.names.gap: gap, **accuracy, "miscalibration_excess": mix}, 3)
    else:
        with left:
            _groups(audit, {**accuracy, "recall@10": "How much do the lists find?"}, 1)
        right.caption("These data have no calories or other numbers, so there is no map, lean or fix.")
    for line in audit.notes:
        if line not in audit.warnings:
            note(line)


def _ways_on(audit: Audit) -> None:
    named = audit.findings[0].group
    with st.container(horizontal=True, gap="xsmall"):
        if audit.judged:
            way_on("Who are they?" if named else "Look at one group", "groups", section="group", group=named)
        if audit.measures.has_values:
            way_on("Try the fix", "tune", True, section="fix", group=None)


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
    for tag, text in (("The groups", audit.groups_caption), ("What was judged", audit.coverage.sentence)):
        body += f'<div class="pl-finding"><span class="pl-tag">{tag}</span><p>{escape(text)}</p></div>'
    st.html(body)


def _map(audit: Audit) -> None:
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
        if box := audit.grouping.region:
            way_on("Clear region", "close", box=None, group=None, section="findings")
    chart, caption = audit.charts.map(), audit.charts.map_caption
    # Streamlit would set this click mode itself, and Plotly would then draw again.
    chart.layout.dragmode, chart.layout.clickmode = (
        ("select", "event") if tool == "region" else ("pan", "event+select")
    )
    picked = charts.plotly(
        chart,
        f"Each diner’s history against their recommendations, in {audit.words.unit} per dish. {caption}",
        key=f"audit-map-{tool}-{box}",
        on_select="rerun",
        selection_mode="box" if tool == "region" else "points",
    ).selection
    note(caption)
    if picked.box:
        region = audit.charts.region(picked.box[0]["x"], picked.box[0]["y"])
        selection.choose(box=region, group=None, section="findings")
        st.rerun()
    elif picked.points and tool == "click":
        user_id = audit.charts.user_at(picked.points[0]["curve_number"], picked.points[0]["point_index"])
        if user_id is not None:
            navigation.go("diner", diner=user_id, lists="tested")


def _groups(audit: Audit, questions: dict[str, str], columns: int) -> None:
    if not audit.judged:
        return
    with st.grid(columns, min_column_width=300):
        for measure, question in questions.items():
            words = audit.words[measure]
            meaning = plain(f"{words.tooltip} Thin lines are 95% intervals.")
            with st.card(plain(question), caption=plain(words.axis or words.full), help=meaning):
                st.html(_bars(audit, measure))


def _bars(audit: Audit, measure: str) -> str:
    """A table and not a chart, since a browser takes longer over three charts than over all the rest."""
    means = {group: audit.means[group][measure] for group in audit.judged}
    ends = np.nan_to_num([(0, value.mean, value.low, value.high) for value in means.values()])
    colours, rows = audit.charts.colours, []
    places = (ends - ends.min()) / (np.ptp(ends) or 1)
    for (group, value), (zero, mean, low, high) in zip(means.items(), places, strict=True):
        bar = f"left:{min(zero, mean):.1%};width:{abs(mean - zero):.1%};background:{colours[group]}"
        marks = f'<i style="left:{zero:.1%}"></i><span style="left:{low:.1%};width:{high - low:.1%}"></span>'
        figure, span = audit.words.figure(measure, value.mean), audit.words.span(measure, value)
        words = f"<strong>{figure}</strong><small>{span}</small>"
        rows.append(
            f'<tr><th scope="row">{escape(group.label)}</th>'
            f'<td class="pl-track"><div><b style="{bar}"></b>{marks}</div></td><td>{words}</td></tr>'
        )
    return f'<table class="pl-table pl-means">{"".join(rows)}</table>'
