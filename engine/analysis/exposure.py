"""The dish's side: how often the tested lists offer each item, against how often the same users chose it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from engine.analysis.groups.item_groups import item_groups
from engine.analysis.groups.rules import group_users, rules
from engine.data.dataset import Dataset
from engine.errors import PalateError
from engine.evaluation.metrics import MAX_K
from engine.evaluation.result import Evaluation

CURVE_POINTS = 200


@dataclass(frozen=True, eq=False)
class Exposure:
    """Of the judged users' top `k`. A choice is a liked held-out row.

    Lists and choices alike leave out what a user already had, but differ in number, so compare their shares.
    Raises PalateError under the sampled protocol, which makes no lists, and for a `k` beyond MAX_K.
    """

    evaluation: Evaluation
    k: int = 10

    def __post_init__(self) -> None:
        if self.evaluation.protocol.name != "full":
            raise PalateError("Exposure counts lists, which the sampled protocol does not make. Use full.")
        if not 1 <= self.k <= MAX_K:
            raise PalateError(f"Exposure can count lists of 1 to {MAX_K} items, not {self.k}.")

    @property
    def data(self) -> Dataset:
        return self.evaluation.data

    @property
    def diners(self) -> int:
        """How many users are counted."""
        return len(self.evaluation.users)

    @cached_property
    def offered(self) -> np.ndarray:
        """For each item, the users who have it on their list."""
        return np.bincount(self._lists[self._lists >= 0], minlength=self.data.n_items)

    @cached_property
    def chosen(self) -> np.ndarray:
        """For each item, the users who went on to choose it."""
        return np.bincount(self.evaluation.held_out.indices, minlength=self.data.n_items)

    @cached_property
    def offered_share(self) -> np.ndarray:
        """Each item's share of all places on the lists."""
        return self.offered / max(1, self.offered.sum())

    @cached_property
    def chosen_share(self) -> np.ndarray:
        """Each item's share of all choices."""
        return self.chosen / max(1, self.chosen.sum())

    @property
    def most_offered(self) -> np.ndarray:
        """The items on at least one list, the most offered first."""
        return np.argsort(-self.offered, kind="stable")[: np.count_nonzero(self.offered)]

    @property
    def never_offered(self) -> np.ndarray:
        """The items on no list, the most chosen first."""
        items = np.flatnonzero(self.offered == 0)
        return items[np.argsort(-self.chosen[items], kind="stable")]

    def table(self) -> pd.DataFrame:
        """One row per item, the most offered first.

        `item_id`, `name`; the users it is `offered` to, that it is `chosen` by, and `both`; `offered_share`
        and `chosen_share`; its `mean_rank` where offered; `train_choices`; and its group in each of `splits`.
        """
        position, place = np.nonzero(self._lists >= 0)
        items, size = self._lists[position, place], self.data.n_items
        held_out = self.evaluation.row * size + self.evaluation.held_out.indices
        ranks = np.bincount(items, place + 1, size) / np.where(self.offered, self.offered, np.nan)
        table = self.data.items[["item_id", "name"]].assign(
            offered=self.offered,
            chosen=self.chosen,
            both=np.bincount(items[np.isin(position * size + items, held_out)], minlength=size),
            offered_share=self.offered_share,
            chosen_share=self.chosen_share,
            mean_rank=ranks,
            train_choices=self.data.popularity,
        )
        groups = pd.DataFrame(self.splits).rename(columns={name: f"{name} (column)" for name in table})
        table = table.join(groups)
        return table.sort_values(["offered", "chosen"], ascending=False, kind="stable", ignore_index=True)

    def halves(self) -> tuple[int, int]:
        """The fewest items that fill half of the lists' places, and that make up half of the choices."""
        offered, chosen = (_running(counts) for counts in (self.offered, self.chosen))
        return int(np.searchsorted(offered, offered[-1] / 2)), int(np.searchsorted(chosen, chosen[-1] / 2))

    def concentration(self) -> pd.DataFrame:
        """The share of places (`offered`) and of choices (`chosen`) taken by the top `items` of each."""
        steps = np.geomspace(1, self.data.n_items, CURVE_POINTS).round().astype(int)
        steps = np.unique([0, *steps, *self.halves()])
        shares = {"offered": self.offered_share, "chosen": self.chosen_share}
        return pd.DataFrame(
            {"items": steps} | {name: _running(share)[steps] for name, share in shares.items()}
        )

    @cached_property
    def splits(self) -> dict[str, pd.Categorical]:
        """Each item's group by "popularity", by "newness" where that varies, and by each text column."""
        return item_groups(self.data)

    def by(self, split: str) -> pd.DataFrame:
        """For each `group` of one of `splits`: its `items`, those `never_offered`, and its two shares.

        Raises PalateError for any other name.
        """
        if split not in self.splits:
            raise PalateError(
                f"The recipes cannot be split by {split!r}. Choose from {', '.join(self.splits)}."
            )
        counts = pd.DataFrame(
            {
                "group": self.splits[split],
                "items": 1,
                "never_offered": self.offered == 0,
                "offered_share": self.offered_share,
                "chosen_share": self.chosen_share,
            }
        )
        return counts.groupby("group", observed=True).sum().reset_index().astype({"group": "str"})

    @property
    def rules(self) -> dict[str, str]:
        """The name and label of each rule that groups users."""
        return rules(self.data)

    def audience(self, item: int) -> pd.DataFrame:
        """Each judged `user`, the item's `rank` on their list (0 if absent), and whether they `chose` it."""
        found, chose = self._lists == item, np.zeros(self.diners, bool)
        chose[self.evaluation.row[self.evaluation.held_out.indices == item]] = True
        ranks = found @ np.arange(1, found.shape[1] + 1)
        return pd.DataFrame({"user": self.evaluation.users, "rank": ranks, "chose": chose})

    def by_diners(self, item: int, rule: str | None = None) -> pd.DataFrame:
        """For each `group` of a rule: its `diners`, those `offered` the item, and those who `chose` it.

        Raises PalateError for an unknown rule.
        """
        grouping, audience = group_users(self.data, rule), self.audience(item)
        counts = pd.DataFrame({"diners": 1, "offered": audience["rank"] > 0, "chose": audience["chose"]})
        table = counts.groupby(grouping.codes[self.evaluation.users]).sum()
        table.insert(0, "group", [grouping.groups[code].label for code in table.index])
        return table.reset_index(drop=True)

    @property
    def _lists(self) -> np.ndarray:
        return self.evaluation.lists[:, : self.k]


def _running(amounts: np.ndarray) -> np.ndarray:
    """The sum of the n largest, for n from 0."""
    return np.append(0, np.sort(amounts)[::-1].cumsum())
