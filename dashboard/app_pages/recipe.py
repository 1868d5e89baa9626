"""Recipe: who is offered this dish, and which dishes does nobody see?"""

import streamlit as st

from dashboard.components.downloads import download
from dashboard.components.finder import recipe_finder
from dashboard.components.jobs import job_panel
from dashboard.components.start import current_view
from dashboard.components.text import noun, plain
from dashboard.recipe import catalogue, dish, parts
from dashboard.safety import read_only
from dashboard.state import selection
from engine.api.tables import to_csv
from engine.api.tasks import evaluating

view = current_view()
selection.pin(model=view.selected.key)
item = parts.chosen_item(view.data)
if view.needs_job(view.selected) and not read_only():
    job_panel(evaluating(view.context.name, [view.selected], view.quick()))
    st.stop()
exposure = parts.exposure(view)


def found(item: int) -> None:
    parts.open_item(view.data, item)
    st.session_state["dish-finder"] = False


with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
    finder = st.popover(
        f"Search {noun(view.data)}s", icon=":material/search:", key="dish-finder", on_change="rerun"
    )
    if finder.open:
        with finder:
            recipe_finder(view.context, "dish", found, "Open", 4, size="rows")
    if item is not None:
        st.button(
            "Whole catalogue", icon=":material/grid_view:", on_click=selection.choose, kwargs={"dish": None}
        )
    st.space("stretch")
    file_name = f"{view.context.name}-{view.model_name}-exposure.csv"
    download("Export", lambda: to_csv(exposure.table()), file_name, icon=":material/download:")
for warning in view.selected.warnings:
    st.warning(plain(warning), icon=":material/warning:")
if item is None:
    catalogue.show(view, exposure)
else:
    dish.show(view, exposure, item)
parts.method(exposure)
