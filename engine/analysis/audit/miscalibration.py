"""Miscalibration (Steck, 2018): how far a list's mix of bins is from the mix it should have."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy.special import gammaln, rel_entr, xlog1py, xlogy

SMOOTHING = 0.01  # Steck's α, which keeps the divergence finite when a list misses a bin.


def shares(counts: np.ndarray) -> np.ndarray:
    """[users, bins] -> rows that sum to 1, or NaN for a user with nothing counted."""
    with np.errstate(invalid="ignore"):
        return counts / counts.sum(-1, keepdims=True)


def divergence(wanted: np.ndarray, listed: np.ndarray) -> np.ndarray:
    """One bin's term of KL(p ‖ q̃), from its share of each (Steck's Eq. 4 and 5)."""
    return rel_entr(wanted, (1 - SMOOTHING) * listed + SMOOTHING * wanted)


def miscalibration(wanted: np.ndarray, listed: np.ndarray) -> np.ndarray:
    """Per user, from counts per bin. 0 is a perfect match."""
    return divergence(shares(wanted), shares(listed)).sum(1)


def chance_against_history(history: np.ndarray, listed: np.ndarray) -> np.ndarray:
    """The expected miscalibration of a list of the same length, drawn from the history's own mix."""
    length = listed.sum(1, keepdims=True)

    def term(chosen: np.ndarray, total: np.ndarray, length: np.ndarray, count: int) -> np.ndarray:
        wanted, rest = chosen / np.where(total, total, np.nan), (length - count).clip(min=0)
        chance = np.exp(_log_choose(length, count) + xlogy(count, wanted) + xlog1py(rest, -wanted))
        return chance * divergence(wanted, count / length.clip(min=count or 1))

    return np.where(length[:, 0] > 0, _expected(term, history, history.sum(1, keepdims=True), length), np.nan)


def chance_against_held_out(held_out: np.ndarray, listed: np.ndarray) -> np.ndarray:
    """The expected miscalibration if the list and the held-out items came from one taste.

    A few held-out items are themselves a noisy sample, so both sets are pooled and dealt out again.
    """
    length, held = listed.sum(1, keepdims=True), held_out.sum(1, keepdims=True)

    def term(pooled: np.ndarray, held: np.ndarray, length: np.ndarray, count: int) -> np.ndarray:
        ways = _log_choose(pooled, count) + _log_choose(length + held - pooled, length - count)
        wanted = (pooled - count).clip(min=0) / held.clip(min=1)
        chance = np.exp(ways - _log_choose(length + held, length))
        return chance * divergence(wanted, count / length.clip(min=1))

    return np.where((length * held)[:, 0] > 0, _expected(term, held_out + listed, held, length), np.nan)


def _expected(
    term: Callable[..., np.ndarray], counts: np.ndarray, total: np.ndarray, length: np.ndarray
) -> np.ndarray:
    """Per user, the sum of `term` over bins and over each count that a list could have in a bin.

    counts: [users, bins]. total and length: [users, 1]. Users share few distinct cases of the three, so each
    is worked out once.
    """
    shape = [int(part.max(initial=0)) + 1 for part in (counts, total, length)]
    which, cases = pd.factorize(np.ravel_multi_index((counts, total, length), shape).ravel())
    sums = np.sum([term(*np.unravel_index(cases, shape), count) for count in range(shape[2])], axis=0)
    return sums[which].reshape(counts.shape).sum(1)


def _log_choose(n: np.ndarray, k: np.ndarray | int) -> np.ndarray:
    """Minus infinity where k is outside 0 to n."""
    factorials, inside = gammaln(np.arange(n.max(initial=0) + 1) + 1), np.clip(k, 0, n)
    return np.where(inside == k, factorials[n] - factorials[inside] - factorials[n - inside], -np.inf)
