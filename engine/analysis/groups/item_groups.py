"""Groups of items: by popularity, by newness, and by each text column of the recipe table."""

import numpy as np
import pandas as pd

from engine.data.dataset import ITEM_COLUMNS, Dataset, Split

POPULARITY = {0.1: "Most chosen tenth", 0.5: "Rest of the top half", 1.0: "Less chosen half"}
AGES = {0.1: "Newest tenth", 0.5: "Rest of the newer half", 1.0: "Older half"}
NEW, ESTABLISHED = "New: no earlier choice", "Established"
MOST_GROUPS = 20


def item_groups(data: Dataset) -> dict[str, pd.Categorical]:
    """Each item's group, by the name of the split. Only train rows are read."""
    splits = {"popularity": _bands(pd.Series(data.popularity), POPULARITY), "newness": _newness(data)}
    for name, column in data.items.drop(columns=list(ITEM_COLUMNS), errors="ignore").items():
        # A description or a link, which differs from item to item, is no group.
        if name not in data.attributes and column.nunique() <= max(MOST_GROUPS, column.count() / 2):
            splits[f"{name} (column)" if name in splits else str(name)] = _commonest(column.astype("str"))
    return {
        name: groups for name, groups in splits.items() if name == "popularity" or len(groups.unique()) > 1
    }


def _bands(values: pd.Series, names: dict[float, str]) -> pd.Categorical:
    """From the largest values down. Equal values share a band."""
    return pd.Categorical(
        pd.cut(values.rank(ascending=False, pct=True), [0, *names], labels=[*names.values()])
    )


def _newness(data: Dataset) -> pd.Categorical:
    """An item is as old as its first train row."""
    first = data.rows_in(Split.TRAIN).groupby("item")["date"].min()
    bands = _bands(first, AGES).add_categories(ESTABLISHED).fillna(ESTABLISHED)
    labels = np.full(data.n_items, NEW, object)
    labels[first.index] = bands
    return pd.Categorical(labels, [NEW, *AGES.values(), ESTABLISHED])


def _commonest(values: pd.Series) -> pd.Categorical:
    values = values.fillna("(blank)")
    order = values.value_counts().index.tolist()
    if len(order) > MOST_GROUPS:
        order = list(dict.fromkeys([*order[: MOST_GROUPS - 1], "(all others)"]))
    return pd.Categorical(values.where(values.isin(order), order[-1]), order)
