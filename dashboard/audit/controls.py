"""The bars above the audit: the section, the attribute, the rule and the exports."""

import json

import streamlit as st

from dashboard.audit import state
from dashboard.audit.state import Choices
from dashboard.components.downloads import download
from dashboard.components.text import note, plain
from dashboard.state import selection
from dashboard.state.view import View
from dashboard.state.widgets import bind, one_of
from engine.api import ablations, audits
from engine.api.tables import to_csv
from engine.api.types import Ablation, Audit, Group

SECTIONS = {
    "overview": "Overview",
    "findings": "Findings",
    "group": "One group",
    "fix": "The fix",
    "versus": "Side by side",
    "calories": "Do calories help?",
    "figures": "All figures",
}
# A link that names no section opens the first one that shows what it does name.
IMPLIED = {
    "fix": ("strength", "nudge"),
    "group": ("group",),
    "versus": ("versus",),
    "findings": ("attribute", "rule", "box"),
}
REGION = "selection"
ESTIMATED = "Some recipes’ calories are estimates. Turn this off to treat those as unknown."


def section(view: View) -> str:
    asked, data = selection.state(), view.data
    has = {"overview": len(data.attributes) > 1, "fix": bool(data.attributes), "calories": data.has_calories}
    offered = [name for name in SECTIONS if has.get(name, True)]
    implied = (
        name for name, params in IMPLIED.items() if any(getattr(asked, one) is not None for one in params)
    )
    wanted = one_of("section", list(SECTIONS), next(implied, None))
    current = wanted if wanted in offered else offered[0]
    st.segmented_control(
        "Section",
        offered,
        required=True,
        format_func=SECTIONS.__getitem__,
        label_visibility="collapsed",
        wrap=True,
        **bind("section", current),
    )
    return current


def choices(view: View, chosen: Choices, section: str) -> None:
    offered = audits.options(view.data, chosen.attribute)
    if len(offered.attributes) > 1:
        st.selectbox(
            "Attribute",
            offered.attributes,
            format_func=offered.attributes.__getitem__,
            label_visibility="collapsed",
            icon=":material/nutrition:",
            width=232,
            **bind("attribute", chosen.attribute, section=section),
        )
    rules = offered.rules | ({REGION: "region of the map"} if chosen.box else {})
    rule = REGION if chosen.box else chosen.rule
    st.selectbox(
        "Group by",
        rules,
        format_func=lambda name: f"By {rules[name]}",
        label_visibility="collapsed",
        icon=":material/groups:",
        width=250,
        # A select box sends its label, and a lean's names the attribute, so each attribute has its own box.
        **bind("rule", rule, key=f"url-rule-{chosen.attribute}", group=None, box=None, section=section),
    )
    if chosen.rule == "paper" and not chosen.box:
        st.selectbox(
            "Threshold",
            offered.thresholds,
            format_func="Threshold {}".format,
            label_visibility="collapsed",
            width=145,
            **bind("threshold", chosen.threshold),
        )
    if view.data.items["calories_estimated"].any():
        st.toggle("Estimated kcal", help=ESTIMATED, **bind("estimated", chosen.estimated))


def group(current: Group, options: list[Group], section: str) -> None:
    """Choosing the group without a name, who are everyone, clears the URL's."""
    labels = {option.name: option.label for option in options}
    st.pills(
        "Group",
        labels,
        required=True,
        format_func=lambda name: plain(labels[name]),
        label_visibility="collapsed",
        wrap=True,
        **bind("group", current.name, lambda name: name or None, section=section),
    )


def exports(view: View, audit: Audit, chosen: Choices) -> None:
    """Each file is made only when it is asked for."""
    recommender, (strength, nudge) = view.selected, state.settings().values()
    parts = ("audit", view.context.name, recommender.name, chosen.attribute, audit.grouping.rule)
    stem = "-".join(filter(None, parts)).lower()

    def ablation() -> Ablation | None:
        return ablations.whole_data(view.context, recommender, audit)

    with st.popover("Export", icon=":material/download:"):
        for label, suffix, make in (
            ("Report (HTML)", "html", lambda: audit.to_html(strength, ablation(), nudge)),
            ("One row per diner (CSV)", "csv", lambda: to_csv(audit.users())),
            ("All figures (JSON)", "json", lambda: json.dumps(audit.to_json(strength, ablation(), nudge))),
        ):
            download(label, make, f"{stem}.{suffix}", width="stretch")
        note("The report opens offline, and its first page prints on one sheet.")


def way_on(
    label: str, icon: str, primary: bool = False, key: str | None = None, **params: str | None
) -> None:
    """A button that opens another view of the audit."""
    st.button(
        label,
        key,
        type="primary" if primary else "secondary",
        icon=f":material/{icon}:",
        on_click=selection.choose,
        kwargs=params,
        size="small",
    )
