"""What a data set is like before any model sees it: activity, popularity, calories and cold share."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from engine.data.dataset import Dataset, Split


@dataclass(frozen=True, eq=False)
class Profile:
    """Activity and popularity count train rows, since those are what a model learns from.

    activity, popularity: `rows`, a range such as "4–7", and the `count` of users or items in it.
    head_share: the share of train rows that go to the most popular tenth of the items.
    cold_share: the share of test rows whose user or item has no train row; None without test rows.
    """

    splits: dict[str, int]
    activity: pd.DataFrame
    popularity: pd.DataFrame
    median_activity: float
    head_share: float
    cold_share: float | None
    cold_users: int
    cold_items: int
    median_calories: float | None


def profile(data: Dataset) -> Profile:
    test = data.rows_in(Split.TEST)
    cold = (data.activity[test["user"]] == 0) | (data.popularity[test["item"]] == 0)
    head = np.sort(data.popularity)[-max(1, data.n_items // 10) :]
    return Profile(
        splits={split.name.lower(): int((data.rows["split"] == split).sum()) for split in Split},
        activity=_doubling(data.activity),
        popularity=_doubling(data.popularity),
        median_activity=float(np.median(data.activity)),
        head_share=float(head.sum() / max(1, data.popularity.sum())),
        cold_share=float(cold.mean()) if len(test) else None,
        cold_users=int((data.activity == 0).sum()),
        cold_items=int((data.popularity == 0).sum()),
        median_calories=float(np.nanmedian(data.calories)) if data.has_calories else None,
    )


def by_calories(data: Dataset, items: np.ndarray, descending: bool) -> np.ndarray:
    """Blank calories come last either way."""
    return items[np.argsort(data.calories[items] * (-1 if descending else 1), kind="stable")]


def _doubling(counts: np.ndarray) -> pd.DataFrame:
    """Bins of 0, 1, 2–3, 4–7 and so on, from the first that is used: both counts have long tails."""
    bins = np.frexp(counts)[1]
    used = range(bins.min(), bins.max() + 1)
    labels = [str(at) if at < 2 else f"{2 ** (at - 1):,}–{2**at - 1:,}" for at in used]
    return pd.DataFrame({"rows": labels, "count": np.bincount(bins)[used.start :]})
