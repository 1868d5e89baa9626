"""A diner's history in a sentence or two."""

import numpy as np

from dashboard.components.text import count, kcal, listed, noun
from engine.api.browsing import favourite_ingredients, history, mean_kcal
from engine.api.types import Dataset


def portrait(data: Dataset, user: int, as_tested: bool = False) -> str:
    rows = history(data, user, as_tested)
    if rows.empty:
        return "They have no history."
    liked = rows.loc[rows["liked"], "item"].to_numpy()
    mean, favourites = mean_kcal(data, liked), favourite_ingredients(data, liked)
    average = f", averaging {kcal(mean)}" if np.isfinite(mean) else ""
    fondness = f" Fond of {listed(favourites)}." if favourites else ""
    if disliked := len(rows) - len(liked):
        return f"{count(len(liked), noun(data))} liked so far{average}, and {disliked:,} disliked.{fondness}"
    return f"{count(len(liked), noun(data))} chosen so far{average}.{fondness}"
