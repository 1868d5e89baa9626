"""What a page works with: the selection, with recommenders and evaluations that all sessions share."""

from dataclasses import dataclass, replace

import streamlit as st

from dashboard.state.selection import Kitchen
from engine.analysis.diners import contrasting
from engine.data.dataset import Dataset
from engine.evaluation.result import Evaluation, Protocol
from engine.workspace.checkpoints import Checkpoint
from engine.workspace.recommender import Recommender
from engine.workspace.workspace import Workspace

# Pairs of diner and recipe: how many a page scores while someone waits, and how many for a sample.
QUICK_PAIRS = 30_000_000
SAMPLE_PAIRS = 10_000_000


@dataclass(frozen=True)
class View:
    """One checkpoint of a data set, at a fusion α. `chosen` is the diner in the URL, if any."""

    kitchen: Kitchen
    checkpoint: Checkpoint
    alpha: float | None = None
    chosen: int | None = None

    @property
    def data(self) -> Dataset:
        return self.kitchen.data

    @property
    def key(self) -> str:
        """Changes with the data, the weights and α. Key caches on it, since they hash arrays by sample."""
        return f"{self.checkpoint.folder}:{self.checkpoint.weights_digest}:{self.alpha}"

    @property
    def label(self) -> str:
        return self._unloaded().label

    @property
    def user(self) -> int:
        """The chosen diner or, until there is one, the first that Home offers."""
        return starters(self.data.digest, self.data)[0][0] if self.chosen is None else self.chosen

    @property
    def user_id(self) -> str:
        return str(self.data.users["user_id"].iloc[self.user])

    @property
    def recommender(self) -> Recommender:
        plain = self.of(self.checkpoint)
        loaded = _recommender(plain.key, plain)
        return loaded if self.alpha is None else loaded.fused_at(self.alpha)

    def of(self, checkpoint: Checkpoint, alpha: float | None = None) -> "View":
        """The same data and diner under another checkpoint."""
        return replace(self, checkpoint=checkpoint, alpha=alpha)

    def is_evaluated(self, protocol: Protocol) -> bool:
        return self._unloaded().is_evaluated(protocol)

    def quick(self, protocol: Protocol | None = None) -> Protocol:
        """The protocol itself if its result is stored or takes seconds, and else on a sample of diners."""
        protocol = protocol or Protocol()
        if self.data.n_users * self.data.n_items <= QUICK_PAIRS or self.is_evaluated(protocol):
            return protocol
        return replace(protocol, max_users=max(200, SAMPLE_PAIRS // self.data.n_items))

    def evaluation(self, protocol: Protocol | None = None) -> Evaluation:
        """By default under `quick()`. A stored one is read without loading torch or the weights."""
        return _evaluation(self.key, protocol or self.quick(), self)

    def _unloaded(self) -> Recommender:
        """For its label and stored results only: it is not fused."""
        recommender = Workspace().open(self.kitchen.name, self.checkpoint)
        recommender.alpha = self.alpha
        return recommender


@st.cache_resource(max_entries=4, show_spinner=False)
def _recommender(key: str, _view: View) -> Recommender:
    return Workspace().open(_view.kitchen.name, _view.checkpoint)


@st.cache_resource(max_entries=48, show_spinner="Measuring the model on held-out choices…")
def _evaluation(key: str, protocol: Protocol, _view: View) -> Evaluation:
    return (_view._unloaded() if _view.is_evaluated(protocol) else _view.recommender).evaluate(protocol)


@st.cache_resource(max_entries=8, show_spinner=False)
def starters(digest: str, _data: Dataset) -> list[tuple[int, str]]:
    return contrasting(_data)
