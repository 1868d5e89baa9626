"""Audit: whom does the model serve badly, and what would a fix cost?"""

import streamlit as st

from dashboard.audit import calories, controls, details, fix, group, overview, state
from dashboard.components.jobs import job_panel
from dashboard.components.start import current_view
from dashboard.safety import read_only
from dashboard.state import selection
from engine.api.tasks import auditing, evaluating

view = current_view()
selection.pin(model=view.checkpoint.key)
chosen = state.choices(view)
with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
    section = controls.section(view)
    controls.rule(view, chosen)
    st.space("stretch")
    exports = st.container(width="content")
protocol = view.quick()
if protocol.max_users and not view.is_evaluated(protocol) and not read_only():
    job_panel(evaluating(view.context.name, [view.recommender], protocol))
    st.stop()
audit = state.audit(view, chosen)
with exports:
    controls.exports(view, audit)
if protocol.max_users:
    why = f"These figures are from a seeded sample of {len(audit.measures.table):,} diners."
    job_panel(auditing(view.context.name, view.recommender), "Audit every diner", why)
if section == "findings":
    overview.show(audit, chosen.box)
elif section == "group":
    group.show(view, audit)
elif section == "fix":
    fix.show(view, audit)
elif section == "calories":
    calories.show(view, audit, chosen)
else:
    details.show(audit)
