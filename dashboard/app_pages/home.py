"""Home: what is this, and where do I start?"""

import streamlit as st

from dashboard.components import ahead
from dashboard.components.errors import guarded
from dashboard.components.start import current_view
from dashboard.home import figures, tour, welcome
from dashboard.state.view import starters

view = current_view()
welcome.hero(view.context, figures.headline(view))
welcome.diners(view)
tour.steps(view.data)
st.subheader("The figures", anchor=False)
with guarded():
    figures.tiles(view)
welcome.own_data()
ahead.import_models()
ahead.draw_diners(view, [starter.user for starter in starters(view.data.digest, view.data)])
