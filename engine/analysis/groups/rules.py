"""Every rule by name: the lean, the paper's rule, bands of history length, and the columns of users.csv."""

from functools import lru_cache
from itertools import pairwise
from numbers import Integral

import numpy as np
import pandas as pd

from engine.analysis.attributes import counted, default_attribute
from engine.analysis.groups.attribute_rules import THRESHOLDS, by_lean, by_paper
from engine.analysis.groups.grouping import Group, Grouping
from engine.data.attributes import CALORIES
from engine.data.dataset import Dataset
from engine.data.levels import CalorieLevels
from engine.data.personal import FEWEST_SHARING, tells_apart
from engine.errors import PalateError

COLUMN = "column:"
BANDS = 4
MOST_GROUPS = 20
BLANK, OTHERS = "(blank)", "(all others)"


def rules(data: Dataset, attribute: str | None = None) -> dict[str, str]:
    """The name and label of each rule that this data set allows. The first is the default."""
    found = {}
    if name := attribute or default_attribute(data):
        found["lean"] = "calorie lean" if name == CALORIES else f"{counted(data, name).label} lean"
    if data.has_calories:
        found["paper"] = "the paper’s A/B rule"
    return (
        found
        | {"activity": "history length"}
        | {COLUMN + column: column for column in grouping_columns(data)}
    )


def group_users(
    data: Dataset,
    rule: str | None = None,
    threshold: int = 1,
    estimated: bool = True,
    attribute: str | None = None,
) -> Grouping:
    """A column may be named without its prefix, unless a rule has the same name.

    attribute: the one to lean in; by default the data set's first.
    """
    if isinstance(threshold, bool) or not isinstance(threshold, Integral) or threshold not in THRESHOLDS:
        raise PalateError(f"The threshold cannot be {threshold!r}. Choose 0 to {THRESHOLDS[-1]} levels.")
    known = rules(data, attribute)
    rule = next(iter(known)) if rule is None else str(rule)
    name = rule if rule in known else COLUMN + rule
    if name not in known:
        raise PalateError(f"The rule {rule!r} {_why_not(data, rule)}. Choose from {', '.join(known)}.")
    if name == "lean":
        return by_lean(data, counted(data, attribute or next(iter(data.attributes)), estimated))
    if name == "paper":
        return by_paper(data, counted(data, CALORIES, estimated), threshold)
    return by_activity(data) if name == "activity" else by_column(data, name.removeprefix(COLUMN))


def _why_not(data: Dataset, rule: str) -> str:
    if rule in ("lean", "paper"):
        return "needs calories, which this data set lacks"
    if rule.removeprefix(COLUMN) in data.users:
        return "names a column that tells individuals apart, which is no grouping"
    return "does not exist here"


@lru_cache(maxsize=4)
def grouping_columns(data: Dataset) -> list[str]:
    return [str(name) for name in data.users.columns.drop("user_id") if not tells_apart(data.users[name])]


def by_activity(data: Dataset) -> Grouping:
    spans, codes = _bands(data.activity.astype(np.float64))
    thing = "recipe" if data.has_recipes else "item"
    labels = {span: f"{span} {thing}{'s' * (span != '1')}" for span in spans}
    groups = tuple(Group(span, label, f"Diners with {label}") for span, label in labels.items())
    description = f"Diners are in bands of about equal size, by the number of {thing}s in their history."
    return Grouping("activity", description, groups, codes, by_length=True)


def by_column(data: Dataset, column: str) -> Grouping:
    """Too many values to compare become bands if they are numbers; otherwise the rarest are merged.

    So is any value that could point to a person.
    """
    values = data.users[column].astype("str").replace("", None)
    description, counts = f"Diners are grouped by the column {column} of users.csv", values.value_counts()
    shared = counts.index[counts >= FEWEST_SHARING]
    if len(counts) > MOST_GROUPS and np.isfinite(pd.to_numeric(counts.index, errors="coerce")).all():
        names, codes = _bands(pd.to_numeric(values).to_numpy(np.float64))
        values = pd.Series(np.array(names)[codes]).where(values.notna())
        description += ", in bands of about equal size"
    else:
        named = shared if len(counts) <= MOST_GROUPS else shared[: MOST_GROUPS - 1]
        names = sorted(named, key=lambda name: (len(name) if name.isdecimal() else np.inf, name))
        if len(names) < len(counts):
            values = values.where(values.isin(names) | values.isna(), OTHERS)
            names.append(OTHERS)
            description += ", with its rarest values together"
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
