"""A recommender is whatever gives lists. What can be asked of any of them is here."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import astuple
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from engine.analysis.calibration.sharing import Sample
from engine.analysis.limits import Limits
from engine.analysis.outcome import Outcome
from engine.analysis.outside.mistakes import WARNING
from engine.analysis.restrictions import restrictions_of
from engine.api.checks import Id, Length, Texts, checked
from engine.api.sample import sample
from engine.data.dataset import Dataset
from engine.errors import PalateError
from engine.evaluation.lists import Allowed, Lists, evaluate_lists, judged_users
from engine.evaluation.metrics import KEPT_ITEMS, MAX_K, ranks_in_lists
from engine.evaluation.result import Evaluation, Protocol
from engine.models.config import Abilities
from engine.progress import Report, silent
from engine.store.checkpoints import Checkpoint
from engine.store.datasets import StoredDataset
from engine.store.results import Results

if TYPE_CHECKING:
    from engine.analysis.audit.result import Audit
    from engine.analysis.exposure import Exposure
    from engine.analysis.reasons import Explanation


class Recommender(ABC):
    """Get one from `Workspace.load`. It is cheap to make, and loads its weights or lists on first use.

    key: what `load`, `--model` and links call it. label: its full name. name: a short one, for sentences.
    kind: its model's name, "lists" or "calibrated". version: changes with its weights or lists.
    checkpoint: None unless it is a trained model. has_scores: whether it scores every item, as AUC needs.
    alpha: the value of its knob as `fused_at` set it, or None for its own.
    """

    key: str
    label: str
    name: str
    kind: str
    version: str
    checkpoint: Checkpoint | None = None
    abilities = Abilities()
    has_scores = False
    alpha: float | None = None
    device = "auto"

    def __init__(self, stored: StoredDataset, data: Dataset, results: Results) -> None:
        self.stored, self.data, self.results = stored, data, results
        self._evaluations: dict[Protocol, Evaluation] = {}
        self._measures: dict[Any, Any] = {}

    @property
    def identity(self) -> str:
        """Changes whenever its lists or its data set could, so it can key a cache."""
        return f"{self.stored.folder}:{self.stored.id}:{self.key}:{self.version}:{self.alpha}"

    @property
    def notes(self) -> list[str]:
        """What anyone who reads its lists or figures has to know."""
        return []

    @property
    def warnings(self) -> list[str]:
        """Those of `notes` that put its figures in doubt."""
        return [note for note in self.notes if note.startswith(WARNING)]

    @property
    def beneath(self) -> Checkpoint | None:
        """The checkpoint that its lists come from, directly or not."""
        return self.checkpoint

    @property
    def source(self) -> dict[str, str]:
        """All that is needed to tell its results from another's, and to make them again."""
        return {
            "dataset": self.stored.name + " (simulated diners)" * self.stored.simulated,
            "data_digest": self.data.digest,
            "checkpoint": self.label,
            "weights_digest": self.version,
        }

    @checked
    def recommend(
        self,
        user_ids: Texts | None = None,
        k: Length = 10,
        report: Report = silent,
        as_tested: bool = False,
        exclude: Texts = (),
        diet: Texts = (),
        max: Mapping[str, float] | None = None,
        menu: str | Path | Iterable[Id] | None = None,
        remark: Callable[[str], None] | None = None,
    ) -> pd.DataFrame:
        """Lists for use: nothing that the user already has, and nothing against their `restrictions`.

        user_ids: one id, several or, by default, everyone. k: the most items on a list.
        as_tested: give the lists that `evaluate` and `audit` judge, which know nothing of the test rows.
        exclude: ingredients or families to leave out. diet: diets to keep to. max: a cap by attribute.
        menu: a list of the only item ids to offer, or the path of a file of them.
        remark: is told what else the caller should know.

        Returns `user_id`, `rank`, `item_id` and `score`. Raises PalateError for an unknown id, word or diet.
        """
        data = self.data
        users = np.arange(data.n_users)
        if user_ids is not None:
            users = np.array([data.user_index(user_id) for user_id in user_ids], np.int64)
        if isinstance(menu, str | Path):
            from engine.data.importing.menu import read_menu

            menu = read_menu(Path(menu), data)
        limits = Limits(tuple(exclude), tuple(diet), max or {}, None if menu is None else tuple(menu))
        lists = self.lists(users, k, as_tested, limits, report)
        if remark:
            restricted = [] if as_tested else restrictions_of(data).notes(users)
            for note in [
                *limits.notes(data),
                *restricted,
                *self._list_notes(users, as_tested),
                *lists.notes(k),
            ]:
                remark(note)
        return lists.table(data, users)

    def lists(
        self,
        users: np.ndarray,
        k: int,
        as_tested: bool = False,
        limits: Limits | None = None,
        report: Report = silent,
    ) -> Lists:
        """As `recommend`, with indices in and out. A list can be narrower than k, and is padded with −1."""
        return self._lists(users, k, as_tested, self._allowed(as_tested, limits), report)

    @checked
    def explain(self, user_id: Id, item_id: Id, as_tested: bool = False) -> "Explanation":
        """Why an item has the score that `recommend` gives it, with the same `as_tested`.

        Returns the score as a baseline and contributions, with their evidence. Raises PalateError for an
        unknown id, and for outside lists, whose reasons Palate cannot know.
        """
        return self._explain(self.data.user_index(user_id), self.data.item_index(item_id), as_tested)

    @checked
    def evaluate(self, protocol: Protocol | str = "full", report: Report = silent) -> Evaluation:
        """Measure the tested lists on the liked test rows, under the protocol "full" or "sampled".

        Returns every metric for every judged user; see `Evaluation.estimate`. It is computed once and stored.
        Raises PalateError without test rows, and for the sampled protocol without scores.
        """
        chosen = Protocol.of(protocol)
        if chosen not in self._evaluations:
            arrays = self.results.get(
                self.result_name(chosen), lambda: self._evaluate(chosen, report).arrays()
            )
            self._evaluations[chosen] = Evaluation.of(self.data, chosen, arrays)
        return self._evaluations[chosen]

    def is_evaluated(self, protocol: Protocol) -> bool:
        """Whether `evaluate` would only have to read."""
        return protocol in self._evaluations or self.results.has(self.result_name(protocol))

    @cached_property
    def sample(self) -> Sample:
        """The tested lists that any calibration of it is fitted to."""
        return sample(self)

    def quickest(self, name: str = "full") -> Protocol:
        """The protocol on everyone where that is stored or cheap, and else on a seeded sample."""
        everyone = Protocol(name)
        is_cheap = self.kind == "lists" or self.is_evaluated(everyone)
        return everyone if is_cheap else Protocol.affordable(self.data, name)

    def outcome(self, user: int) -> Outcome:
        """One user's tested list, and where their held-out items stand on it."""
        items = self.lists(np.array([user]), MAX_K, as_tested=True).items
        return Outcome(self.data, user, items[items >= 0], ranks_in_lists(items, self.data.test[[user]]))

    @checked
    def audit(
        self,
        rule: str | None = None,
        threshold: int = 1,
        estimated: bool = True,
        box: Any = None,
        protocol: Protocol | str | None = None,
        report: Report = silent,
        attribute: str | None = None,
        against: Any = None,
    ) -> "Audit":
        """Whom the tested lists serve badly. Large data are sampled unless `protocol` is given.

        rule: "lean", "paper" (with its `threshold`), "activity" or a column of users.csv.
        attribute: a column of numbers on the recipes; by default calories, or else the first.
        against: another recommender of this data set, to set beside this one as the audit's `against`.
        estimated: whether estimated calories count. box: a region of the map, to use in place of a rule.

        Returns an Audit, with `findings`, `fix` and exports. Raises PalateError for an unknown rule or
        attribute.
        """
        from engine.api.audits import audit

        chosen = self.quickest() if protocol is None else Protocol.of(protocol)
        return audit(
            self, self._measures, rule, threshold, estimated, box, chosen, report, attribute, against
        )

    @checked
    def exposure(
        self, k: Length = 10, protocol: Protocol | str | None = None, report: Report = silent
    ) -> "Exposure":
        """How often the tested top k offer each item. Large data are sampled unless `protocol` is given.

        Returns an Exposure, whose `table()` has a row per item. Raises PalateError without test rows, for the
        sampled protocol, and for a k over 50.
        """
        from engine.analysis.exposure import Exposure

        return Exposure(self.evaluate(protocol or self.quickest(), report), k)

    def component_attention(self, users: np.ndarray, lists: np.ndarray) -> pd.DataFrame | None:
        """Each user's mean attention over their list, by component. None without `abilities.attention`."""
        return None

    def fused_at(self, alpha: float | None) -> "Recommender":
        """The same weights with their knob, `abilities.knob`, at another value from 0 to 1.

        None changes nothing. Raises PalateError for a recommender without a knob.
        """
        if alpha is None:
            return self
        raise PalateError(
            f"{self.label} has no fusion α for --alpha. For a self-supervised weight, use --alpha-ssl."
        )

    def result_name(self, protocol: Protocol) -> str:
        """What its evaluation under this protocol is stored as."""
        return "-".join(map(str, (*astuple(protocol), self.alpha))).lower()

    @abstractmethod
    def _lists(
        self, users: np.ndarray, k: int, as_tested: bool, allowed: Allowed | None, report: Report
    ) -> Lists: ...

    @abstractmethod
    def _explain(self, user: int, item: int, as_tested: bool) -> "Explanation": ...

    def _evaluate(self, protocol: Protocol, report: Report) -> Evaluation:
        lists = self.lists(judged_users(self.data, protocol), KEPT_ITEMS, as_tested=True, report=report)
        return evaluate_lists(lists.items, self.data, protocol)

    def _list_notes(self, users: np.ndarray, as_tested: bool) -> Sequence[str]:
        return ()

    def _allowed(self, as_tested: bool, limits: Limits | None) -> Allowed | None:
        restrictions = None if as_tested else restrictions_of(self.data)
        if not limits and not restrictions:
            return None
        mask = limits.allowed(self.data) if limits else np.ones(self.data.n_items, bool)
        if restrictions:
            return Allowed(restrictions.masks & mask, restrictions.group)
        return Allowed(mask[None], np.zeros(self.data.n_users, np.int64))
