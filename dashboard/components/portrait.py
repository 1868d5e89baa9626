"""A diner's history in a sentence or two."""

import numpy as np

from dashboard.components.text import count, kcal, listed, noun
from engine.analysis.diners import favourite_ingredients, mean_kcal
from engine.data.dataset import Dataset, row_of


def portrait(data: Dataset, user: int) -> str:
    items = row_of(data.train, user)
    if not len(items):
        return "They have no history, so they get whatever is most popular."
    mean, favourites = mean_kcal(data, items), favourite_ingredients(data, user)
    average = f", averaging {kcal(mean)}" if np.isfinite(mean) else ""
    fondness = f" Fond of {listed(favourites)}." if favourites else ""
    return f"{count(len(items), noun(data))} chosen so far{average}.{fondness}"
