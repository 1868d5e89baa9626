"""A release gate: does any group's gap clearly exceed a limit?"""

from dataclasses import dataclass
from numbers import Real
from typing import Literal

import numpy as np

from engine.analysis.audit.figures import Figures
from engine.analysis.audit.gaps import corrected_mean
from engine.analysis.audit.words import some
from engine.analysis.groups.grouping import EVERYONE
from engine.errors import PalateError


@dataclass(frozen=True)
class Gate:
    """groups: the names of those whose gap clearly exceeds `max_gap` or, if "unknown", could not be told."""

    max_gap: float
    outcome: Literal["passed", "exceeded", "unknown"]
    groups: list[str]
    sentence: str


def gate(audit: Figures, max_gap: float) -> Gate:
    """See `Audit.gate`."""
    if isinstance(max_gap, bool) or not isinstance(max_gap, Real) or not 0 <= float(max_gap) < np.inf:
        raise PalateError(f"The largest gap cannot be {max_gap!r}. Choose a number of 0 or more.")
    limit, words, known = f"{max_gap:g} {audit.words.unit}", audit.words, audit.coverage.known
    if known is None or not known.is_enough:
        cause = known.sentence if known else "These recipes have no numbers to measure a gap in."
        return Gate(max_gap, "unknown", [], f"Could not tell whether a gap exceeds {limit}. {cause}")

    filled = [group for group, size in audit.sizes.items() if size]
    gaps = {
        group: corrected_mean(audit.measures.gap[audit.rows(group)], len(filled) + 1)
        for group in (*filled, EVERYONE)
    }
    if over := [group for group, gap in gaps.items() if max(gap.low, -gap.high) > max_gap]:
        over.sort(key=lambda group: -abs(gaps[group].mean))
        named = "; ".join(f"{group.label}, {words.with_span(audit.names.gap, gaps[group])}" for group in over)
        sentence = f"The gap clearly exceeds {limit} a dish: {named}."
        return Gate(max_gap, "exceeded", [group.name or "everyone" for group in over], sentence)

    small = [group for group in filled if np.isnan(gaps[group].mean)]
    # So wide an interval could not have shown that the limit is kept, even had the gap been 0.
    vague = [group for group in filled if gaps[group].high - gaps[group].low > 2 * max_gap]
    measured = [group for group in filled if group not in small]
    diners = sum(int(np.isfinite(audit.measures.gap[audit.members[group]]).sum()) for group in measured)
    if vague or len(measured) < min(2, len(filled)) or 2 * diners < len(audit.measures.gap):
        untold = [*vague, *small] or filled
        sentence = (
            f"Could not tell whether a gap exceeds {limit}: too little data for "
            f"{some([group.within_sentence for group in untold])}."
        )
        return Gate(max_gap, "unknown", [group.name for group in untold], sentence)
    widest = max(measured, key=lambda group: abs(gaps[group].mean))
    sentence = (
        f"No judged group’s gap clearly exceeds {limit} a dish. The widest is "
        f"{words.with_span(audit.names.gap, gaps[widest])}, for {widest.within_sentence}."
    )
    rest = f" Too small to judge: {some([group.label for group in small])}." if small else ""
    return Gate(max_gap, "passed", [], sentence + rest)
