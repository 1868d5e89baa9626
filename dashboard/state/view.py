"""What a page works with: the selection, with recommenders and results that all sessions share."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Literal

import numpy as np
import streamlit as st

from dashboard.state.params import Mendable
from engine.api.browsing import contrasting
from engine.api.constants import MAX_K
from engine.api.context import DatasetContext
from engine.api.recommender import Recommender
from engine.api.trained import Trained
from engine.api.types import Checkpoint, Dataset, Evaluation, Outcome, Protocol, Starter
from engine.errors import PalateError

if TYPE_CHECKING:
    from engine.api.limits import Limits
    from engine.evaluation.ranker import Ranking

SMALL_PAIRS = 2_000_000  # Of diner and recipe.
Ability = Literal["new_history", "attention", "knob"]
CANNOT = {
    "new_history": "cannot score a changed history",
    "attention": "cannot score a changed recipe",
    "knob": "has no knob that turns without retraining",
}


@dataclass(frozen=True)
class View:
    """One recommender of a data set, and one diner.

    selected: for its names and stored results. Ask `recommender` for anything that loads weights or lists.
    chosen: the diner in the URL, if any. as_tested: whether lists are the tested ones, or those for use.
    """

    context: DatasetContext
    selected: Recommender
    chosen: int | None = None
    as_tested: bool = False

    @property
    def data(self) -> Dataset:
        return self.context.data

    @property
    def checkpoint(self) -> Checkpoint | None:
        """None for outside lists and calibrations."""
        return self.selected.checkpoint

    @property
    def alpha(self) -> float | None:
        return self.selected.alpha

    @property
    def is_small(self) -> bool:
        """Whether scoring every diner on the spot is quicker than starting a job."""
        return self.data.n_users * self.data.n_items <= SMALL_PAIRS

    @property
    def key(self) -> str:
        """Changes whenever the lists could. Key caches on it, since they hash arrays by sample."""
        return f"{self.selected.identity}:{self.as_tested}"

    @property
    def label(self) -> str:
        return self.selected.label

    @property
    def model_name(self) -> str:
        """A short name, for sentences: the page's header names the recommender in full."""
        return self.selected.name

    @cached_property
    def user(self) -> int:
        """The chosen diner or, until there is one, the first that Home offers."""
        return starters(self.data.digest, self.data)[0].user if self.chosen is None else self.chosen

    @property
    def user_id(self) -> str:
        return str(self.data.users["user_id"].iloc[self.user])

    @property
    def recommender(self) -> Recommender:
        """The selected one, as all sessions share it, so that it loads once."""
        return _shared(self.selected.identity, self)

    @property
    def trained(self) -> Trained:
        """Raises PalateError, with a way on, unless the recommender is a trained model."""
        self.require()
        recommender = self.recommender
        assert isinstance(recommender, Trained)
        return recommender

    def require(self, ability: Ability | None = None) -> None:
        """Raise PalateError, with a way on, unless this is a trained model, and has that ability."""

        def is_able(checkpoint: Checkpoint | None) -> bool:
            return bool(checkpoint and (ability is None or getattr(checkpoint.abilities, ability)))

        if is_able(self.checkpoint):
            return
        cause = f"{self.label} {CANNOT[ability] if ability else 'cannot score recipes'}"
        cause += "." if self.checkpoint else ", since it only gives lists."
        if other := next(filter(is_able, [self.selected.beneath, *self.context.checkpoints]), None):
            raise Mendable(cause, f"Use {other.label}", model=other.key)
        raise PalateError(f"{cause} Train the default models on the Data page.")

    def of(self, checkpoint: Checkpoint, alpha: float | None = None) -> "View":
        """The same data and diner under another checkpoint."""
        return replace(self, selected=self.context.open(checkpoint).fused_at(alpha))

    def is_evaluated(self, protocol: Protocol) -> bool:
        return self.selected.is_evaluated(protocol)

    def needs_job(self, recommender: Recommender) -> bool:
        """Whether it is not evaluated under `quick()`, and that would take too long to do inside a page."""
        return not (self.is_small or recommender.kind == "lists" or recommender.is_evaluated(self.quick()))

    def quick(self) -> Protocol:
        """Everyone if that is stored or cheap, or else a sample of diners."""
        return self.selected.quickest()

    def evaluation(self, protocol: Protocol | None = None) -> Evaluation:
        """By default under `quick()`. A stored one is read without loading torch or the weights."""
        return _evaluation(self.selected.identity, protocol or self.quick(), self)

    def outcome(self) -> Outcome:
        """The diner's tested list, and how it fared."""
        return _outcome(self.selected.identity, self.user, self)

    def items(self, k: int) -> np.ndarray:
        """The diner's list."""
        return (self.outcome().items if self.as_tested else _for_use(self.key, self.user, self))[:k]

    def ranking(self, history: np.ndarray | None = None, limits: "Limits | None" = None) -> "Ranking":
        """The whole catalogue for the diner, as they are or with an edited history."""
        return self.trained.ranking(self.user, history, self.as_tested, limits)


@st.cache_resource(max_entries=5, show_spinner=False)
def _shared(identity: str, _view: View) -> Recommender:
    """Opened anew: `selected` may be kept by a callback, and would then keep the weights too."""
    if _view.alpha is not None and _view.checkpoint:
        return _view.of(_view.checkpoint).recommender.fused_at(_view.alpha)
    return _view.context.recommender(_view.selected.key)


@st.cache_resource(max_entries=48, show_spinner="Measuring the model on held-out choices…")
def _evaluation(identity: str, protocol: Protocol, _view: View) -> Evaluation:
    return (_view.selected if _view.is_evaluated(protocol) else _view.recommender).evaluate(protocol)


@st.cache_resource(max_entries=512, show_spinner="Ranking the catalogue…")
def _outcome(identity: str, user: int, _view: View) -> Outcome:
    return _view.recommender.outcome(user)


@st.cache_resource(max_entries=512, show_spinner="Ranking the catalogue…")
def _for_use(key: str, user: int, _view: View) -> np.ndarray:
    items = _view.recommender.lists(np.array([user]), MAX_K).items
    listed: np.ndarray = items[items >= 0]
    return listed


@st.cache_resource(max_entries=8, show_spinner=False)
def starters(digest: str, _data: Dataset) -> list[Starter]:
    return contrasting(_data)
