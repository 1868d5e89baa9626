"""What the train rows say about one diner and one dish, counted so that a reader could check it.

No model is consulted. A count is evidence only where chance would rarely give it.
"""

import re
from functools import lru_cache

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.special import bdtrc

from engine.data.attributes import CALORIES, row_means
from engine.data.dataset import Dataset, Split

CHANCE = 0.1  # Of any weak reason for one dish, shared among all that were looked at.
LEAST_ODDS = 2  # Times the usual odds. On large data a trifling excess is also beyond chance.
LEAST_COUNT = 2
WORD = re.compile(r"\b(?!(?:and|with|the|for)\b)[^\W\d_]{3,}")
NEIGHBOURS = 100
ACTIVITY_BANDS = 20
BAND_SIZE = 50  # The fewest diners from whom a band's rate is taken.


def ingredient_counts(data: Dataset, history: np.ndarray, ingredients: np.ndarray) -> pd.DataFrame:
    """A row for each of `ingredients`.

    dishes: how many of the history hold it. usual: how many would, in an equally long history chosen by
    popularity. favourite: whether that excess is evidence.
    """
    return _counts(data, history, data.vocabulary[ingredients], data.ingredients[:, ingredients])


def word_counts(data: Dataset, history: np.ndarray, item: int) -> pd.DataFrame:
    """As `ingredient_counts`, for the words of a dish's name."""
    words = pd.Index(WORD.findall(data.items["name"].iloc[item].lower()), dtype="str").unique()
    holds = [_named_with(data, word) for word in words]
    return _counts(data, history, words, csr_array(np.reshape(holds, (len(words), data.n_items)).T))


def is_suggestive(table: pd.DataFrame) -> pd.Series:
    """Rows of `ingredient_counts` with an excess that a reader would notice, though chance could give it."""
    return (table["dishes"] >= 2 * table["usual"]) & (table["dishes"] >= table["usual"].round() + LEAST_COUNT)


def chosen_together(data: Dataset, user: int | None, history: np.ndarray, item: int) -> pd.DataFrame:
    """The dishes of the history whose other choosers are clearly likelier to choose `item`, surest first.

    item: that dish's index. choosers: the diners, besides `user`, who chose it. both: those of them who also
    chose `item`. usual: how many would, among any diners who choose as much as they do.
    """
    others, choices = history[history != item], _choices(data, user, item)
    choosers, both, usual = choices @ data.train[:, others]
    table = pd.DataFrame({"item": others, "choosers": choosers, "both": both, "usual": usual})
    table = table.astype({"choosers": int, "both": int})[_is_evidence(both, usual, choosers)]
    surprise = (table["both"] - table["usual"]) / np.sqrt(table["usual"] + 1)
    return table.loc[surprise.sort_values(ascending=False, kind="stable").index].reset_index(drop=True)


def among_neighbours(
    data: Dataset, user: int | None, history: np.ndarray, item: int
) -> tuple[int, int, float]:
    """Of the diners whose other choices are most like the history, by cosine: how many are counted, how many
    of them chose `item`, and how many would among any diners who choose as much as they do.
    """
    choices = counted, chose, _ = _choices(data, user, item)
    shared = data.train[:, history[history != item]].sum(1) * counted
    likeness = shared / np.sqrt((data.activity - chose).clip(min=1))
    size = min(NEIGHBOURS, max(1, data.n_users // 10), np.count_nonzero(shared))
    diners, choosers, usual = choices[:, np.argsort(-likeness, kind="stable")[:size]].sum(1)
    return int(diners), int(choosers), float(usual)


@lru_cache(maxsize=4)
def usual_calories(data: Dataset) -> float:
    """The median over diners of their dishes' mean kcal."""
    return float(pd.Series(row_means(data.train, data.attributes[CALORIES].plausible)).median())


@lru_cache(maxsize=4)
def ratings(data: Dataset) -> pd.DataFrame:
    """The `count` and `mean` of each item's train ratings, dislikes included."""
    found = data.rows_in(Split.TRAIN).groupby("item")["rating"].agg(["count", "mean"])
    return found.reindex(range(data.n_items)).fillna({"count": 0})


@lru_cache(maxsize=256)
def _named_with(data: Dataset, word: str) -> np.ndarray:
    """A mask of the dishes that have a word in their name."""
    names = data.items["name"].str.lower()
    found = np.array(names.str.contains(word, regex=False), bool)  # Far quicker than the pattern.
    found[found] = names[found].str.contains(rf"(?:^|[\s(-]){word}(?:$|[\s),'-])")
    return found


def _choices(data: Dataset, user: int | None, item: int) -> np.ndarray:
    """[3, diners]: 1 for all but `user`; 1 for those of them who chose `item`; and the chance of that."""
    counted = np.arange(data.n_users) != user
    chose = data.train @ (np.arange(data.n_items) == item) * counted
    # Busy diners choose everything, so against the overall rate any two dishes would seem to go together.
    bands = _activity_bands(data)
    rates = np.bincount(bands, chose) / np.bincount(bands, counted).clip(min=1)
    return np.stack([counted, chose, rates[bands] * counted])


def _counts(data: Dataset, history: np.ndarray, names: pd.Index, holds: csr_array) -> pd.DataFrame:
    """holds: [items, names]."""
    dishes = holds[history].sum(0).astype(np.int64)
    usual = len(history) * (data.popularity @ holds) / max(1, data.train.nnz)
    favourite = _is_evidence(dishes, usual, len(history))
    return pd.DataFrame({"name": names, "dishes": dishes, "usual": usual, "favourite": favourite})


@lru_cache(maxsize=4)
def _activity_bands(data: Dataset) -> np.ndarray:
    """Each diner's band by the length of their history."""
    count = min(ACTIVITY_BANDS, data.n_users // BAND_SIZE)
    return np.searchsorted(np.quantile(data.activity, np.arange(1, count) / count), data.activity)


def _is_evidence(counts: np.ndarray, usual: np.ndarray, trials: np.ndarray | int) -> np.ndarray:
    """A binomial test of each count, with Bonferroni's correction."""
    rates = np.minimum(1, usual / np.maximum(1, trials))
    chance = bdtrc(counts - 1, np.asarray(trials, np.int64), rates)
    large = (counts >= LEAST_COUNT) & (counts * (trials - usual) >= LEAST_ODDS * usual * (trials - counts))
    return np.asarray(large & (chance * len(counts) < CHANCE))
