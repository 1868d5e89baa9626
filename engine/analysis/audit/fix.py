"""What a calibration would gain and cost, for everyone and for each group."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from engine.analysis.audit.figures import Figures
from engine.analysis.audit.gaps import MIN_GROUP
from engine.analysis.audit.measures import ACCURACY, Measures
from engine.analysis.audit.pairing import Pairing
from engine.analysis.calibration.calibrator import CANDIDATES, Calibration, Calibrator, K, too_short
from engine.analysis.calibration.sharing import Sample
from engine.analysis.groups.grouping import EVERYONE, Group
from engine.data.attributes import known_mean
from engine.errors import PalateError
from engine.evaluation.result import seeded_sample

STRENGTHS = tuple(step / 20 for step in range(21))
CURVE_USERS = 10_000


class Example(NamedTuple):
    """One user's list before and after; the mean value of each, of their history and of their later choices;
    the value aimed at; and the items that they later chose.
    """

    before: np.ndarray
    after: np.ndarray
    mean_before: float
    mean_after: float
    history: float
    chosen: float
    aim: float
    hits: set[int]


class Fix(Pairing):
    """The audited lists, calibrated. They are the tested lists of a recommender saved with `calibration`."""

    def __init__(self, audit: Figures, calibration: Calibration, sample: Callable[[], Sample] | None) -> None:
        if not audit.measures.has_values:
            raise PalateError(
                f"Calibration needs {audit.attribute.label}, and no recipe has a value. "
                "Import some, or count estimated ones."
            )
        evaluation = audit.measures.evaluation
        fitted_to = sample() if sample else Sample(evaluation.users, evaluation.lists)
        self.calibration, self.calibrator = calibration, Calibrator(audit.data, calibration, fitted_to)
        lists = self.calibrator.tested(evaluation.users, evaluation.lists)[:, :K].copy()
        super().__init__(audit, lists, ("Before", "After"))

    @property
    def strength(self) -> float:
        return self.calibration.strength

    @cached_property
    def too_short(self) -> int:
        """How many lists have nothing past the top 10 to swap in."""
        return too_short(self.audit.measures.evaluation.lists) - self.audit.coverage.without_list

    @property
    def all_too_short(self) -> bool:
        return self.too_short + self.audit.coverage.without_list == len(self.lists)

    @property
    def changes_lists(self) -> bool:
        return not np.array_equal(self.lists, self.audit.measures.lists)

    @property
    def how(self) -> str:
        """The method, in plain words."""
        width = min(CANDIDATES, self.audit.measures.evaluation.lists.shape[1])
        method = (
            f"Each list is picked again from its top {width}, to move its {self.audit.attribute.label} "
            "per dish toward a forecast of what the diner will go on to choose. Within each group of diners, "
            "the lists that lose least by it move most."
        )
        return " ".join([method, *self.calibration.notes(self.audit.data)])

    @property
    def notes(self) -> list[str]:
        """A sentence on the lists that are too short to re-rank, if any is."""
        note = f"Lists too short to re-rank, with no dish past the top {K}: {self.too_short:,}."
        return [note] if self.too_short else []

    def sentence(self, group: Group = EVERYONE) -> str:
        """What the fix gains and costs, for everyone or one group."""
        if self.all_too_short:
            return f"These lists are too short to re-rank. Give over {K} dishes each, {CANDIDATES} at best."
        if not self.strength:
            return "At strength 0 every list stays as it was."
        if not self.changes_lists:
            return "At this strength, calibration changes no list."
        if len(self.lists) < MIN_GROUP:
            return "Calibration changes these lists, but the diners are too few to judge the cost."
        return f"{self._gain(group)}, {self._cost(group)}."

    @property
    def summary(self) -> str:
        """All that there is to say of it, for everyone."""
        notes = [] if self.all_too_short else self.notes
        return " ".join(filter(None, [self.sentence(), self.by_group(), *notes]))

    def by_group(self, group: Group = EVERYONE) -> str:
        """What that group's `sentence` can hide: other clear moves of a gap, and each group that pays."""
        told = None if self.calibration.nudge else self._told(group)
        moves = self.moves([moved for moved in self._moved() if moved != told])
        return " ".join(filter(None, [moves, self.losers()]))

    @cached_property
    def widest(self) -> list[Group]:
        """The groups that have a clear gap before the fix, the widest first."""
        gaps = {group: means[self.audit.names.gap] for group, means in self.audit.means.items()}
        clear = [group for group, gap in gaps.items() if gap.excludes_zero]
        return sorted(clear, key=lambda group: -abs(gaps[group].mean))

    @cached_property
    def curve(self) -> dict[Group, pd.DataFrame]:
        """Each group's mean of each measure, by strength. Past CURVE_USERS, over a seeded sample."""
        measures = self.audit.measures
        evaluation = measures.evaluation
        rows = seeded_sample(len(self.lists), CURVE_USERS)
        users, candidates = evaluation.users[rows], evaluation.lists[rows]
        sample = Measures(
            replace(evaluation, users=users, lists=candidates), measures.column, measures.estimated
        )
        calibrators = (
            Calibrator(self.audit.data, replace(self.calibration, strength=strength), self.calibrator.sample)
            for strength in STRENGTHS
        )
        judged = [sample.judge(calibrator.tested(users, candidates)) for calibrator in calibrators]
        by_strength = {name: np.stack([one[name] for one in judged], 1) for name in self.compared}
        members = {group: self.audit.members[group][rows] for group in self.audit.judged}
        return {
            group: pd.DataFrame(
                {
                    name: known_mean(values[members.get(group, slice(None))])
                    for name, values in by_strength.items()
                },
                STRENGTHS,
            )
            for group in self.groups
        }

    def examples(self, group: Group, count: int) -> np.ndarray:
        """The users whose lists stray furthest from their aim, on the side to which their group's stray.

        They are the same at every strength. Very short histories come last.
        """
        audit, rows = self.audit, self.audit.rows(group)
        table, users = audit.measures.table, audit.measures.evaluation.users[rows]
        astray = np.nan_to_num(table[audit.names.offered].to_numpy()[rows] - self.calibrator.aims(users))
        codes = audit.grouping.codes[users]
        telling = astray * np.sign(np.bincount(codes, astray))[codes]
        telling -= np.ptp(telling) * (audit.data.activity[users] < K) if len(users) else 0
        return users[pd.Series(telling).nlargest(count).index]

    def example(self, user: int) -> Example:
        """Raises PalateError for a user who was not audited."""
        measures, names = self.audit.measures, self.audit.names
        rows = np.flatnonzero(measures.evaluation.users == user)
        if not len(rows):
            raise PalateError("This diner is not among those audited. Choose one who is on the map.")
        lists = np.concatenate([measures.lists[rows], self.lists[rows]])
        history, chosen = measures.table[[names.history, names.chosen]].iloc[rows[0]]
        hits = set(measures.evaluation.held_out[rows].indices.tolist())
        [aim] = self.calibrator.aims(np.array([user]))
        (before, after), (was, now) = (one[one >= 0] for one in lists), measures.mean_value(lists)
        return Example(before, after, was, now, history, chosen, aim, hits)

    def table(self) -> pd.DataFrame:
        """`user_id`, `rank` and `item_id` of every judged user's calibrated list."""
        data, (row, position) = self.audit.data, np.nonzero(self.lists >= 0)
        return pd.DataFrame(
            {
                "user_id": data.users["user_id"].array[self.audit.measures.evaluation.users[row]],
                "rank": position + 1,
                "item_id": data.items["item_id"].array[self.lists[row, position]],
            }
        )

    def to_json(self) -> dict[str, Any]:
        """Its settings, and each group's `changes` and `curve` by strength."""
        settings = {"strength": self.strength, "nudge": self.calibration.nudge}
        return settings | {"lists_too_short": self.too_short} | super().to_json()

    def _group_json(self, group: Group) -> dict[str, Any]:
        curve = self.curve[group].reset_index(names="strength").to_dict("list")
        return super()._group_json(group) | {"curve": curve}

    def _told(self, group: Group) -> Group | None:
        return next(iter(self.widest), None) if group is EVERYONE else group

    def _gain(self, group: Group) -> str:
        audit, gap = self.audit, self.audit.names.gap
        if audit.coverage.is_thin:
            return (
                f"Too few dishes have a value for {audit.attribute.label} to tell what calibration gains. "
                "It changes some lists"
            )
        if self.calibration.nudge:
            after, chosen = (
                self.changes(group)[gap].after,
                known_mean(audit.measures.chosen[audit.rows(group)]),
            )
            share = f" ({abs(after) / chosen:.0%})" if chosen > 0 else ""
            offer = f"{audit.words.more_or_less(after)} per dish{share}"
            return f"The nudge offers {group.within_sentence} {offer} than they go on to choose"
        told = self._told(group)
        if told is None:
            return "No judged group has a clear gap to close. Calibration moves each list toward its diner"
        move = "from {} to {} {} a dish".format(*self._gaps(told), audit.words.unit)
        return f"Calibration takes the gap for {told.within_sentence} {move}"

    def _cost(self, group: Group) -> str:
        quality, whose = self.changes(group)[ACCURACY], "overall" if group is EVERYONE else "their"
        if not quality.difference.excludes_zero:
            worst = f" (at worst {-quality.difference.low / quality.before:z.1%})" if quality.before else ""
            return f"at no clear cost in {whose} ranking quality{worst}"
        if quality.difference.mean < 0:
            return f"and costs {-quality.relative:.1%} of {whose} ranking quality"
        return f"and improves {whose} ranking quality" + (
            f" by {quality.relative:.1%}" if quality.before else ""
        )
