"""Small data sets with the awkward cases in them, and checkpoints to show."""

from dataclasses import replace

import numpy as np
import pandas as pd

from engine.data.dataset import Split
from tests.factories import dataset, planted

MARKUP = "![x](http://localhost/a.png) **b** <i>c</i> $1$ :tada: www.a.b -> =1+1"
NO_HISTORY, NO_HELD_OUT, SEEN_ALL = "77", "78", "79"


def awkward():
    """Item 0 is named MARKUP, 1 has 60 ingredients, 2 has none and no kcal, 3 has 400,000, 4 an estimate."""
    data = planted(photos=False)
    items, rows = data.items.copy(), data.rows.copy()
    items.loc[0, "name"] = MARKUP
    items["ingredients"] = [
        ["salt", MARKUP],
        [f"spice {n}" for n in range(60)],
        [],
        *items["ingredients"][3:],
    ]
    items.loc[[2, 3], "calories"] = [np.nan, 400_000]
    items.loc[4, "calories_estimated"] = True
    rows.loc[rows["user"] == int(NO_HISTORY), "split"] = Split.TEST
    rows.loc[rows["user"] == int(NO_HELD_OUT), "split"] = Split.TRAIN
    everything = rows.iloc[[0] * len(items)].assign(
        user=int(SEEN_ALL), item=range(len(items)), split=Split.TRAIN
    )
    rows = pd.concat([rows[rows["user"] != int(SEEN_ALL)], everything.astype(rows.dtypes)], ignore_index=True)
    return replace(data, items=items, rows=rows)


def films():
    """No recipes, and ids that only text keeps apart."""
    splits = ["train"] * 4 + ["test"]
    users = enumerate(["007", "7", "NA", "a&b=c"])
    return dataset(
        [(user, 2 * place + step, split) for place, user in users for step, split in enumerate(splits)]
    )


def stock(workspace):
    workspace.add("awkward", awkward())
    workspace.train("awkward", "schgn", epochs=2)
    workspace.train("awkward", "schgn", preset="paper", epochs=1)
    workspace.train("awkward", "ease").evaluate()
    workspace.train("awkward", "popularity").evaluate()
    workspace.add("films", films())
    workspace.train("films", "ease")
    return workspace
