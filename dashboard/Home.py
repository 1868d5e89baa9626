"""The dashboard's entry point: `streamlit run dashboard/Home.py`."""

import streamlit as st

from dashboard.components import frame
from dashboard.components.errors import guarded
from dashboard.navigation import onward, pages
from dashboard.safety import stop_address_lookups
from dashboard.state import selection

stop_address_lookups()
frame.dress()
page = st.navigation(pages(), position="top")
selection.restore()
frame.header(page.title)
with guarded():
    page.run()
onward(page.title)
