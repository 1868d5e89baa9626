"""Judging lists, whoever made them. Free of torch."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from engine.data.dataset import Dataset
from engine.errors import PalateError
from engine.evaluation import metrics
from engine.evaluation.result import Evaluation, Protocol

NO_ITEM = -1  # Pads a list that ran out of items.


class Lists(NamedTuple):
    """Each [users, k]. A list that ran out is padded with NO_ITEM and NaN."""

    items: np.ndarray
    scores: np.ndarray

    def keeping(self, kept: np.ndarray) -> "Lists":
        """Only the entries in a mask, with the ranks closed up."""
        kept = kept & (self.items != NO_ITEM)
        front = np.arange(kept.shape[1]) < kept.sum(1, keepdims=True)
        items, scores = np.full_like(self.items, NO_ITEM), np.full_like(self.scores, np.nan)
        items[front], scores[front] = self.items[kept], self.scores[kept]
        return Lists(items, scores)

    def top(self, k: int) -> "Lists":
        return Lists(self.items[:, :k], self.scores[:, :k])

    def notes(self, k: int) -> list[str]:
        """How many lists have fewer than k items, if any has."""
        lengths = (self.items >= 0).sum(1)
        short, empty = (lengths < k).sum(), (lengths == 0).sum()
        note = f"Lists shorter than {k}, as no more items could be offered: {short:,} of {len(lengths):,}"
        return [note + f", and {empty:,} of those empty" * bool(empty) + "."] * bool(short)

    def table(self, data: Dataset, users: np.ndarray) -> pd.DataFrame:
        """`user_id`, `rank`, `item_id` and `score`."""
        row, position = np.nonzero(self.items >= 0)
        return pd.DataFrame(
            {
                "user_id": data.users["user_id"].array[users[row]],
                "rank": position + 1,
                "item_id": data.items["item_id"].array[self.items[row, position]],
                "score": self.scores[row, position],
            }
        )


@dataclass(frozen=True, eq=False)
class Allowed:
    """Which items each user may be offered: user u's mask is `masks[group[u]]`."""

    masks: np.ndarray
    group: np.ndarray

    def of(self, users: np.ndarray, items: np.ndarray | None = None) -> np.ndarray:
        """[users, every item], or a mask of `items`, [users, n]."""
        return self.masks[self.group[users]] if items is None else self.masks[self.group[users, None], items]


def listed_in(lists: np.ndarray, rows: csr_array) -> np.ndarray:
    """A mask of the entries of `lists` that are in the same row of `rows`."""
    found = np.zeros(lists.shape, bool)
    ranks = metrics.ranks_in_lists(lists, rows)
    entries = np.flatnonzero(ranks != metrics.UNLISTED)
    found[np.searchsorted(rows.indptr, entries, "right") - 1, ranks[entries] - 1] = True
    return found


def judged_users(data: Dataset, protocol: Protocol) -> np.ndarray:
    """Whose lists `evaluate_lists` needs."""
    if protocol.name != "full":
        raise PalateError(
            "The sampled protocol needs a score for every item, and this recommender has only lists. "
            "Use the full protocol."
        )
    return protocol.require_users(data)


def evaluate_lists(lists: np.ndarray, data: Dataset, protocol: Protocol) -> Evaluation:
    """`lists` has a row for each of `judged_users`. An empty one is a miss, and stays in the mean."""
    users, lists = judged_users(data, protocol), lists.astype(np.int32, copy=False)
    ranks = metrics.ranks_in_lists(lists, protocol.held_out(data)[users])
    coverage = metrics.coverage(lists[:, : metrics.MAX_K], data.n_items)
    coverage = coverage[np.arange(metrics.MAX_K).clip(max=len(coverage) - 1)]
    lists = np.pad(lists, ((0, 0), (0, max(0, metrics.USUAL_K - lists.shape[1]))), constant_values=NO_ITEM)
    no_auc, none_short = np.empty((0, len(users)), np.float32), np.zeros(len(users), bool)
    return Evaluation(
        data, protocol, users, lists, ranks[None], no_auc, lists[None, :, 0], coverage, none_short
    )
