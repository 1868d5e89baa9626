"""The bar above the audit: the section, the rule and the exports."""

import json
from collections.abc import Callable

import streamlit as st

from dashboard.audit import state
from dashboard.audit.state import Choices
from dashboard.components.text import note, plain
from dashboard.state.view import View
from engine.analysis.audit.ablation import Cell
from engine.analysis.audit.map import SELECTION
from engine.analysis.audit.result import Audit
from engine.analysis.groups.calorie_rules import THRESHOLDS
from engine.analysis.groups.grouping import Group
from engine.analysis.groups.rules import rules
from engine.api.ablations import whole_data
from engine.api.workspace import Workspace
from engine.data.export import to_csv

SECTIONS = {
    "findings": "Findings",
    "group": "One group",
    "fix": "The fix",
    "calories": "Do calories help?",
    "figures": "All figures",
}
NEED_CALORIES = ("fix", "calories")
ESTIMATED = "Some recipes’ calories are estimates. Turn this off to treat those as unknown."


def section(view: View) -> str:
    """A link that names only a strength or a group opens the section that shows it."""
    offered = [name for name in SECTIONS if view.data.has_calories or name not in NEED_CALORIES]
    implied = "fix" if "strength" in st.query_params else "group" if "group" in st.query_params else None
    asked = state.one_of("section", list(SECTIONS), implied)
    current = asked if asked in offered else offered[0]
    if "section" in st.query_params or implied:
        st.query_params["section"] = current
    st.segmented_control(
        "Section",
        offered,
        required=True,
        format_func=SECTIONS.__getitem__,
        label_visibility="collapsed",
        wrap=True,
        **state.bound("section", current),
    )
    return current


def rule(view: View, chosen: Choices) -> None:
    labels = rules(view.data) | ({SELECTION: "region of the map"} if chosen.box else {})
    st.selectbox(
        "Group by",
        labels,
        format_func=lambda name: f"By {labels[name]}",
        label_visibility="collapsed",
        icon=":material/groups:",
        width=232,
        **state.bound("rule", SELECTION if chosen.box else chosen.rule, group=None, box=None),
    )
    if chosen.rule == "paper" and not chosen.box:
        st.selectbox(
            "Threshold",
            THRESHOLDS,
            format_func="Threshold {}".format,
            label_visibility="collapsed",
            width=145,
            **state.bound("threshold", chosen.threshold),
        )
    if view.data.items["calories_estimated"].any():
        spell = {True: "yes", False: "no"}.__getitem__
        st.toggle("Estimated kcal", help=ESTIMATED, **state.bound("estimated", chosen.estimated, spell))


def group(current: Group, options: list[Group]) -> None:
    """Choosing the group without a name, who are everyone, clears the URL's."""
    labels = {option.name: option.label for option in options}
    st.pills(
        "Group",
        labels,
        required=True,
        format_func=lambda name: plain(labels[name]),
        label_visibility="collapsed",
        wrap=True,
        **state.bound("group", current.name, lambda name: name or None),
    )


def exports(view: View, audit: Audit) -> None:
    """Each file is made only when it is asked for."""
    strength, stem = state.strength(), f"audit-{view.context.name}-{view.checkpoint.spec.model}"
    recommender = view.recommender

    def cells() -> list[Cell]:
        return whole_data(Workspace(), view.context.name, recommender, audit)

    files: dict[str, tuple[str, str, Callable[[], str | bytes]]] = {
        "Report (HTML)": ("html", "text/html", lambda: audit.to_html(strength, cells())),
        "One row per diner (CSV)": ("csv", "text/csv", lambda: to_csv(audit.users()).encode("utf-8-sig")),
        "All figures (JSON)": (
            "json",
            "application/json",
            lambda: json.dumps(audit.to_json(strength, cells())),
        ),
    }
    with st.popover("Export", icon=":material/download:"):
        for label, (suffix, mime, make) in files.items():
            st.download_button(label, make, f"{stem}.{suffix}", mime, on_click="ignore", width="stretch")
        note("The report is one file that opens offline.")
