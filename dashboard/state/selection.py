"""The view state, read from the URL and written back once per action.

Nothing else touches `st.query_params`, where each separate change would add to the browser's history.
"""

import streamlit as st

from dashboard.state import history
from dashboard.state.params import CARRIED, BadLink, Query, Value, ViewState, changed, parse, spell
from engine.api.context import DatasetContext
from engine.api.datasets import DEMO
from engine.api.recommender import Recommender
from engine.api.workspace import Workspace
from engine.errors import PalateError


def begin() -> None:
    """Call it once, before a page is drawn."""
    st.session_state["carried"], st.session_state["pinned"] = _carried(_query()), {}
    st.session_state["context"] = None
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
    query = _carried(_with_pins()) | {name: spell(value) for name, value in changes.items()}
    return {name: values for name, values in query.items() if values}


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


def name() -> str:
    return state().data


def context() -> DatasetContext:
    """The selected data set. It is opened once in a run, since that lists all of its checkpoints."""
    found: DatasetContext | None = st.session_state["context"]
    if found is None:
        try:
            found = Workspace().context(name())
            _ = found.data
        except PalateError as error:
            raise BadLink("data", error, "Open the demo") from None
        st.session_state["context"] = found
    return found


def recommender(context: DatasetContext) -> Recommender | None:
    """The one that the URL names, with its knob where the URL sets it. None only when there is none."""
    key, alpha = state().model, state().alpha
    try:
        found = _default(context) if key is None else context.recommender(key)
    except PalateError as error:
        raise BadLink("model", error, "Use the default model") from None
    return found.fused_at(alpha) if found and found.checkpoint and found.abilities.knob else found


def _default(context: DatasetContext) -> Recommender | None:
    """Someone's own lists, or the first model that weighs recipes, or else the best on valid rows."""
    if outside := [saved for saved in context.saved() if not saved.beneath]:
        return outside[0]
    plainest = {checkpoint.model: checkpoint for checkpoint in reversed(context.checkpoints)}
    weighing = [
        found for found in context.checkpoints if found.abilities.attention and context.data.has_recipes
    ]
    best = weighing or sorted(plainest.values(), key=lambda found: -found.valid.get("ndcg@10", 0))
    return context.open(best[0]) if best else None


def diner(context: DatasetContext) -> int | None:
    """The index of the diner whom the URL names, if it names one."""
    try:
        return None if (user_id := state().diner) is None else context.data.user_index(user_id)
    except PalateError as error:
        raise BadLink("diner", error, "Choose another diner") from None
