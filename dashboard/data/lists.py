"""Lists from another system, and saved calibrations: importing, replacing, exporting and deleting them."""

import streamlit as st

from dashboard import navigation
from dashboard.components.downloads import download
from dashboard.components.errors import guarded
from dashboard.components.jobs import show_job
from dashboard.components.text import note, plain
from dashboard.data import arrivals
from dashboard.safety import read_only
from dashboard.state import selection
from engine.api.constants import MAX_K, UPLOAD_MEGABYTES
from engine.api.context import DatasetContext
from engine.api.data_tasks import import_lists, importing_lists
from engine.api.names import valid_label
from engine.api.recommender import Recommender
from engine.api.tables import to_csv
from engine.api.uploads import save_uploads
from engine.api.workspace import Workspace


def show(context: DatasetContext) -> None:
    saved = context.saved()
    note(
        "Audit a recommender that Palate did not train. Its table needs a diner, a recipe, and a rank or a "
        "score. To train it on the same split, take the rows from the Export tab."
    )
    if read_only():
        note("This dashboard is read-only, so no lists can be imported here.")
    else:
        with guarded():
            _form(context, [recommender.key for recommender in saved])
    for recommender in saved:
        _card(context, recommender)


def _form(context: DatasetContext, taken: list[str]) -> None:
    turn = st.session_state.get("lists-sent", 0)  # A new key empties the form.
    file = st.file_uploader("A table of lists", key=f"lists-{turn}", max_upload_size=UPLOAD_MEGABYTES)
    if file:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            label = st.text_input("Call them", file.name.partition(".")[0], live=True, width=320).strip()
            replace = label in taken
            pressed = st.button(plain(f"Replace {label}") if replace else "Import the lists", type="primary")
        if pressed:
            valid_label(label)
            saved = save_uploads(Workspace().home, [(file.name, file.getvalue())])
            path = next(saved.iterdir()) if saved.is_dir() else saved
            st.session_state["lists-sent"] = turn + 1
            arrivals.start(importing_lists(context.name, path, label, replace=replace), import_lists)
    for job in arrivals.jobs_of(import_lists):
        if job.request.dataset == context.name:
            show_job(job)


def _card(context: DatasetContext, recommender: Recommender) -> None:
    key = recommender.key
    with st.card(plain(recommender.label)):
        for line in recommender.notes:
            if line in recommender.warnings:
                st.warning(plain(line), icon=":material/warning:")
            else:
                note(line)
        with st.container(horizontal=True, vertical_alignment="center"):
            navigation.link("audit", "Audit", model=key)
            navigation.link("compare", "Compare", model=key)
            navigation.link("diner", "See a diner's list", model=key)
            download(
                "Tested lists (CSV)",
                lambda: to_csv(recommender.recommend(k=MAX_K, as_tested=True)),
                f"{context.name}-{key}-tested.csv",
                key=f"export-{key}",
                icon=":material/download:",
            )
            if not read_only() and st.button("Delete…", f"delete-{key}", icon=":material/delete:"):
                _delete(context.name, key)


@st.dialog("Delete this recommender?")
def _delete(name: str, key: str) -> None:
    st.markdown(plain(f"{key} goes, with its results and any calibration that is built on it."))
    with guarded(), st.container(horizontal=True):
        if st.button("Delete for good", type="primary"):
            Workspace().delete(name, key)
            if selection.state().model not in [left.key for left in Workspace().recommenders(name)]:
                selection.choose(model=None)
            st.rerun()
        if st.button("Keep it"):
            st.rerun()
