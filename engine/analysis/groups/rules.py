"""Every rule by name: the calorie rules, bands of history length, and the columns of users.csv."""

from itertools import pairwise

import numpy as np
import pandas as pd

from engine.analysis.groups.calorie_rules import by_lean, by_paper
from engine.analysis.groups.grouping import Group, Grouping
from engine.data.dataset import Dataset
from engine.data.levels import CalorieLevels
from engine.errors import PalateError

CALORIE_RULES = {"lean": "calorie lean", "paper": "the paper’s A/B rule"}
COLUMN = "column:"
BANDS = 4
MOST_GROUPS = 20
BLANK, OTHERS = "(blank)", "(all others)"


def rules(data: Dataset) -> dict[str, str]:
    """The name and label of each rule that this data set allows. The first is the default."""
    columns = {f"{COLUMN}{column}": str(column) for column in data.users.columns.drop("user_id")}
    return {**(CALORIE_RULES if data.has_calories else {}), "activity": "history length", **columns}


def group_users(
    data: Dataset, rule: str | None = None, threshold: int = 1, estimated: bool = True
) -> Grouping:
    """A column may be named without its prefix, unless a rule has the same name."""
    known = rules(data)
    rule = rule or next(iter(known))
    name = rule if rule in known else COLUMN + rule
    if name not in known:
        cause = (
            "needs calories, which this data set lacks" if rule in CALORIE_RULES else "does not exist here"
        )
        raise PalateError(f"The rule {rule!r} {cause}. Choose from {', '.join(known)}.")
    if name == "lean":
        return by_lean(data, estimated)
    if name == "paper":
        return by_paper(data, estimated, threshold)
    return by_activity(data) if name == "activity" else by_column(data, name.removeprefix(COLUMN))


def by_activity(data: Dataset) -> Grouping:
    spans, codes = _bands(data.activity.astype(np.float64))
    thing = "recipe" if data.has_recipes else "item"
    labels = {span: f"{span} {thing}{'s' * (span != '1')}" for span in spans}
    groups = tuple(Group(span, label, f"Diners with {label}") for span, label in labels.items())
    description = f"Bands of about equal size, by the number of {thing}s in the history."
    return Grouping("activity", description, groups, codes, by_length=True)


def by_column(data: Dataset, column: str) -> Grouping:
    """Too many values to compare become bands if they are numbers; otherwise the rarest are merged."""
    values = data.users[column].astype("str").replace("", None)
    description, order = f"The column {column} of users.csv", values.value_counts().index
    numbers = pd.to_numeric(values, errors="coerce").to_numpy(np.float64)
    if len(order) <= MOST_GROUPS:
        names = sorted(order, key=lambda name: (len(name) if name.isdecimal() else np.inf, name))
    elif np.isfinite(numbers).sum() == values.count():
        names, codes = _bands(numbers)
        values = pd.Series(np.array(names)[codes]).where(values.notna())
        description += ", in bands of about equal size"
    else:
        names = [*sorted(order[: MOST_GROUPS - 1]), OTHERS]
        values = values.where(values.isin(names) | values.isna(), OTHERS)
        description += f": its {MOST_GROUPS - 1} commonest values, and all others together"
    names = list(dict.fromkeys([*names, *([BLANK] if values.hasnans else [])]))
    groups = tuple(Group(name, name, f"Diners with {column} “{name}”") for name in names)
    codes = pd.Index(names).get_indexer(values.fillna(BLANK))
    return Grouping(COLUMN + column, description + ".", groups, codes)


def _bands(values: np.ndarray) -> tuple[list[str], np.ndarray]:
    """Names such as "3 to 17", and each value's band. A blank's band is meaningless."""
    bins = CalorieLevels.fit(values, BANDS)
    names = []
    for low, high in pairwise([-np.inf, *bins.edges, np.inf]):
        inside = values[(values >= low) & (values < high)]
        names.append(" to ".join(f"{end:.12g}" for end in np.unique([inside.min(), inside.max()])))
    return names, bins.of(values)
