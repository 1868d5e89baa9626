"""All figures: every measure and gap, with its interval."""

import pandas as pd
import streamlit as st

from dashboard.components.tables import table
from dashboard.components.text import answer, note
from engine.analysis.audit import tables
from engine.analysis.audit.findings import TOPICS, rule_check
from engine.analysis.audit.result import Audit
from engine.analysis.audit.words import WORDS


def show(audit: Audit) -> None:
    # Counting the rest would mislead: some differ between groups even for a perfect model.
    telling = [gap.best.excludes_zero for gap in audit.gaps if gap.measure in TOPICS]
    clear = f"{sum(telling) or 'none'} {'are' if sum(telling) > 1 else 'is'}"
    sentence = f"Of the {len(telling)} main gaps between groups, {clear} too large to be chance."
    answer(
        sentence if audit.gaps else audit.findings[0].sentence,
        f"{audit.grouping.description} {rule_check(audit)}",
    )
    st.subheader("Each group", anchor=False)
    with st.spinner("Reading the model’s attention…"):
        groups = tables.group_table(audit)
    table(groups)
    note("Means, with 95% intervals.")
    if audit.gaps:
        st.subheader("Real, or chance?", anchor=False)
        note(tables.gaps_caption(audit))
        table(tables.gap_table(audit))
    with st.expander("What the measures mean"):
        meanings = [
            (words.full, words.meaning) for name, words in WORDS.items() if name in audit.measures.table
        ]
        table(pd.DataFrame(meanings, columns=["Measure", "Meaning"]))
    for line in audit.notes:
        note(line)
