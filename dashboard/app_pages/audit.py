"""Audit: whom does the model serve badly, and what would a fix cost?"""

import streamlit as st

from dashboard.audit import calories, controls, details, findings, fix, group, overview, state, versus
from dashboard.components.jobs import job_panel
from dashboard.components.start import current_view
from dashboard.components.text import plain
from dashboard.safety import read_only
from dashboard.state import selection
from engine.api.tasks import auditing, evaluating

view = current_view()
recommender = view.selected
selection.pin(model=recommender.key)
chosen, other = state.choices(view), None
with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
    section = controls.section(view)
    st.space("stretch")
    exports = st.container(width="content")
if section != "overview":
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        controls.choices(view, chosen, section)
        other = versus.choose(view) if section == "versus" else None
protocol = view.quick()
sampled = protocol.max_users is not None
waiting = [one for one in (recommender, other) if one and view.needs_job(one)]
if waiting and not read_only():
    is_whole = waiting == [recommender] and not sampled
    name = view.context.name
    job_panel(auditing(name, recommender) if is_whole else evaluating(name, waiting, protocol))
    st.stop()
audit = state.audit(view, chosen, other)
with exports:
    controls.exports(view, audit, chosen)
if sampled:
    why = f"These figures are from a seeded sample of {audit.coverage.audited:,} diners."
    job_panel(auditing(view.context.name, recommender), "Audit every diner", why)
for warning in audit.warnings:
    st.warning(plain(warning))
if section == "overview":
    overview.show(audit)
elif section == "findings":
    findings.show(audit)
elif section == "group":
    group.show(view, audit)
elif section == "fix":
    fix.show(view, audit)
elif section == "versus":
    versus.show(audit)
elif section == "calories":
    calories.show(view, audit, chosen)
else:
    details.show(audit)
if section != "fix":
    state.prepare_others(view, chosen)
