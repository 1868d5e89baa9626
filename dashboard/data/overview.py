"""The selected data set: its profile, its import report, its models, and deleting it."""

import altair as alt
import pandas as pd
import streamlit as st

from dashboard import navigation
from dashboard.components import calories, charts, palette
from dashboard.components.errors import guarded
from dashboard.components.frame import url_select
from dashboard.components.jobs import job_panel
from dashboard.components.text import answer, count, kcal, listed, note, noun, plain
from dashboard.data import arrivals
from dashboard.safety import read_only
from dashboard.state import selection
from engine.api.browsing import profile
from engine.api.constants import MODELS
from engine.api.context import DatasetContext
from engine.api.datasets import DEMO
from engine.api.sweep import default_models
from engine.api.tasks import completing
from engine.api.types import Dataset, Profile
from engine.api.workspace import Workspace
from engine.errors import PalateError

USES = {"train": "training", "valid": "choosing settings", "test": "testing"}
DEVICES = {"auto": "Train on a GPU, if any", "cpu": "Train on the CPU", "cuda": "Train on the GPU"}
COLD = (
    "The cold share: held-out choices whose diner or {0} has nothing in the train rows, so that a model "
    "has no history to go on. {1:,} diners and {2:,} {0}s have none."
)


@st.cache_resource(max_entries=8, show_spinner=False)
def _profile(digest: str, _data: Dataset) -> Profile:
    return profile(_data)


def headline(context: DatasetContext) -> None:
    data = context.data
    splits = _profile(data.digest, data).splits
    uses = [f"{rows:,} for {USES[split]}" for split, rows in splits.items() if rows]
    dislikes = int((~data.is_liked(data.rows["rating"])).sum())
    answer(
        f"{context.name} holds {count(len(data.rows), 'choice')} by {count(data.n_users, 'diner')} "
        f"among {count(data.n_items, noun(data))}.",
        f"They are split into {listed(uses)}." + f" Of them, {dislikes:,} are dislikes." * bool(dislikes),
    )


def show() -> None:
    try:
        context = selection.context()
    except PalateError:
        note("Choose another data set above, or import this one again.")  # The headline has named the cause.
    else:
        _models(context)
        _figures(context.data)
        st.subheader("What was kept, merged and dropped", anchor=False)
        arrivals.report(context.stored.notes)
    for problem in [] if read_only() else Workspace().listing().problems:
        st.warning(plain(problem), icon=":material/broken_image:")
    name = selection.name()
    deletable = name != DEMO and name in Workspace().names() and not read_only()
    if deletable and st.button(plain(f"Delete {name}…"), icon=":material/delete:"):
        _delete(name)


def _models(context: DatasetContext) -> None:
    trained = list(dict.fromkeys(checkpoint.model for checkpoint in context.checkpoints))
    missing = [model for model in default_models(context.data) if model not in trained]
    request = completing(context.name, "default", default_models(context.data), selection.state().device)
    job = Workspace().jobs.find(request)
    with st.container(horizontal=True, vertical_alignment="center"):
        labels = [MODELS[model].label for model in trained]
        shown = listed(labels) if 0 < len(labels) <= 5 else count(len(labels), "model")
        note(f"Trained so far: {shown}." if trained else "No model has been trained on it yet.")
        if trained:
            navigation.link("diner", "See a diner's list")
            navigation.link("audit", "Audit a model")
        if context.name == DEMO and not read_only():
            st.button(
                "Bring your own data", type="primary", icon=":material/upload:", on_click=arrivals.open_import
            )
        if not read_only():
            url_select(
                "Device",
                "device",
                list(DEVICES),
                selection.state().device,
                DEVICES.__getitem__,
                "memory",
                width=270,
            )
    if missing or (job and job.running):
        with guarded():
            job_panel(
                request, f"Train {listed([MODELS[model].label for model in missing])}" if missing else "Train"
            )
        for refusal in job.result if job and job.status == "done" else []:
            note(refusal)


def _figures(data: Dataset) -> None:
    found, thing = _profile(data.digest, data), noun(data)
    cold = "No test rows" if found.cold_share is None else f"{found.cold_share:.1%}"
    cold = "under 0.1%" if found.cold_share and cold == "0.0%" else cold
    tiles = {
        "A typical history holds": (f"{found.median_activity:g} {thing}s", "The median, in train rows."),
        f"The top tenth of {thing}s get": (f"{found.head_share:.0%} of choices", "In train rows."),
        "Test choices with no history": (cold, COLD.format(thing, found.cold_users, found.cold_items)),
    }
    if found.median_calories is not None:
        tiles["A typical recipe has"] = kcal(found.median_calories), "The median."
    with st.grid(len(tiles), min_column_width=200):
        for label, (value, meaning) in tiles.items():
            st.metric(label, value, help=meaning, border=True)
    with st.grid(2 + data.has_calories, min_column_width=300):
        with st.card("How much does each diner choose?"):
            _bars(found.activity, "Choices in training", "Diners", palette.HISTORY)
        with st.card(f"How often is each {thing} chosen?"):
            _bars(found.popularity, "Times chosen in training", f"{thing.capitalize()}s", palette.LIST)
        if data.has_calories:
            with st.card("How heavy are the dishes?"):
                calories.histogram(data, {"As chosen": (data.train.indices, palette.HISTORY)})


def _bars(bins: pd.DataFrame, x: str, y: str, colour: str) -> None:
    charts.draw(
        bins,
        [alt.Chart().mark_bar(color=colour, tooltip=True)],
        f"{x}. The commonest range is {bins['rows'][bins['count'].idxmax()]}.",
        x=alt.X("rows:O", sort=None, title=x, axis=alt.Axis(labelAngle=-45, labelOverlap=False)),
        y=alt.Y("count:Q", title=y, axis=alt.Axis(tickCount=4, tickMinStep=1)),
    )


@st.dialog("Delete this data set?")
def _delete(name: str) -> None:
    st.markdown(plain(f"{name} goes, with its jobs, recommenders and results. Your own files stay."))
    with guarded(), st.container(horizontal=True):
        if st.button("Delete for good", type="primary") and not read_only():
            Workspace().delete(name)
            selection.choose(data=DEMO)
            st.rerun()
        if st.button("Keep it"):
            st.rerun()
