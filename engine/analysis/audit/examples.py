"""The recipes and users that stand behind a group's figures."""

import numpy as np
import pandas as pd

from engine.analysis.audit.figures import Figures
from engine.analysis.audit.measures import ACCURACY
from engine.analysis.calibration.calibrator import K
from engine.analysis.groups.grouping import Group


def typical_items(audit: Figures, group: Group, count: int) -> pd.DataFrame:
    """The `item`s that most set the group's histories apart, with the `share` of the group that has each.

    They are ordered by standard errors above everyone's rate, so that neither a universal favourite nor a
    rarity that two members happened on comes first.
    """
    data, member = audit.data, audit.grouping.codes == audit.grouping.groups.index(group)
    chosen = member.astype(np.float64) @ data.train
    expected = data.popularity * chosen.sum() / max(data.train.nnz, 1)
    order = np.lexsort((-chosen, -(chosen - expected) / np.sqrt(expected + 1)))[:count]
    items = order[chosen[order] > 0]
    return pd.DataFrame({"item": items, "share": chosen[items] / member.sum()})


def worst_served(audit: Figures, group: Group, count: int) -> pd.DataFrame:
    """Rows of the measures, with `user` and `user_id`: least accurate first and, among the many with no hit,
    the gap that is least likely to be noise or else the most held-out rows missed.
    """
    table = audit.measures.table.assign(user=audit.measures.evaluation.users)[audit.members[group]]
    miss = table["held_out_rows"]
    if audit.measures.has_values:
        miss = table[audit.names.gap].abs().fillna(0) / np.sqrt(1 / miss + 1 / K)
    worst = table.iloc[np.lexsort((-miss, table[ACCURACY]))[:count]]
    return worst.assign(user_id=audit.data.users["user_id"].array[worst["user"].to_numpy()])
