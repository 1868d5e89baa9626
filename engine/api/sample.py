"""The lists that a calibration is fitted to, taken where possible from a stored evaluation."""

import typing

import numpy as np

from engine.analysis.calibration.calibrator import CANDIDATES
from engine.analysis.calibration.sharing import Sample
from engine.data.dataset import Dataset
from engine.evaluation.lists import NO_ITEM, Lists
from engine.evaluation.result import Evaluation, Protocol, seeded_sample
from engine.store.fingerprints import digest
from engine.store.results import Results

SAMPLE_USERS = 5000


class Sampled(typing.Protocol):
    """What a sample asks of a Recommender."""

    data: Dataset
    results: Results
    alpha: float | None

    def is_evaluated(self, protocol: Protocol) -> bool: ...
    def evaluate(self, protocol: Protocol) -> Evaluation: ...
    def lists(self, users: np.ndarray, k: int, as_tested: bool) -> Lists: ...


def sample(recommender: Sampled) -> Sample:
    """A seeded sample of all users. The judged ones will not do, since test rows decide who they are."""
    users = seeded_sample(recommender.data.n_users, SAMPLE_USERS)
    lists, missing = np.full((len(users), CANDIDATES), NO_ITEM, np.int32), np.ones(len(users), bool)
    if recommender.is_evaluated(Protocol()):
        judged = recommender.evaluate(Protocol())
        missing = ~np.isin(users, judged.users)
        lists[~missing, : judged.lists.shape[1]] = judged.lists[np.isin(judged.users, users)]
    if missing.any():
        rest = recommender.results.get(
            f"lists-{digest(users[missing].tobytes())}-{recommender.alpha}".lower(),
            lambda: {"lists": recommender.lists(users[missing], CANDIDATES, True).items.astype(np.int32)},
        )["lists"]
        lists[missing, : rest.shape[1]] = rest
    return Sample(users, lists)
