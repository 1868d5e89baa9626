"""All figures: every measure and gap, with its interval."""

import streamlit as st

from dashboard.components.tables import table
from dashboard.components.text import answer, note
from engine.api.types import Audit


def show(audit: Audit) -> None:
    # Counting the rest would mislead: some differ between groups even for a perfect model.
    telling = [gap.best.excludes_zero for gap in audit.gaps if gap.measure in audit.words.topics]
    clear = f"{sum(telling) or 'none'} {'are' if sum(telling) > 1 else 'is'}"
    sentence = f"Of the {len(telling)} main gaps between groups, {clear} too large to be chance."
    untold = not telling or audit.outcome == "could not tell"
    answer(
        audit.findings[0].sentence if untold else sentence,
        f"{audit.groups_caption} {audit.coverage.sentence}",
    )
    st.subheader("Each group", anchor=False)
    with st.spinner("Reading the model’s attention…"):
        groups = audit.group_table()
    table(groups)
    note("Means, with 95% intervals.")
    if audit.gaps:
        st.subheader("Real, or chance?", anchor=False)
        note(audit.gaps_caption)
        table(audit.gap_table())
    if audit.breaches:
        st.subheader("Diners’ restrictions", anchor=False)
        note(audit.breach_caption)
        table(audit.breach_table())
    with st.expander("What the measures mean"):
        table(audit.meanings())
    for line in audit.notes:
        note(line)
