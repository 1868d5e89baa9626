"""The data set, checkpoint, fusion α and diner. The URL holds them, so a copied link opens the same view.

They are not bound to widgets, which would turn an unknown value into the default without a word.
"""

from contextlib import suppress
from dataclasses import dataclass

import streamlit as st

from engine.api.workspace import DEMO, Workspace
from engine.data.dataset import Dataset
from engine.errors import PalateError
from engine.models.registry import MODELS
from engine.store.checkpoints import Checkpoint
from engine.store.datasets import StoredDataset

CARRIED = ("data", "model", "alpha", "diner")
# What stops making sense when the key changes.
RECIPE_EDITS = ("kcal", "put", "cut")
OF_DINER = ("recipe", "add", "drop", *RECIPE_EDITS)
OF_DATA = ("versus", "rival", "likes", "why", "without", "cap", "rule", "group", "threshold")
OF_MODEL = ("alpha", "box", "levels", "ssl")
DEPENDENT = {
    "data": ("model", "diner", *OF_MODEL, *OF_DINER, *OF_DATA),
    "model": OF_MODEL,
    "diner": OF_DINER,
    "recipe": RECIPE_EDITS,
}
FUSED_MODEL = "bcpmlp"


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


def restore() -> None:
    """The menu opens a page with a bare URL, which then gets the session's last selection."""
    if not params():
        st.query_params.update(st.session_state.get("selection", {"data": DEMO}))
    st.session_state["selection"] = params()


def params(**changes: str | None) -> dict[str, str]:
    """What a link carries to another page, with any changes. None leaves a parameter out."""
    carried = {key: st.query_params.get(key) for key in CARRIED} | changes
    return {key: value for key, value in carried.items() if value is not None}


def choose(**changes: str | float | list[str] | None) -> None:
    """Set URL parameters, or clear them with None: `choose(model=checkpoint.key, alpha=0.5)`.

    Call it from a widget's callback, or follow it with `st.rerun()`.
    """
    wanted = {
        key: value if isinstance(value, list) else [] if value is None else [str(value)]
        for key, value in changes.items()
    }
    changed = {key: values for key, values in wanted.items() if values != st.query_params.get_all(key)}
    stale = [name for key in changed for name in DEPENDENT.get(key, ()) if name not in wanted]
    for key in stale + [key for key, values in changed.items() if not values]:
        st.query_params.pop(key, None)
    st.query_params.update({key: values for key, values in changed.items() if values})
    st.session_state["selection"] = params()


def pin(**defaults: str) -> None:
    """Write into the URL what is shown by default, which may be something else when the link is opened."""
    st.query_params.update({key: value for key, value in defaults.items() if key not in st.query_params})
    st.session_state["selection"] = params()


def toggle(key: str, value: str) -> None:
    """Add a value to a parameter that holds several, or take it out."""
    values = st.query_params.get_all(key)
    choose(**{key: [other for other in values if other != value] if value in values else [*values, value]})


def number(key: str, label: str, high: float) -> float | None:
    if key not in st.query_params:
        return None
    with suppress(ValueError):
        if 0 <= (value := float(st.query_params[key])) <= high:
            return value
    raise PalateError(f"{label} cannot be {st.query_params[key]!r}. Choose a number from 0 to {high:,.0f}.")


def name() -> str:
    return st.query_params.get("data", DEMO)


def context() -> DatasetContext:
    workspace, order = Workspace(), list(MODELS)
    checkpoints = sorted(workspace.checkpoints(name()), key=lambda found: order.index(found.spec.model))
    return DatasetContext(workspace.stored(name()), workspace.dataset(name()), checkpoints)


def checkpoint(context: DatasetContext) -> Checkpoint | None:
    """None only when nothing has been trained."""
    if "model" in st.query_params:
        return context.find(st.query_params["model"])
    return next(iter(context.checkpoints), None)


def alpha(checkpoint: Checkpoint) -> float | None:
    """The fusion α, or None for the checkpoint's own and for a model that has none."""
    return number("alpha", "The fusion α", 1) if checkpoint.spec.model == FUSED_MODEL else None


def diner(context: DatasetContext) -> int | None:
    """The index of the diner whom the URL names, if it names one."""
    return context.data.user_index(st.query_params["diner"]) if "diner" in st.query_params else None
