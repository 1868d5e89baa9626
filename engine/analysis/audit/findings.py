"""An audit's figures as sentences.

Only three measures make findings. Mismatch with history and calorie error differ between leaning groups
even for a perfect model: the first by regression to the mean, the second because it divides by kcal.
"""

from dataclasses import dataclass
from functools import partial
from typing import Literal

import numpy as np

from engine.analysis.audit.figures import Figures, Gap
from engine.analysis.audit.gaps import MIN_GROUP
from engine.analysis.audit.measures import ACCURACY, EXCESS, RECALL
from engine.analysis.audit.words import listed, percent, some

BARELY = 0.1  # An interval that ends within this share of the gap from zero.
FOUND, UNTOLD = ("gap", "everyone", "restrictions"), ("unknown", "small")


@dataclass(frozen=True)
class Finding:
    """kind: what was found (a "gap" between groups, a gap for "everyone", broken "restrictions"), what was
    looked for and not found (nothing "clear", or a gap that fades with history "length"), or what could not
    be told (values that are "unknown", or a group too "small").
    """

    kind: Literal["gap", "everyone", "restrictions", "clear", "length", "unknown", "small"]
    sentence: str
    evidence: str = ""
    measure: str | None = None
    group: str | None = None


def findings(audit: Figures) -> list[Finding]:
    """The most telling first."""
    gaps, fading, level, untold = [], [], [], []
    for measure in filter(audit.measures.table.__contains__, audit.words.topics):
        compared = [gap for gap in audit.gaps if gap.measure == measure]
        if clear := [gap for gap in compared if gap.best.excludes_zero]:
            # One group's loss is the others' gain, so a gain is told only when no loss is clear.
            told = [gap for gap in clear if _is_harm(audit, gap)]
            told = sorted(told, key=partial(_stated, audit), reverse=True) or [max(clear, key=_size)]
            gaps += [_gap(audit, gap) for gap in told]
        elif len(compared) < 2 or (audit.coverage.is_thin and measure != ACCURACY):
            untold.append(measure)
        else:
            level.append(measure)
            if apparent := [gap for gap in compared if gap.raw.excludes_zero]:
                fading.append(_fading(audit, max(apparent, key=lambda gap: abs(gap.raw.mean))))
    thin, small = _thin(audit), _too_small(audit)
    # An amount that all are offered says more than a difference in how well a mix fits.
    gaps = sorted([*gaps, *_everyone(audit)], key=lambda finding: finding.measure == EXCESS)
    found = [*thin, *gaps, *_broken(audit)]
    if len(audit.judged) < 2:
        return [*found, *small]
    return [*found, *([] if thin else _unmeasured(audit, untold)), *_level(audit, level), *fading, *small]


def _size(gap: Gap) -> float:
    return abs(gap.best.mean)


def _stated(audit: Figures, gap: Gap) -> float:
    """The size that a harm's sentence gives, which for the attribute is the group's own gap."""
    return abs(audit.means[gap.group][gap.measure].mean) if gap.measure == audit.names.gap else _size(gap)


def _is_harm(audit: Figures, gap: Gap) -> bool:
    if gap.measure == audit.names.gap:
        own = audit.means[gap.group][gap.measure]
        return own.excludes_zero and own.mean * gap.best.mean > 0
    return (gap.best.mean < 0) == (gap.measure == ACCURACY)


def _gap(audit: Figures, gap: Gap) -> Finding:
    own, measure, words = audit.means[gap.group][gap.measure], gap.measure, audit.words
    peers = "others with equally long histories" if gap.is_adjusted else "everyone else"
    barely = min(abs(gap.best.low), abs(gap.best.high)) < BARELY * _size(gap)
    counted = audit.measures.table[measure][audit.members[gap.group]].count()
    evidence = (
        f"The gap is {'only just ' * barely}more than chance. {words[measure].label} for these "
        f"{counted:,} diners: {words.with_span(measure, own)}. "
        f"Difference from {peers}: {words.with_span(measure, gap.best, signed=True)}."
    )
    if measure == ACCURACY and not gap.is_adjusted:
        found, member = audit.measures.table[RECALL], audit.members[gap.group]
        theirs, others = (words.figure(RECALL, found[mask].mean()) for mask in (member, ~member))
        evidence += (
            " A longer history also leaves more later choices to hit: "
            f"lists find {theirs} of theirs, and {others} of everyone else’s."
        )
    elif measure == ACCURACY and audit.grouping.check:
        evidence += " Narrow tastes are easier to predict, so even a perfect model can show such a gap."
    sentence = _gap_sentence(audit, gap, peers)
    return Finding(
        "gap",
        _limited(audit, sentence) if measure != ACCURACY else sentence,
        evidence,
        measure,
        gap.group.name,
    )


