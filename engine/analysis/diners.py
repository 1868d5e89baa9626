"""Choosing a diner to show, and describing them. Nothing here looks at how well a model does."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from engine.analysis.groups.lean import calorie_leans
from engine.data.dataset import Dataset, Split

FAVOURITE_Z = 2.5


class Starter(NamedTuple):
    """`kind` is light, hearty, niche, mainstream or busy."""

    user: int
    kind: str


def contrasting(data: Dataset) -> list[Starter]:
    """Up to three users who differ, among those with held-out rows and an ordinary, fair-sized history."""
    low, high = np.quantile(data.activity, [0.5, 0.9])
    ordinary = (data.activity >= low) & (data.activity <= high) & (np.diff(data.test.indptr) > 0)
    ordinary = ordinary if ordinary.sum() >= 3 else np.ones(data.n_users, bool)
    leans = calorie_leans(data)
    fame = data.train @ np.log1p(data.popularity) / data.activity.clip(min=1)
    extremes = {
        "light": (leans.labels == "light", -leans.shift),
        "hearty": (leans.labels == "hearty", leans.shift),
        "mainstream": (leans.labels == "none", fame),
        "niche": (leans.labels == "none", -fame),
        "busy": (True, data.activity),
    }
    found: dict[int, str] = {}
    for kind, (allowed, degree) in extremes.items():
        if len(users := np.flatnonzero(ordinary & allowed)):
            found.setdefault(int(users[degree[users].argmax()]), kind)
    return [Starter(*pair) for pair in found.items()][:3]


def random_user(data: Dataset, lean: str | None, other_than: int) -> int | None:
    """Someone else with this lean, or with any. None if there is nobody."""
    allowed = np.ones(data.n_users, bool) if lean is None else calorie_leans(data).labels == lean
    allowed[other_than] = False
    return int(np.random.default_rng().choice(np.flatnonzero(allowed))) if allowed.any() else None


def lean_of(data: Dataset, user: int) -> str:
    """Light, hearty or none."""
    return str(calorie_leans(data).labels[user])


def history(data: Dataset, user: int, as_tested: bool = False) -> pd.DataFrame:
    """All of a user's rows, each with its latest `rating` and `liked`: the latest first, or the best rated.

    as_tested: only the train rows, as the model saw them.
    """
    users = data.rows["user"]  # Searched for another type of integer, all of it would be converted.
    start, end = users.searchsorted(np.array([user, user + 1], users.dtype))
    rows = data.rows.iloc[start:end]
    if as_tested:
        rows = rows[rows["split"] == Split.TRAIN]
    else:
        rows = rows.assign(rating=rows.get("latest_rating", rows["rating"]))
    return rows.assign(liked=data.is_liked(rows["rating"])).sort_values(["date", "rating"], ascending=False)


def liked_history(data: Dataset, user: int, as_tested: bool = False) -> np.ndarray:
    """The items of `history` that are no dislikes, in its order."""
    rows = history(data, user, as_tested)
    return rows.loc[rows["liked"], "item"].to_numpy(np.int64)


def favourite_ingredients(data: Dataset, items: np.ndarray, limit: int = 3) -> list[str]:
    """Those that these items hold far more often than everyone's histories do."""
    counts = data.ingredients[items].sum(0)
    expected = len(items) * (data.popularity @ data.ingredients) / max(1, data.train.nnz)
    z = (counts - expected) / np.sqrt(expected + 1)
    best = np.argsort(-z, kind="stable")[:limit]
    return list(data.vocabulary[best[z[best] > FAVOURITE_Z]])


def calorie_halves(data: Dataset, items: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The lighter and the heartier half of those items that have calories. An odd one out is in neither."""
    known = items[np.isfinite(data.calories[items])]
    ordered, half = known[np.argsort(data.calories[known], kind="stable")], len(known) // 2
    return ordered[:half], ordered[len(known) - half :]


def mean_kcal(data: Dataset, items: np.ndarray) -> float:
    """Blanks are left out; NaN if nothing is left."""
    known = data.calories[items][np.isfinite(data.calories[items])]
    return float(known.mean()) if len(known) else np.nan
