"""Finding items, ingredients and users by what someone typed."""

import numpy as np
import pandas as pd

from engine.data.dataset import Dataset


def search_items(data: Dataset, query: str) -> np.ndarray:
    """Items with this id, then with every word in their name, then in name and ingredients together.

    Within each, the most chosen come first. An empty query finds everything.
    """
    named, anywhere = np.ones((2, data.n_items), bool)
    for word in query.split():
        in_name = _contains(data.items["name"], word)
        named &= in_name
        anywhere &= in_name | (data.ingredients @ _contains(data.vocabulary, word) > 0)
    exact = (data.items["item_id"] == query.strip()).to_numpy()
    items = np.flatnonzero(exact | anywhere)
    return items[np.lexsort((-data.popularity[items], ~named[items], ~exact[items]))]


def search_ingredients(data: Dataset, query: str) -> np.ndarray:
    """Ingredients whose name holds the query, the most used first."""
    found = np.flatnonzero(_contains(data.vocabulary, query.strip()))
    uses = np.bincount(data.ingredients.indices, minlength=len(data.vocabulary))
    return found[np.argsort(-uses[found], kind="stable")]


def search_users(data: Dataset, query: str, limit: int) -> list[tuple[int, int]]:
    """Users whose id or other columns hold the query, then those keenest on the items that it finds.

    Each comes with how many of those items they chose.
    """
    wanted = np.zeros(data.n_items)
    wanted[search_items(data, query)] = 1
    chosen = data.train @ wanted
    exact = (data.users["user_id"] == query.strip()).to_numpy()
    described = np.any([_contains(data.users[column], query.strip()) for column in data.users], axis=0)
    keenness = np.where(described, np.inf, chosen / np.sqrt(data.activity.clip(min=1)))
    users = np.flatnonzero(keenness)
    users = users[np.lexsort((-keenness[users], ~exact[users]))][:limit]
    return [(int(user), int(chosen[user])) for user in users]


def _contains(texts: pd.Series | pd.Index, part: str) -> np.ndarray:
    return np.array(texts.astype("str").str.contains(part, case=False, regex=False), bool)
