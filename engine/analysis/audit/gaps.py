"""Gaps between a group and everyone else, with intervals that hold together across a whole audit."""

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from engine.evaluation.intervals import CONFIDENCE, Estimate

MIN_GROUP = 30
KNOTS = (0, 0.1, 0.25, 0.5, 0.75, 0.9, 0.97, 1)
MIN_OVERLAP = 0.02  # The share of membership that history length must leave unexplained.
UNKNOWN = Estimate(np.nan, np.nan, np.nan)


def corrected_mean(values: np.ndarray, comparisons: int) -> Estimate:
    """The mean of one value per user, such as a paired difference."""
    values = values[np.isfinite(values)]
    if len(values) < MIN_GROUP:
        return UNKNOWN
    return _interval(values.mean(), values.var(ddof=1) / len(values), len(values), comparisons)


def group_gaps(
    values: np.ndarray, members: np.ndarray, comparisons: int, lengths: np.ndarray | None = None
) -> list[Estimate]:
    """For each column of `members`, [users, groups], the group's mean less everyone else's.

    With `lengths`, users are compared with those whose history is as long: the gap is the group's
    coefficient in a regression that also holds a flexible curve in log length.
    """
    known = np.isfinite(values)
    values, members = values[known], members.T[:, known]
    if len(values) < 2 * MIN_GROUP:
        return [UNKNOWN] * len(members)
    lengths = np.zeros(len(values)) if lengths is None else lengths[known]
    which, distinct = pd.factorize(lengths)
    basis = _basis(distinct, np.bincount(which), np.unique(np.quantile(lengths, KNOTS, method="nearest")))

    def unexplained(column: np.ndarray) -> np.ndarray:
        return column - (basis @ (basis.T @ np.bincount(which, column)))[which]

    values, leverage = unexplained(values), (basis**2).sum(1)[which]
    gaps = []
    for member in members:
        smaller, contrast = min(member.sum(), (~member).sum()), unexplained(member)
        weight = contrast @ contrast
        if smaller < MIN_GROUP or weight < MIN_OVERLAP * member.var() * len(member):
            gaps.append(UNKNOWN)
            continue
        gap = contrast @ values / weight
        squares = (values - gap * contrast) ** 2 / (1 - leverage - contrast**2 / weight).clip(min=1e-6)
        # The robust (HC2) variance is far too small for a small group that happens to have no hits, and
        # the pooled one for a group that varies more than the rest. The larger is safe in both cases.
        variance = max(contrast**2 @ squares / weight**2, squares.mean() / weight)
        gaps.append(_interval(gap, variance, smaller, comparisons))
    return gaps


def _basis(lengths: np.ndarray, users: np.ndarray, knots: np.ndarray) -> np.ndarray:
    """A row for each distinct length. With each row repeated for its `users`, the columns are orthonormal
    and span the piecewise-linear curves in log length."""
    curves = [np.interp(np.log1p(lengths), np.log1p(knots), peak) for peak in np.eye(len(knots))]
    weights = np.sqrt(users)[:, None]
    return np.linalg.qr(weights * np.column_stack(curves))[0] / weights


def _interval(mean: float, variance: float, size: int, comparisons: int) -> Estimate:
    """Student's t with Bonferroni's correction. Rounding keeps float residue from passing for a gap."""
    reach = stdtrit(size - 1, 1 - (1 - CONFIDENCE) / (2 * comparisons)) * np.sqrt(variance)
    return Estimate(*(round(float(value), 10) for value in (mean, mean - reach, mean + reach)))
