"""Accuracy on the items and users that a mean hides: the rarely chosen, the new and the barely known."""

from collections.abc import Sequence
from dataclasses import asdict

import numpy as np
import pandas as pd

from engine.analysis.comparison.standings import Run, nearest_metric
from engine.evaluation.intervals import estimates
from engine.evaluation.metrics import RANK_METRICS

ITEM_QUANTILES = (0.5, 0.9)  # The less chosen half, the next four tenths, and the top tenth.
USER_QUANTILES = (1 / 3, 2 / 3)


def bands(counts: np.ndarray, alone: int, quantiles: Sequence[float]) -> list[tuple[int, int]]:
    """Ranges of a count, ends included. Each count below `alone` has its own; equal counts stay together."""
    found = [(count, count) for count in range(alone)]
    if len(rest := counts[counts >= alone]):
        tops = np.unique(np.quantile(rest, [*quantiles, 1], method="inverted_cdf")).tolist()
        found += zip([int(rest.min()), *(top + 1 for top in tops)], tops, strict=False)
    return found


def slices(runs: Sequence[Run], metric: str) -> pd.DataFrame:
    """A rank metric for items and for users with `fewest` to `most` train rows.

    An item slice counts only the held-out rows of its items. Their ranks are still those in the whole list.
    """
    metric, data, rows = nearest_metric(metric, RANK_METRICS), runs[0].evaluation.data, []
    item_bands, user_bands = (
        bands(data.popularity, 1, ITEM_QUANTILES),
        bands(data.activity, 2, USER_QUANTILES),
    )
    cases = [("items", band) for band in item_bands] + [("users", band) for band in user_bands]
    for run in runs:
        evaluation = run.evaluation
        everyone, activity = evaluation.per_user(metric), data.activity[evaluation.users]
        columns = [evaluation.per_user(metric, among=_within(data.popularity, band)) for band in item_bands]
        columns += [np.where(_within(activity, band), everyone, np.nan) for band in user_bands]
        table = np.column_stack(columns)
        for (of, (fewest, most)), users, found in zip(
            cases, np.isfinite(table).sum(0), estimates(table), strict=True
        ):
            if users:
                case = {"of": of, "fewest": fewest, "most": most, "users": users}
                rows.append({"model": run.label, "metric": metric, **case, **asdict(found)})
    return pd.DataFrame(rows)


def _within(counts: np.ndarray, band: tuple[int, int]) -> np.ndarray:
    return (counts >= band[0]) & (counts <= band[1])
