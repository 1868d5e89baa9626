"""An audit's figures as sentences.

Only three measures make findings. Mismatch with history and calorie error differ between calorie groups
even for a perfect model: the first by regression to the mean, the second because it divides by kcal.
"""

from dataclasses import dataclass
from functools import partial
from typing import Literal

import numpy as np

from engine.analysis.audit.figures import Figures, Gap
from engine.analysis.audit.gaps import MIN_GROUP
from engine.analysis.audit.measures import ACCURACY, RECALL
from engine.analysis.audit.words import WORDS, figure, listed, span, with_span
from engine.analysis.groups.grouping import Group

TOPICS = {
    "kcal_gap": "how heavy the lists run",
    ACCURACY: "ranking quality",
    "miscalibration_excess": "how well the calorie mix fits",
}
BARELY = 0.1  # An interval that ends within this share of the gap from zero.


@dataclass(frozen=True)
class Finding:
    """kind: a "gap" between groups, one that fades with history "length", none that is "clear", a kcal
    gap for "everyone", or a group too "small" to judge.
    """

    kind: Literal["gap", "length", "clear", "everyone", "small"]
    sentence: str
    evidence: str = ""
    measure: str | None = None
    group: str | None = None


def findings(audit: Figures) -> list[Finding]:
    """The most telling first."""
    gaps, fading, level = [], [], []
    for measure, topic in TOPICS.items():
        compared = [gap for gap in audit.gaps if gap.measure == measure]
        if clear := [gap for gap in compared if gap.best.excludes_zero]:
            # One group's loss is the others' gain, so a gain is told only when no loss is clear.
            told = [gap for gap in clear if _is_harm(audit, gap)]
            told = sorted(told, key=partial(_stated, audit), reverse=True) or [max(clear, key=_size)]
            gaps += [_gap(audit, gap) for gap in told]
        elif compared:
            level.append(topic)
            if apparent := [gap for gap in compared if gap.raw.excludes_zero]:
                fading.append(_fading(max(apparent, key=lambda gap: abs(gap.raw.mean))))
    found = [*gaps, *_level(audit, level), *_everyone(audit), *fading]
    return [*found, *_too_small(audit)] if audit.gaps else [*_too_small(audit), *found]


def _size(gap: Gap) -> float:
    return abs(gap.best.mean)


def _stated(audit: Figures, gap: Gap) -> float:
    """The size that a harm's sentence gives, which for kcal is the group's own gap."""
    return abs(audit.means[gap.group]["kcal_gap"].mean) if gap.measure == "kcal_gap" else _size(gap)


def _is_harm(audit: Figures, gap: Gap) -> bool:
    if gap.measure == "kcal_gap":
        own = audit.means[gap.group]["kcal_gap"]
        return own.excludes_zero and own.mean * gap.best.mean > 0
    return (gap.best.mean < 0) == (gap.measure == ACCURACY)


def _gap(audit: Figures, gap: Gap) -> Finding:
    own, measure = audit.means[gap.group][gap.measure], gap.measure
    peers = "others with equally long histories" if gap.is_adjusted else "everyone else"
    barely = min(abs(gap.best.low), abs(gap.best.high)) < BARELY * _size(gap)
    evidence = (
        f"The gap is {'only just ' * barely}more than chance. {WORDS[measure].label} for these "
        f"{audit.sizes[gap.group]:,} diners: {with_span(measure, own)}. "
        f"Difference from {peers}: {with_span(measure, gap.best, signed=True)}."
    )
    if measure == ACCURACY and not gap.is_adjusted:
        found, member = audit.measures.table[RECALL], audit.members[gap.group]
        theirs, others = (figure(RECALL, found[mask].mean()) for mask in (member, ~member))
        evidence += (
            " A longer history also leaves more later choices to hit: "
            f"lists find {theirs} of theirs, and {others} of everyone else’s."
        )
    elif measure == ACCURACY and audit.grouping.check:
        evidence += " Narrow tastes are easier to predict, so even a perfect model can show such a gap."
    return Finding("gap", _gap_sentence(audit, gap, peers), evidence, measure, gap.group.name)


