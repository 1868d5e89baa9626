"""The metrics, per user. All that have a cut-off follow from the ranks of the held-out rows."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from engine.data.attributes import row_means
from engine.data.dataset import row_indices
from engine.errors import PalateError

USUAL_K = 10
MAX_K = 50
KEPT_ITEMS = 100  # Of each tested list. A calibration needs more candidates than any metric does.
KS = tuple(range(5, MAX_K + 1, 5))
RANK_METRICS = ("ndcg", "recall", "precision", "hit")
METRICS_AT_K = (*RANK_METRICS, "coverage")
METRICS_WITHOUT_K = ("auc", "cer")
NEW_NDCG = "new_ndcg@10"  # Items without train rows, ranked among themselves.
NEED_SCORES = ("auc", NEW_NDCG)
ROWS_PER_PASS = 2**16
UNLISTED = np.iinfo(np.int32).max  # The rank of a held-out row that is known only to be past the list.


def parse_metric(name: str) -> tuple[str, int]:
    """ "ndcg@10" -> ("ndcg", 10); "auc" -> ("auc", 0)."""
    metric, _, k = str(name).partition("@")
    if str(name) in (*METRICS_WITHOUT_K, NEW_NDCG) or (
        metric in METRICS_AT_K and k.isdecimal() and 1 <= int(k) <= MAX_K
    ):
        return metric, int(k or 0)
    at_k = ", ".join(f"{known}@k" for known in METRICS_AT_K)
    raise PalateError(
        f"There is no metric {name!r}. Choose auc, cer, {NEW_NDCG} or, for k from 1 to {MAX_K}, {at_k}."
    )


def rank_metrics(
    ks: Sequence[int], ranks: np.ndarray, row_users: np.ndarray, n_users: int
) -> dict[str, np.ndarray]:
    """Each of RANK_METRICS as [users, ks], for rising `ks`. NaN for a user without held-out rows.

    ranks: of each held-out row, where 1 is first, or [repeats, rows] to average over.
    row_users: whose each is.
    """
    ranks, held = np.atleast_2d(ranks), np.bincount(row_users, minlength=n_users)[:, None]
    places = np.arange(1, ks[-1] + 1)
    discount, band = 1 / np.log2(places + 1), np.searchsorted(ks, places)
    hits, gain, hit = np.zeros((3, n_users, len(ks)))
    for repeat in ranks:
        listed = np.flatnonzero(repeat <= ks[-1])
        positions = repeat[listed].astype(np.int64) - 1
        cells = row_users[listed] * len(ks) + band[positions]
        counts, gains = (
            np.bincount(cells, weights, hits.size).reshape(hits.shape).cumsum(1)
            for weights in (None, discount[positions])
        )
        hits, gain, hit = hits + counts, gain + gains, hit + (counts > 0)
    ideal = discount.cumsum()[held.clip(1, ks) - 1]
    totals = {"ndcg": gain / ideal, "recall": hits / held.clip(min=1), "precision": hits / ks, "hit": hit}
    return {metric: np.where(held > 0, total / len(ranks), np.nan) for metric, total in totals.items()}


def rank_metric(metric: str, k: int, ranks: np.ndarray, row_users: np.ndarray, n_users: int) -> np.ndarray:
    """One of `rank_metrics`, as a value per user."""
    return rank_metrics([k], ranks, row_users, n_users)[metric][:, 0]


def ranks_in_lists(lists: np.ndarray, held_out: csr_array) -> np.ndarray:
    """The rank of each entry of `held_out` in its row of `lists`, [users, k], or UNLISTED."""
    users, items = row_indices(held_out), held_out.indices.astype(lists.dtype)
    ranks = np.full(len(users), UNLISTED, np.int32)
    for start in range(0, len(users), ROWS_PER_PASS):
        some = slice(start, start + ROWS_PER_PASS)
        entry, place = np.divmod(np.flatnonzero(lists[users[some]] == items[some, None]), lists.shape[1])
        ranks[start + entry] = place + 1
    return ranks


def list_metric(name: str, lists: np.ndarray, held_out: csr_array) -> np.ndarray:
    """A rank metric such as "ndcg@10" for any lists, one per row of `held_out`."""
    metric, k = parse_metric(name)
    return rank_metric(metric, k, ranks_in_lists(lists[:, :k], held_out), row_indices(held_out), len(lists))


def calorie_error(first: np.ndarray, held_out: csr_array, calories: np.ndarray) -> np.ndarray:
    """CER (SCHGN's Eq. 17): each first recommendation against the mean kcal of the held-out items."""
    chosen = row_means(held_out, calories)
    offered = np.where(first >= 0, calories[first], np.nan)
    return np.abs(offered - chosen) / np.where(chosen > 0, chosen, np.nan)


def coverage(lists: np.ndarray, n_items: int) -> np.ndarray:
    """[k, 2]: the share of the catalogue in some top-k list, and its standard error over users.

    An item on c lists drops out of a bootstrap resample with probability e^−c. Resamples can only lose
    items, so their spread is used around the measured share, and not their percentiles.
    """
    lost = np.exp(-np.arange(32.0))  # Past that many lists, an item is never lost.
    counts, result = np.zeros(n_items + 1, np.int64), np.empty((lists.shape[1], 2))
    for position, column in enumerate(np.ascontiguousarray(lists.T) + 1):  # Padding is counted at 0.
        counts += np.bincount(column, minlength=n_items + 1)
        items = np.bincount(counts[1:].clip(max=len(lost) - 1), minlength=len(lost))
        result[position] = n_items - items[0], np.sqrt(items @ (lost * (1 - lost)))
    return result / n_items
