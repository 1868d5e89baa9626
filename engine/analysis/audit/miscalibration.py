"""Miscalibration (Steck, 2018): how far a list's mix of bins is from the mix it should have."""

import numpy as np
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
    wanted, length = shares(history), listed.sum(1, keepdims=True)
    total = np.zeros(len(history))
    for count in range(int(length.max(initial=0)) + 1):
        rest = (length - count).clip(min=0)
        chance = np.exp(_log_choose(length, count) + xlogy(count, wanted) + xlog1py(rest, -wanted))
        total += (chance * divergence(wanted, count / length.clip(min=count or 1))).sum(1)
    return np.where(length[:, 0] > 0, total, np.nan)


def chance_against_held_out(held_out: np.ndarray, listed: np.ndarray) -> np.ndarray:
    """The expected miscalibration if the list and the held-out items came from one taste.

    A few held-out items are themselves a noisy sample, so both sets are pooled and dealt out again.
    """
    pooled, length, held = held_out + listed, listed.sum(1, keepdims=True), held_out.sum(1, keepdims=True)
    deals, total = _log_choose(length + held, length), np.zeros(len(listed))
    for count in range(int(length.max(initial=0)) + 1):
        chance = np.exp(
            _log_choose(pooled, count) + _log_choose(length + held - pooled, length - count) - deals
        )
        wanted = (pooled - count).clip(min=0) / held.clip(min=1)
        total += (chance * divergence(wanted, count / length.clip(min=1))).sum(1)
    return np.where((length * held)[:, 0] > 0, total, np.nan)


def _log_choose(n: np.ndarray, k: np.ndarray | int) -> np.ndarray:
    """Minus infinity where k is outside 0 to n."""
    factorials, inside = gammaln(np.arange(n.max(initial=0) + 1) + 1), np.clip(k, 0, n)
    return np.where(inside == k, factorials[n] - factorials[inside] - factorials[n - inside], -np.inf)
