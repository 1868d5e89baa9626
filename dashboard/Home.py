"""The dashboard's entry point: `streamlit run dashboard/Home.py`."""

from contextlib import suppress

import streamlit as st

from dashboard.components import ahead, frame
from dashboard.components.errors import guarded
from dashboard.home import tour
from dashboard.navigation import onward, pages
from dashboard.safety import stop_address_lookups
from dashboard.state import selection
from engine.errors import PalateError

stop_address_lookups()
ahead.give_way()
frame.dress()
page = st.navigation(pages(), position="top")
selection.begin()
frame.header(page.title)
if tour.is_on():
    with suppress(PalateError):  # The page names the cause.
        tour.guide()
with guarded():
    selection.check()
    page.run()
with suppress(PalateError):
    if tour.is_on():
        tour.foot()
    else:
        onward(page.title)
