"""A company's own word on allergens and diets: a column that lists allergens, or a yes/no column for each."""

import re

import pandas as pd

from engine.data.diets.table import Family, contents, families, first_names
from engine.data.diets.words import key

LIST_HEADER = re.compile(r"^(?!.*(may contain|trace|free|count|number)).*allerg|^contain$")
TRACES_HEADER = re.compile(r"may contain|\btrace\b")
FLAG_HEADER = re.compile(
    r"^((contain|has|ha|is|allergen|allergy|with|may|trace|of|suitable|for) )+"
    r"|( (allergen|allergy|free|flag|friendly|y n|yes no))+$"
)
YES = re.compile(r"true|t|yes|y|x|1(\.0)?|[✓✔]")
NO = re.compile(r"false|f|no|n|none|absent|0(\.0+)?")
BLANK = re.compile(r"[-–—]*|n/?a")
NOTHING = re.compile(r"(no|none|nil|nothing)( (known|declared))?( allergen)?")


def listed_allergens(items: pd.DataFrame, headers: re.Pattern[str] = LIST_HEADER) -> pd.Series:
    """Each allergen that a list column names, indexed by item. "" where it says that there are none."""
    columns = [_answers(items[h]) for h in items if headers.search(_header(h)) and not _flagged(h)]
    entries = pd.concat([pd.Series(dtype="str"), *columns])
    entries = entries.str.split(r"[,;|/^\n]", regex=True).explode().astype("str").str.strip(" '\"[]{}")
    entries = entries[entries != ""]
    return entries.mask(entries.map(key).astype("str").str.fullmatch(NOTHING.pattern), "")


def flagged_allergens(items: pd.DataFrame) -> pd.Series:
    """The same from columns such as `contains_nuts` and `gluten_free`. Any answer but a clear one counts."""
    found = [pd.Series(dtype="str")]
    for header in items:
        for name in _flagged(header):
            answers, is_free_from = _answers(items[header]), _header(header).endswith(" free")
            clear = answers.str.fullmatch((YES if is_free_from else NO).pattern)
            clear |= answers.map(key).isin(["free", f"{name} free"])
            found.append(pd.Series(name, answers.index[~clear], dtype="str"))
    return pd.concat(found)


def denied_diets(items: pd.DataFrame) -> list[tuple[Family, pd.Index]]:
    """For each column such as `vegan`, its diet and the items for which it says no."""
    found = []
    for header in items:
        if (diet := families().get(FLAG_HEADER.sub("", _header(header)))) and diet.kind == "diet":
            answers = _answers(items[header])
            found.append((diet, answers.index[answers.str.fullmatch(NO.pattern)]))
    return found


def _answers(column: pd.Series) -> pd.Series:
    """Its filled cells, as lower-case text."""
    answers = column.dropna().astype("str").str.strip().str.lower()
    return answers[~answers.str.fullmatch(BLANK.pattern)]


def _header(header: object) -> str:
    return key(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", str(header)))


def _flagged(header: object) -> list[str]:
    """The families, or foods of one, that a yes/no column answers for. None for any other column."""
    names = re.split(" (?:and|or) ", FLAG_HEADER.sub("", _header(header)))
    return names if all(map(_is_flag, names)) else []


def _is_flag(name: str) -> bool:
    if name in families():
        return families()[name].kind != "diet"
    held = contents(first_names()[name]).holds if name in first_names() else frozenset()
    return any(held & family.foods for family in families().values() if family.kind == "allergen")
