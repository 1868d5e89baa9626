"""What surrounds every page: its style, its title, and the choice of data set and model."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dashboard.components.jobs import running_jobs
from dashboard.components.text import plain
from dashboard.safety import read_only
from dashboard.state import freshness, selection
from dashboard.state.widgets import bind
from engine.api.context import DatasetContext
from engine.api.workspace import Workspace
from engine.errors import PalateError

STYLE = Path(__file__).parents[1] / "style"


def dress() -> None:
    """Call it before `st.navigation`, or the browser fetches the page's icon from Google for its tab."""
    st.set_page_config(page_icon=str(STYLE / "logo.svg"), layout="wide")
    st.logo(str(STYLE / "logo.svg"), size="large")
    st.html(f"<style>{''.join(path.read_text('utf-8') for path in sorted(STYLE.glob('*.css')))}</style>")


def header(title: str) -> None:
    """Drawn even when the URL names something unknown, so that there is always a way on."""
    st.set_page_config(page_title=f"{title} · Palate")
    change = freshness.change()
    with st.container(key="pl-watch"):
        freshness.watch()
    with st.container(horizontal=True, vertical_alignment="center", key="pl-header"):
        st.title("Palate" if title == "Home" else title, anchor=False, width="content")
        badges = st.container(horizontal=True, gap="xsmall", width="content")
        st.space("stretch")
        running_jobs()
        url_select("Data set", "data", Workspace().names(), selection.name(), icon="database", width=190)
        if read_only():
            badges.badge(
                "Read-only", icon=":material/lock:", color="gray", help="Nothing can be changed here."
            )
        with suppress(PalateError):
            context = selection.context()
            if context.stored.simulated:
                reason = "A program made up these diners and their tastes, and drew the pictures."
                badges.badge("Simulated diners", icon=":material/science:", color="orange", help=reason)
            _model_select(context, badges)
    if change:
        st.info(plain(change), icon=":material/sync:")


def url_select(
    label: str,
    param: str,
    options: Sequence[str],
    current: str | None,
    describe: Callable[[str], str] = str,
    icon: str | None = None,
    **style: Any,
) -> None:
    """A select box that shows `current`, or nothing if that is unknown, and writes its choice to the URL."""
    st.selectbox(
        label,
        options,
        index=None,
        format_func=describe,
        placeholder=label,
        required=True,
        label_visibility="collapsed",
        icon=icon and f":material/{icon}:",
        **bind(param, current if current in options else None),
        **style,
    )


def offered(context: DatasetContext) -> dict[str, str]:
    """Each recommender's key and label. Each model's plainest checkpoints precede the dozens of a sweep."""
    plainest = {(one.model, one.spec.config.preset): one.key for one in reversed(context.checkpoints)}
    checkpoints = sorted(context.checkpoints, key=lambda one: one.key not in plainest.values())
    return {one.key: one.label for one in context.saved()} | {one.key: one.label for one in checkpoints}


def _model_select(context: DatasetContext, badges: DeltaGenerator) -> None:
    labels, current = offered(context), None
    with suppress(PalateError):
        if recommender := selection.recommender(context):
            current = recommender.key
            if recommender.alpha is not None:
                knob = str(recommender.abilities.knob)
                label = plain(f"{knob[0].upper()}{knob[1:]} {recommender.alpha:g}")
                badges.badge(label, color="violet", help="Set on the Tune page.")
    if labels:
        url_select("Model", "model", list(labels), current, labels.__getitem__, "neurology", width=320)
