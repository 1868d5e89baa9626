"""What every rule returns: a group for each user and, where it can tell, how much of it is chance."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Group:
    """`name` goes in files and links, `label` in legends, and `subject` starts a sentence."""

    name: str
    label: str
    subject: str

    @property
    def within_sentence(self) -> str:
        return self.subject[0].lower() + self.subject[1:]


EVERYONE = Group("", "Everyone", "Diners")


@dataclass(frozen=True)
class RuleCheck:
    """Shares of all users that a rule flags, and of the flagged whose held-out rows agree.

    The last two are None where no flagged user has held-out rows with a value.
    """

    flagged: float
    flagged_by_chance: float
    recurs: float | None
    recurs_by_chance: float | None


@dataclass(frozen=True, eq=False)
class Grouping:
    """`codes` runs over all users and holds positions in `groups`.

    by_length: the groups are history length itself, so a gap cannot be adjusted for it.
    region: the part of the map that the groups were drawn from, if any.
    """

    rule: str
    description: str
    groups: tuple[Group, ...]
    codes: np.ndarray
    check: RuleCheck | None = None
    by_length: bool = False
    region: tuple[float, ...] = ()

    @property
    def names(self) -> list[str]:
        return [group.name for group in self.groups]


def share(mask: np.ndarray) -> float | None:
    return float(mask.mean()) if mask.size else None
