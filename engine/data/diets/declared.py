"""A company's own word on allergens: a column that lists them, or a yes/no column for each."""

import re

import pandas as pd

from engine.data.diets.table import families
from engine.data.diets.words import key

LIST_HEADER = re.compile(r"^(?!.*(may contain|trace)).*allerg|^contain$")
TRACES_HEADER = re.compile(r"may contain|\btrace\b")
FLAG_HEADER = re.compile(r"^((contain|ha|is|allergen|allergy|with|may) )+|( (allergen|allergy|free))+$")
YES = ("true", "yes", "y", "x", "1", "1.0", "may contain", "traces")
NO = ("false", "no", "n", "0", "0.0")
NOTHING = ("none", "no", "no allergen", "none declared", "nil", "nothing")


def listed_allergens(items: pd.DataFrame, headers: re.Pattern[str] = LIST_HEADER) -> pd.Series:
    """Each allergen that a list column names, indexed by item. "" where it says that there are none."""
    columns = [
        items[header].dropna().astype("str")
        for header in items
        if headers.search(_header(header)) and _flagged(header) not in families()
    ]
    entries = pd.concat([pd.Series(dtype="str"), *columns])
    entries = entries.str.split(r"[,;|/^\n]", regex=True).explode().astype("str").str.strip(" '\"[]{}")
    entries = entries[entries != ""]
    return entries.mask(entries.map(key).isin(NOTHING), "")


def flagged_allergens(items: pd.DataFrame) -> pd.Series:
    """The same from columns such as `contains_nuts` (yes) and `gluten_free` (no)."""
    found = [pd.Series(dtype="str")]
    for header in items:
        if (family := families().get(_flagged(header))) and family.kind != "diet":
            answers = NO if _header(header).endswith(" free") else YES
            holds = items[header].astype("str").str.strip().str.lower().isin(answers)
            found.append(pd.Series(family.name, items.index[holds], dtype="str"))
    return pd.concat(found)


def _header(header: object) -> str:
    return key(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", str(header)))


def _flagged(header: object) -> str:
    return FLAG_HEADER.sub("", _header(header))