def _gap_sentence(audit: Figures, gap: Gap, peers: str) -> str:
    own, group, up = audit.means[gap.group][gap.measure].mean, gap.group, gap.best.mean > 0
    if gap.measure == "kcal_gap" and _is_harm(audit, gap):
        return f"{group.subject} are offered {_more_or_less(own)} per dish than they go on to choose."
    if gap.measure == "kcal_gap":
        change = f"Against later choices, lists run {_size(gap):,.0f} kcal {'heavier' if up else 'lighter'}"
    elif gap.measure == ACCURACY:
        expected = own - gap.best.mean
        amount = f"{_size(gap) / expected:.0%} " if expected > 0 else ""
        change = f"Ranking quality is {amount}{'higher' if up else 'lower'}"
    else:
        change = f"The calorie mix on offer fits {'worse' if up else 'better'}"
    return f"{change} for {group.within_sentence} than for {peers}."


def _fading(gap: Gap) -> Finding:
    sentence = (
        f"{gap.group.subject} seem to differ in {TOPICS[gap.measure]}, but not clearly once history length "
        "is allowed for."
    )
    before, after = (with_span(gap.measure, estimate, signed=True) for estimate in (gap.raw, gap.adjusted))
    evidence = f"Against everyone else: {before}. Against others with equally long histories: {after}."
    return Finding("length", sentence, evidence, gap.measure, gap.group.name)


def _level(audit: Figures, topics: list[str]) -> list[Finding]:
    if not topics:
        return []
    how = "" if audit.grouping.by_length else ", among equally long histories"
    evidence = (
        f"Each of these gaps has an interval that includes zero{how}. A gap inside it is still possible."
    )
    between = "the groups"
    if any(0 < size < MIN_GROUP for size in audit.sizes.values()):
        # A small group counts only among everyone else, where a gap of its own is lost.
        first, *others = audit.judged
        between = "the groups large enough to judge" if others else f"{first.within_sentence} and the rest"
    return [Finding("clear", f"No clear difference between {between} in {listed(topics, 'or')}.", evidence)]


def _everyone(audit: Figures) -> list[Finding]:
    gap = audit.overall_kcal_gap
    if not gap.excludes_zero:
        return []
    sentence = (
        f"Taken together, diners are offered {_more_or_less(gap.mean)} per dish than they go on to choose."
    )
    chosen = np.nanmean(audit.measures.table["kcal_held_out"])
    evidence = f"Kcal gap: {span('kcal_gap', gap)}, on dishes of {figure('kcal_held_out', chosen)} kcal."
    return [Finding("everyone", sentence, evidence, "kcal_gap")]


def _too_small(audit: Figures) -> list[Finding]:
    small = [f"{group.label} ({size:,})" for group, size in audit.sizes.items() if 0 < size < MIN_GROUP]
    evidence = f"A group needs {MIN_GROUP} diners with held-out rows."
    if small:
        return [Finding("small", f"Too small to judge: {listed(small)}.", evidence)]
    return [] if audit.gaps else [Finding("small", "There are not two groups here to compare.", evidence)]


def _more_or_less(kcal: float) -> str:
    return f"{abs(kcal):,.{0 if abs(kcal) >= 1 else 1}f} kcal {'more' if kcal > 0 else 'less'}"


def rule_check(audit: Figures) -> str:
    """How much of a calorie rule is chance, or nothing for another rule."""
    check = audit.grouping.check
    if check is None:
        return ""
    lean = audit.grouping.rule == "lean"
    chance = "chance alone would flag" if lean else "with calories shuffled it selects"
    sentence = (
        f"The rule {'flags' if lean else 'puts in group A'} {check.flagged:.1%} of diners; "
        f"{chance} {check.flagged_by_chance:.1%}."
    )
    if check.recurs is None or check.recurs_by_chance is None:
        return sentence
    again = "lean the same way" if lean else "pass the rule again"
    return (
        f"{sentence} Of the flagged, {check.recurs:.0%} {again} in their later choices "
        f"({check.recurs_by_chance:.0%} by chance)."
    )


def portrait(audit: Figures, group: Group) -> tuple[str, str]:
    """A sentence on one group, and a line of detail."""
    size = audit.sizes[group]
    if group not in audit.judged:
        return f"{group.subject} are too few to judge.", f"There are {size:,}, and it takes {MIN_GROUP}."
    means = {name: figure(name, value.mean) for name, value in audit.means[group].items()}
    detail = f"They are {size:,} diners, or {size / len(audit.measures.table):.0%} of those audited."
    if means.get("kcal_gap", "–") == "–":
        return f"{group.subject} find {means[RECALL]} of their later choices in their lists.", detail
    return (
        f"{group.subject} are offered {means['kcal_list']} kcal a dish, "
        f"and go on to choose {means['kcal_held_out']}.",
        f"{detail} Their histories average {means['kcal_history']} kcal a dish.",
    )
