"""Overview: every attribute against every group, worst first."""

from html import escape
from typing import Any

import streamlit as st

from dashboard.audit.controls import way_on
from dashboard.components.text import answer, note, plain
from engine.api.types import Audit, GroupGap, Overview

DEEPEST = 0.4  # The share that gets the strongest colour.


def show(audit: Audit) -> None:
    overview = audit.overview
    first = next((gap for gap in overview.gaps if gap.is_clear), None)
    answer(overview.sentence(), first.evidence if first else overview.untold * bool(overview.gaps))
    if not overview.gaps:
        return
    if first:
        with st.container(horizontal=True, gap="xsmall"):
            if first.group.name:
                way_on("Who are they?", "groups", section="group", **_link(first))
            way_on("See the map", "scatter_plot", section="findings", **_link(first))
            way_on("Try the fix", "tune", True, section="fix", **_link(first) | {"group": None})
    st.html(_grid(overview))
    note(f"{overview.caption} Coloured cells are clear: orange lists run high, and blue ones low.")
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
        for gap in overview.worst:
            label = plain(gap.words.attribute.title)
            way_on(
                label, "arrow_forward", key=f"audit-open-{gap.attribute}", section="findings", **_link(gap)
            )
    note(f"Audited: {audit.coverage.audited:,} of {audit.coverage.diners:,} diners.")


def _link(gap: GroupGap) -> dict[str, Any]:
    rule = gap.rule if gap.group.name else None
    return {"attribute": gap.attribute, "rule": rule, "group": gap.group.name or None, "box": None}


def _grid(overview: Overview) -> str:
    """Attributes across and groups down, each in the order of its worst gap."""
    rows: dict[str, dict[str, GroupGap]] = {}
    for gap in overview.gaps:
        rows.setdefault(gap.heading, {})[gap.attribute] = gap
    head = "".join(f'<th scope="col">{escape(gap.words.attribute.title)}</th>' for gap in overview.worst)
    body = "".join(
        f'<tr><th scope="row">{escape(heading)}</th>'
        + "".join(_cell(gaps.get(column.attribute)) for column in overview.worst)
        + "</tr>"
        for heading, gaps in rows.items()
    )
    table = f"<table><thead><tr><td></td>{head}</tr></thead><tbody>{body}</tbody></table>"
    return f'<div class="pl-overview" tabindex="0">{table}</div>'


def _cell(gap: GroupGap | None) -> str:
    if gap is None:
        return "<td><small>too few to tell</small></td>"
    words, share = gap.words, gap.share
    style = ""
    if gap.is_clear:
        depth = 0.12 + 0.48 * min(1, abs(share.mean) / DEEPEST)
        style = f' class="pl-{"high" if share.mean > 0 else "low"}" style="--depth:{depth:.0%}"'
    figure, span = words.figure("share", share.mean), words.span("share", share)
    title = escape(f"{words.with_span(words.names.gap, gap.gap)} {words.unit}, for {gap.diners:,} diners")
    return f'<td{style} title="{title}"><b>{figure}</b> <small>{span}</small></td>'
