"""The view state, read from the URL and written back once per action.

Nothing else touches `st.query_params`, where each separate change would add to the browser's history.
"""

from dataclasses import dataclass

import streamlit as st

from dashboard.state import history
from dashboard.state.params import CARRIED, BadLink, Query, Value, ViewState, changed, parse
from engine.api.workspace import DEMO, Workspace
from engine.data.dataset import Dataset
from engine.errors import PalateError
from engine.models.registry import MODELS
from engine.store.checkpoints import Checkpoint
from engine.store.datasets import StoredDataset

RECIPE_EDITS = ("kcal", "put", "cut")


@dataclass(frozen=True)
class DatasetContext:
    """The selected data set, with every checkpoint trained on it."""

    stored: StoredDataset
    data: Dataset
    checkpoints: list[Checkpoint]

    @property
    def name(self) -> str:
        return self.stored.name

    def find(self, key: str) -> Checkpoint:
        """By its key or, for links typed by hand, the plainest checkpoint of a model such as "ease"."""
        for checkpoint in self.checkpoints:
            if key in (checkpoint.key, checkpoint.spec.model):
                return checkpoint
        raise PalateError(
            f"{self.name} has no checkpoint {key!r}. The link may be old. Choose another model."
        )


def begin() -> None:
    """Call it once, before a page is drawn."""
    st.session_state["carried"], st.session_state["pinned"] = _carried(_query()), {}
    history.begin()
    pin()


def state() -> ViewState:
    return parse(_query())[0]


def check() -> None:
    """Raises BadLink for a parameter of the wrong type, which `state` reads as its default."""
    for error in parse(_query())[1]:
        raise error


def choose(**changes: Value) -> None:
    """Set URL parameters, or clear them with None, as one entry in the browser's history.

    Call it from a widget's callback, or follow it with `st.rerun()`.
    """
    query = {"data": [DEMO]} | changed(_with_pins(), changes)
    st.session_state["carried"], st.session_state["pinned"] = _carried(query), {}
    st.query_params.from_dict(query)


def toggle(name: str, value: str) -> None:
    """Add a value to a parameter that holds several, or take it out."""
    values = _query().get(name, [])
    choose(**{name: [other for other in values if other != value] if value in values else [*values, value]})


def pin(**defaults: str) -> None:
    """Show in the URL a default that may differ when the link is opened later. It makes no history entry."""
    st.session_state["pinned"] |= {name: [value] for name, value in defaults.items()}
    history.complete(_url(), _with_pins())


def link_params(**changes: Value) -> Query:
    """What a link carries to another page, with any changes. None leaves a parameter out."""
    return changed(_carried(_with_pins()), changes)


def _url() -> Query:
    return {name: st.query_params.get_all(name) for name in st.query_params}


def _query() -> Query:
    """The menu opens a page with a bare URL, which stands for the session's last selection."""
    url, demo = _url(), {"data": [DEMO]}
    return demo | (url if _carried(url) else st.session_state.get("carried", {}) | url)


def _with_pins() -> Query:
    query = _query()
    return query | {name: value for name, value in st.session_state["pinned"].items() if name not in query}


def _carried(query: Query) -> Query:
    return {name: query[name] for name in CARRIED if name in query}


def number(key: str, label: str, high: float) -> float | None:
    found: float | None = getattr(state(), key)
    return found


def name() -> str:
    return state().data


def context() -> DatasetContext:
    workspace, order = Workspace(), list(MODELS)
    try:
        checkpoints = sorted(workspace.checkpoints(name()), key=lambda found: order.index(found.spec.model))
        return DatasetContext(workspace.stored(name()), workspace.dataset(name()), checkpoints)
    except PalateError as error:
        raise BadLink("data", error, "Open the demo") from None


def checkpoint(context: DatasetContext) -> Checkpoint | None:
    """None only when nothing has been trained."""
    if (key := state().model) is None:
        return next(iter(context.checkpoints), None)
    try:
        return context.find(key)
    except PalateError as error:
        raise BadLink("model", error, "Use the default model") from None


def alpha(checkpoint: Checkpoint) -> float | None:
    """The fusion α, or None for the checkpoint's own and for a model that has none."""
    return state().alpha if checkpoint.spec.config.abilities.knob else None


def diner(context: DatasetContext) -> int | None:
    """The index of the diner whom the URL names, if it names one."""
    try:
        return None if (user_id := state().diner) is None else context.data.user_index(user_id)
    except PalateError as error:
        raise BadLink("diner", error, "Choose another diner") from None
