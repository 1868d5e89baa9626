"""What a page works with: the selection, with recommenders and evaluations that all sessions share."""

from dataclasses import dataclass, replace

import streamlit as st

from dashboard.state.selection import DatasetContext
from engine.analysis.diners import Starter, contrasting
from engine.analysis.outcome import Outcome
from engine.api.recommender import Recommender
from engine.api.workspace import Workspace
from engine.data.dataset import Dataset
from engine.evaluation.result import Evaluation, Protocol
from engine.models.registry import entry
from engine.store.checkpoints import Checkpoint

SMALL_PAIRS = 2_000_000  # Of diner and recipe.


@dataclass(frozen=True)
class View:
    """One checkpoint of a data set, at a fusion α. `chosen` is the diner in the URL, if any."""

    context: DatasetContext
    checkpoint: Checkpoint
    alpha: float | None = None
    chosen: int | None = None

    @property
    def data(self) -> Dataset:
        return self.context.data

    @property
    def is_small(self) -> bool:
        """Whether scoring every diner on the spot is quicker than starting a job."""
        return self.data.n_users * self.data.n_items <= SMALL_PAIRS

    @property
    def key(self) -> str:
        """Changes with the data, the weights and α. Key caches on it, since they hash arrays by sample."""
        return f"{self.checkpoint.folder}:{self.checkpoint.weights_digest}:{self.alpha}"

    @property
    def label(self) -> str:
        return self._unloaded().label

    @property
    def model_name(self) -> str:
        """Such as "SCHGN", for sentences: the page's header names the checkpoint in full."""
        return entry(self.checkpoint.spec.model).label

    @property
    def user(self) -> int:
        """The chosen diner or, until there is one, the first that Home offers."""
        return starters(self.data.digest, self.data)[0].user if self.chosen is None else self.chosen

    @property
    def user_id(self) -> str:
        return str(self.data.users["user_id"].iloc[self.user])

    @property
    def recommender(self) -> Recommender:
        plain = self.of(self.checkpoint)
        return _recommender(plain.key, plain).fused_at(self.alpha)

    def of(self, checkpoint: Checkpoint, alpha: float | None = None) -> "View":
        """The same data and diner under another checkpoint."""
        return replace(self, checkpoint=checkpoint, alpha=alpha)

    def is_evaluated(self, protocol: Protocol) -> bool:
        return self._unloaded().is_evaluated(protocol)

    def quick(self, protocol: Protocol | None = None) -> Protocol:
        """The protocol itself if its result is stored, or else, on large data, on a sample of diners."""
        protocol = protocol or Protocol()
        if self.is_evaluated(protocol):
            return protocol
        return replace(protocol, max_users=Protocol.affordable(self.data).max_users)

    def evaluation(self, protocol: Protocol | None = None) -> Evaluation:
        """By default under `quick()`. A stored one is read without loading torch or the weights."""
        return _evaluation(self.key, protocol or self.quick(), self)

    def outcome(self) -> Outcome:
        return _outcome(self.key, self.user, self)

    def _unloaded(self) -> Recommender:
        """For its label and stored results, which should not push a loaded model out of the cache."""
        return Workspace().open(self.context.name, self.checkpoint).fused_at(self.alpha)


@st.cache_resource(max_entries=4, show_spinner=False)
def _recommender(key: str, _view: View) -> Recommender:
    return Workspace().open(_view.context.name, _view.checkpoint)


@st.cache_resource(max_entries=48, show_spinner="Measuring the model on held-out choices…")
def _evaluation(key: str, protocol: Protocol, _view: View) -> Evaluation:
    return (_view._unloaded() if _view.is_evaluated(protocol) else _view.recommender).evaluate(protocol)


@st.cache_resource(max_entries=512, show_spinner="Ranking the catalogue…")
def _outcome(key: str, user: int, _view: View) -> Outcome:
    stored = Outcome.stored(_view.evaluation(), user) if _view.is_evaluated(_view.quick()) else None
    return stored or Outcome.scored(_view.recommender.ranker, user)


@st.cache_resource(max_entries=8, show_spinner=False)
def starters(digest: str, _data: Dataset) -> list[Starter]:
    return contrasting(_data)
