"""Each user's own limits, from columns such as `restrictions`, and how often lists break them."""

import re
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from engine.analysis.limits import CAP, Limits, read_caps
from engine.data.dataset import Dataset
from engine.data.diets.asking import FILLER, exclusions
from engine.data.diets.words import key
from engine.errors import PalateError

HEADER = re.compile(
    r"((diet|dietary|food) )?(restriction|allergy)|dietary requirement"
)  # As `key` spells it.
NOTHING = re.compile(
    r"(?i)\W*((none|no|nil|nothing)( known)?( food| dietary)?( restrictions?| allerg(y|ies)| requirements)?"
    r"|n/?a|nan|null|false|omnivore|no[nt][- ]veg(etarian|an)?|)\W*"
)
PARTS = re.compile(r"(?i)[;|\n\t]|,(?!\d)|\.\s|(?<!and)(?<!\bor)\W(?=no\s)")


@dataclass(frozen=True, eq=False)
class Breaches:
    """Of the `diners` with restrictions, `broken` have a list with a dish that their restrictions leave out.

    dishes, broken_dishes: the same count for the dishes on their lists.
    unread: diners whose restrictions could not be read. They are in no other figure.
    table: `restriction`, `diners`, `broken`, `dishes` and `broken_dishes`, the most often broken first.
    """

    diners: int
    broken: int
    dishes: int
    broken_dishes: int
    unread: int
    table: pd.DataFrame


@dataclass(frozen=True, eq=False)
class Restrictions:
    """Users grouped by the text of their restrictions. It is false where nobody has any.

    group: each user's position in `texts` and `masks`. Group 0 has no restrictions.
    masks: [groups, items], true where a dish is allowed.
    problems: by group, why its text could not be read. Such a group is allowed no dish.
    """

    group: np.ndarray
    texts: list[str]
    masks: np.ndarray
    problems: dict[int, str]

    def __bool__(self) -> bool:
        return len(self.texts) > 1

    def allowed(self, users: np.ndarray) -> np.ndarray:
        """[users, items], true where that user may be offered that dish."""
        return self.masks[self.group[users]]

    def notes(self, users: np.ndarray | None = None) -> list[str]:
        """A sentence for each text that could not be read, among these users or all."""
        counts = np.bincount(self.group if users is None else self.group[users], minlength=len(self.texts))
        return [
            f"Diners who get no dishes, because their restrictions {self.texts[group]!r} cannot be followed: "
            f"{counts[group]:,}. {problem}"
            for group, problem in self.problems.items()
            if counts[group]
        ]

    def breaches(self, users: np.ndarray, lists: np.ndarray) -> Breaches:
        """How often `lists`, [users, k] with negative padding, break their users' restrictions."""
        group = self.group[users]
        listed = lists >= 0
        wrong = listed & ~self.masks[group[:, None], lists.clip(min=0)]
        counts = pd.DataFrame(
            {"diners": 1, "broken": wrong.any(1), "dishes": listed.sum(1), "broken_dishes": wrong.sum(1)}
        )
        unread = np.isin(group, list(self.problems))
        judged = (group > 0) & ~unread
        table = (
            counts[judged].groupby(group[judged]).sum().sort_values("broken", ascending=False, kind="stable")
        )
        diners, broken, dishes, broken_dishes = map(int, table.sum())
        table.insert(0, "restriction", [self.texts[at] for at in table.index])
        return Breaches(
            diners, broken, dishes, broken_dishes, int(unread.sum()), table.reset_index(drop=True)
        )


def limits_in(text: str) -> Limits:
    """From a text such as "vegetarian; no nuts; sodium_mg<=600". Raises PalateError if a part is no limit."""
    parts = _parts(text)
    caps = [part for part in parts if CAP.search(part)]
    words = [part for part in parts if part not in caps]
    for part in words:
        # A bare "mediterranean" is a diet that Palate lacks, and no word to leave out of dishes' names.
        if not FILLER.search(key(part)) and any(found.kind == "word" for found in exclusions(part)):
            raise PalateError(f"Palate knows no such diet or food. To leave out a word, write 'no {part}'.")
    return Limits(exclude=words, max=read_caps(caps))


def _parts(text: str) -> list[str]:
    return [part.strip() for part in PARTS.split(text) if not NOTHING.fullmatch(part)]


_READ: WeakKeyDictionary[Dataset, Restrictions] = WeakKeyDictionary()


def restrictions_of(data: Dataset) -> Restrictions:
    """Kept for as long as the data set is."""
    if data not in _READ:
        _READ[data] = _read(data)
    return _READ[data]


def _read(data: Dataset) -> Restrictions:
    cells = pd.Series("", data.users.index)
    for header in data.users:
        if HEADER.fullmatch(key(str(header))):
            cells = (cells + "; " + data.users[header].astype("str").fillna("")).str.strip("; ")
    codes, distinct = pd.factorize(cells)
    restricted = np.array([bool(_parts(text)) for text in distinct], bool)
    texts = ["", *distinct[restricted]]
    masks, problems = np.zeros((len(texts), data.n_items), bool), {}
    for group, text in enumerate(texts):
        try:
            masks[group] = limits_in(text).allowed(data)
        except PalateError as error:
            problems[group] = str(error)
    return Restrictions((restricted.cumsum() * restricted)[codes], texts, masks, problems)
