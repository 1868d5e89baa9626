"""Data: what is in this data set, and how do I bring my own?"""

import streamlit as st

from dashboard.components.errors import guarded
from dashboard.data import browse, fetch, overview, own
from dashboard.data.arrivals import TAB, TABS
from dashboard.state import selection

# A data set that is unknown or damaged must not close the way to importing or deleting it.
with guarded():
    overview.headline(selection.context())
profile_tab, browse_tab, import_tab, fetch_tab = st.tabs(TABS, key=TAB, bind="query-params")
if profile_tab.open:
    with profile_tab:
        overview.show()
elif browse_tab.open:
    with browse_tab, guarded():
        browse.show(selection.context())
elif import_tab.open:
    with import_tab:
        own.show()
else:
    with fetch_tab:
        fetch.show()
