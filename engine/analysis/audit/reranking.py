"""Calibrated re-ranking (Steck, 2018, Eq. 6): the k candidates that maximise

    (1 − strength) · relevance − strength · miscalibration against the history.

Relevance follows from a candidate's rank, so that a strength means the same for every model.
"""

import numpy as np

from engine.analysis.audit.calibration import divergence, shares
from engine.data.levels import NO_LEVEL


class Reranker:
    """candidates: [users, n], best first, padded with −1. bins: their bins. history: counts per bin.

    Each recipe is in one bin, and each further recipe of a bin helps less than the last. So a candidate's
    gain is known in advance, and the k largest gains are the best list, with no greedy search.

    A recipe with blank calories says nothing of the mix, so it stays on the list or off it, as it was.
    """

    def __init__(self, candidates: np.ndarray, bins: np.ndarray, history: np.ndarray, k: int) -> None:
        self.candidates, self.k = candidates, k
        wanted = np.nan_to_num(shares(history))
        self.gain, blank = np.zeros(candidates.shape, np.float32), bins == NO_LEVEL
        self.pinned = np.where(blank, np.where(np.arange(blank.shape[1]) < k, np.inf, -np.inf), 0).astype(
            np.float32
        )
        listed = np.arange(k + 1) / (~blank[:, :k]).sum(1, keepdims=True).clip(min=1)
        for index, share in enumerate(wanted.T):
            steps = -np.diff(divergence(share[:, None], listed))  # [users, k]
            inside = bins == index
            place = inside.cumsum(1, dtype=np.int16) - 1
            users, columns = np.nonzero(inside & (place < k))
            self.gain[users, columns] = steps[users, place[users, columns]]
        self.relevance = (1 / np.log2(np.arange(candidates.shape[1]) + 2)).astype(np.float32)

    def lists(self, strength: float, rows: slice | list[int] = slice(None)) -> np.ndarray:
        """[users, k], in the model's own order. Strength 0 changes nothing."""
        # A trace of relevance is left at full strength, to settle ties in the model's favour.
        merit = max(1 - strength, 1e-4) * self.relevance + strength * self.gain[rows] + self.pinned[rows]
        chosen = np.sort(np.argpartition(-merit, self.k - 1)[:, : self.k])
        return np.take_along_axis(self.candidates[rows], chosen, 1)
