"""The metrics, per user. All that have a cut-off follow from the ranks of the held-out rows."""

import numpy as np
from scipy.sparse import csr_array

from engine.data.dataset import owners
from engine.errors import PalateError

MAX_K = 50
KS = tuple(range(5, MAX_K + 1, 5))
RANK_METRICS = ("ndcg", "recall", "precision", "hit")
METRICS_AT_K = (*RANK_METRICS, "coverage")
METRICS_WITHOUT_K = ("auc", "cer")
UNLISTED = np.iinfo(np.int32).max  # The rank of a held-out row that is known only to be past the list.


def parse_metric(name: str) -> tuple[str, int]:
    """ "ndcg@10" -> ("ndcg", 10); "auc" -> ("auc", 0)."""
    metric, _, k = name.partition("@")
    if name in METRICS_WITHOUT_K or (metric in METRICS_AT_K and k.isdecimal() and 1 <= int(k) <= MAX_K):
        return metric, int(k or 0)
    at_k = ", ".join(f"{known}@k" for known in METRICS_AT_K)
    raise PalateError(f"There is no metric {name!r}. Choose auc, cer or, for k from 1 to {MAX_K}, {at_k}.")


def rank_metric(metric: str, k: int, ranks: np.ndarray, owner: np.ndarray, n_users: int) -> np.ndarray:
    """One value per user, from the rank (1 is first) and user of each held-out row. NaN without any."""
    held = np.bincount(owner, minlength=n_users)
    listed = ranks <= k
    hits = np.bincount(owner[listed], minlength=n_users)
    if metric == "ndcg":
        discount = 1 / np.log2(np.arange(2, k + 2))
        gain = np.bincount(owner[listed], discount[ranks[listed] - 1], minlength=n_users)
        values = gain / discount.cumsum()[held.clip(1, k) - 1]
    elif metric == "recall":
        values = hits / held.clip(min=1)
    else:
        values = hits / k if metric == "precision" else hits > 0
    return np.where(held > 0, values, np.nan)


def ranks_in_lists(lists: np.ndarray, held_out: csr_array) -> np.ndarray:
    """The rank of each entry of `held_out` in its row of `lists`, [users, k], or UNLISTED."""
    found = lists[owners(held_out)] == held_out.indices[:, None]
    return np.where(found.any(1), found.argmax(1) + 1, UNLISTED)


def list_metric(name: str, lists: np.ndarray, held_out: csr_array) -> np.ndarray:
    """A rank metric such as "ndcg@10" for any lists, one per row of `held_out`."""
    metric, k = parse_metric(name)
    return rank_metric(metric, k, ranks_in_lists(lists[:, :k], held_out), owners(held_out), len(lists))


def mean_calories(matrix: csr_array, calories: np.ndarray) -> np.ndarray:
    """The mean kcal of each row's items. Blanks are left out, and a row of blanks is NaN."""
    known = np.isfinite(calories)
    with np.errstate(invalid="ignore"):
        return (matrix @ np.where(known, calories, 0.0)) / (matrix @ known.astype(np.float64))


def calorie_error(first: np.ndarray, held_out: csr_array, calories: np.ndarray) -> np.ndarray:
    """CER (SCHGN's Eq. 17): each first recommendation against the mean kcal of the held-out items."""
    chosen = mean_calories(held_out, calories)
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
