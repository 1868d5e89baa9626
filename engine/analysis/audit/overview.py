"""Every attribute against every group: what is offered, less what is later chosen."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from engine.analysis.audit.coverage import Known
from engine.analysis.audit.gaps import MIN_GROUP, UNKNOWN, corrected_mean
from engine.analysis.audit.measures import Measures
from engine.analysis.audit.words import Wording, percent, some
from engine.analysis.groups.attribute_rules import lean_groups
from engine.analysis.groups.grouping import EVERYONE, Group
from engine.analysis.groups.lean import leans_in
from engine.analysis.groups.rules import group_users, rules
from engine.data.attributes import known_mean
from engine.evaluation.intervals import Estimate
from engine.evaluation.result import Evaluation

LEANS = ("Those who lean low", "Those with no clear lean", "Those who lean high")


@dataclass(frozen=True, eq=False)
class GroupGap:
    """One group's own gap in one attribute, with an interval corrected for the whole overview.

    heading: names the group alike for all attributes. scale: the size of the average later choice.
    """

    words: Wording
    rule: str
    group: Group
    heading: str
    diners: int
    gap: Estimate
    scale: float

    @property
    def attribute(self) -> str:
        return self.words.attribute.name

    @property
    def share(self) -> Estimate:
        """The gap as a share of `scale`, which makes attributes comparable."""
        return Estimate(*(value / self.scale for value in (self.gap.mean, self.gap.low, self.gap.high)))

    @property
    def is_clear(self) -> bool:
        return self.gap.excludes_zero

    @property
    def sentence(self) -> str:
        return self.words.offered(self.group.subject, self.gap.mean)

    @property
    def evidence(self) -> str:
        return (
            f"That is {percent(abs(self.share.mean))} of an average dish, and more than chance. The gap for "
            f"these {self.diners:,} diners: {self.words.with_span(self.words.names.gap, self.gap)}."
        )


class Overview:
    """Leans are each attribute's own. The paper's rule is left out, since it mostly finds short histories."""

    def __init__(self, evaluation: Evaluation, estimated: bool = True) -> None:
        self._measures = [Measures(evaluation, column, estimated) for column in evaluation.data.attributes]
        self._evaluation = evaluation

    @cached_property
    def gaps(self) -> list[GroupGap]:
        """Worst first: the clear ones, each by its share. A group or attribute too thin to judge has none."""
        found: list[tuple[GroupGap, np.ndarray]] = []
        for measures in self._measures:
            if not Known.of(measures).is_enough:
                continue
            words, scale = Wording(measures.attribute), float(known_mean(np.abs(measures.chosen))) or 1.0
            for rule, group, heading, member in self._groups(measures):
                values = measures.gap[member & np.isfinite(measures.gap)]
                if len(values) >= MIN_GROUP:
                    found.append((GroupGap(words, rule, group, heading, len(values), UNKNOWN, scale), values))
        gaps = [replace(gap, gap=corrected_mean(values, len(found))) for gap, values in found]
        return sorted(gaps, key=lambda one: (not one.is_clear, -abs(one.share.mean)))

    @property
    def worst(self) -> list[GroupGap]:
        """Each judged attribute's worst gap, worst first."""
        first: dict[str, GroupGap] = {}
        for gap in self.gaps:
            first.setdefault(gap.attribute, gap)
        return list(first.values())

    @property
    def untold(self) -> str:
        """Names the attributes that could not be judged, if there are any."""
        judged = {gap.attribute for gap in self.gaps}
        labels = [one.attribute.label for one in self._measures if one.attribute.name not in judged]
        return f"Could not tell for {some(labels)}: too few diners or dishes have a value." if labels else ""

    def sentence(self) -> str:
        if not self.gaps:
            return self.untold or "These recipes have no numbers to audit."
        if self.gaps[0].is_clear:
            return self.gaps[0].sentence
        labels = [gap.words.attribute.label for gap in self.worst]
        return f"No judged group has a clear gap in {some(labels, last='or')}."

    @property
    def caption(self) -> str:
        clear = sum(gap.is_clear for gap in self.gaps)
        return (
            f"Offered less later chosen, as a share of an average dish. {clear or 'None'} of these "
            f"{len(self.gaps)} gaps {'are' if clear > 1 else 'is'} more than chance, with intervals "
            f"widened for that many comparisons. {self.untold}"
        ).strip()

    def table(self) -> pd.DataFrame:
        """`worst`, as text."""
        return pd.DataFrame(
            {
                "Attribute": one.words.attribute.title,
                "Group": one.group.label if one.rule == "lean" else one.heading,
                "Gap": one.words.with_span(one.words.names.gap, one.gap),
                "Of an average dish": one.words.with_span("share", one.share, signed=True),
                "Clear?": "yes" if one.is_clear else "no",
            }
            for one in self.worst
        )

    def to_json(self) -> list[dict[str, Any]]:
        return [
            {"attribute": one.attribute, "rule": one.rule, "group": one.group.name, "users": one.diners}
            | {"gap": one.gap, "share": one.share, "clear": one.is_clear}
            for one in self.gaps
        ]

    def _groups(self, measures: Measures) -> list[tuple[str, Group, str, np.ndarray]]:
        """Each group's rule, itself, its heading and its members."""
        codes = leans_in(self._evaluation.data, measures.attribute).codes[self._evaluation.users]
        leans = [
            ("lean", group, LEANS[at], codes == at)
            for at, group in enumerate(lean_groups(measures.attribute))
        ]
        return [("everyone", EVERYONE, EVERYONE.label, np.ones(len(codes), bool)), *leans, *self._shared]

    @cached_property
    def _shared(self) -> list[tuple[str, Group, str, np.ndarray]]:
        data, found = self._evaluation.data, []
        for rule, label in rules(data).items():
            if rule not in ("lean", "paper"):
                grouping = group_users(data, rule)
                codes = grouping.codes[self._evaluation.users]
                found += [
                    (rule, group, f"{label[:1].upper()}{label[1:]}: {group.label}", codes == at)
                    for at, group in enumerate(grouping.groups)
                ]
        return found