def _gap_sentence(audit: Figures, gap: Gap, peers: str) -> str:
    own, group, up = audit.means[gap.group][gap.measure].mean, gap.group, gap.best.mean > 0
    if gap.measure == audit.names.gap and _is_harm(audit, gap):
        return audit.words.offered(group.subject, own)
    if gap.measure == audit.names.gap:
        change = f"Against later choices, lists hold {audit.words.more_or_less(gap.best.mean)} per dish"
    elif gap.measure == ACCURACY:
        expected = own - gap.best.mean
        amount = f"{_size(gap) / expected:.0%} " if expected > 0 else ""
        change = f"Ranking quality is {amount}{'higher' if up else 'lower'}"
    else:
        change = f"The {audit.words.mix} on offer fits {'worse' if up else 'better'}"
    return f"{change} for {group.within_sentence} than for {peers}."


def _limited(audit: Figures, sentence: str) -> str:
    return (
        f"Among the few dishes with a value, {sentence[0].lower()}{sentence[1:]}"
        if audit.coverage.is_thin
        else sentence
    )


def _fading(audit: Figures, gap: Gap) -> Finding:
    sentence = (
        f"{gap.group.subject} seem to differ in {audit.words.topics[gap.measure]}, but not clearly once "
        "history length is allowed for."
    )
    before, after = (audit.words.with_span(gap.measure, one, signed=True) for one in (gap.raw, gap.adjusted))
    evidence = f"Against everyone else: {before}. Against others with equally long histories: {after}."
    return Finding("length", sentence, evidence, gap.measure, gap.group.name)


def _level(audit: Figures, measures: list[str]) -> list[Finding]:
    if not measures:
        return []
    words, gaps = audit.words, [gap for gap in audit.gaps if gap.measure in measures]
    widest = max(max(-gap.best.low, gap.best.high) for gap in gaps if gap.measure == measures[0])
    how = "" if audit.grouping.by_length else ", among equally long histories"
    evidence = (
        f"Each of these gaps has an interval that includes zero{how}. {words[measures[0]].label} could still "
        f"differ by up to {words.figure(measures[0], widest).lstrip('+')}."
    )
    everyone = len(gaps) == len(measures) * sum(size > 0 for size in audit.sizes.values())
    between = "the groups" if everyone else "the groups large enough to judge"
    topics = listed([words.topics[measure] for measure in measures], "or")
    return [Finding("clear", f"No clear difference between {between} in {topics}.", evidence)]


def _everyone(audit: Figures) -> list[Finding]:
    gap, words, name = audit.overall_gap, audit.words, audit.names.gap
    if not gap.excludes_zero:
        return []
    chosen = audit.attribute.amount(np.nanmean(audit.measures.chosen))
    evidence = f"{words[name].label}: {words.span(name, gap)}, on dishes of {chosen}."
    return [
        Finding(
            "everyone", _limited(audit, words.offered("Taken together, diners", gap.mean)), evidence, name
        )
    ]


def _broken(audit: Figures) -> list[Finding]:
    found = audit.breaches
    if found is None or not found.broken:
        return []
    sentence = (
        f"{percent(found.broken / found.diners).capitalize()} of the {found.diners:,} diners with "
        "restrictions are offered a dish that breaks them."
    )
    evidence = (
        f"That is {found.broken_dishes:,} of the {found.dishes:,} dishes on their tested lists, counting any "
        "that is in doubt. Lists served by Palate leave those dishes out."
    )
    return [Finding("restrictions", sentence, evidence)]


def _thin(audit: Figures) -> list[Finding]:
    known = audit.coverage.known
    if known is None or known.is_enough:
        return []
    share, dishes = min((known.offered, "offered"), (known.chosen, "later chosen"))
    how_many = f"only {percent(share)}".replace("only under", "under") if share else "none"
    sentence = f"Could not tell about {known.label}: {how_many} of the dishes {dishes} have a value."
    return [Finding("unknown", sentence, known.sentence, audit.names.gap)]


def _unmeasured(audit: Figures, measures: list[str]) -> list[Finding]:
    topics = listed([audit.words.topics[measure] for measure in measures], "or")
    evidence = f"It takes two groups, each with {MIN_GROUP} diners whose list and later choices have values."
    return (
        [Finding("unknown", f"Could not tell whether groups differ in {topics}.", evidence)]
        if measures
        else []
    )


def _too_small(audit: Figures) -> list[Finding]:
    small = [f"{group.label} ({size:,})" for group, size in audit.sizes.items() if 0 < size < MIN_GROUP]
    evidence = f"Could not tell how they are served: a group needs {MIN_GROUP} diners with later choices."
    if small:
        return [Finding("small", f"Too small to judge: {some(small)}.", evidence)]
    evidence = "Could not tell whether groups differ: this rule puts everyone in one."
    return (
        []
        if len(audit.judged) > 1
        else [Finding("small", "There are not two groups here to compare.", evidence)]
    )
