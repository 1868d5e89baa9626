"""What each measure is called and how its figures are written, alike in the terminal, report and page."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from engine.analysis.audit.measures import ACCURACY, BINS, EXCESS, MISMATCH, RECALL, Names
from engine.analysis.calibration.calibrator import K
from engine.data.attributes import Attribute
from engine.evaluation.intervals import Estimate

MOST_ADDED = 2  # Decimals.


class Words(NamedTuple):
    label: str
    format: str
    meaning: str
    technical: str = ""
    axis: str = ""

    @property
    def full(self) -> str:
        return f"{self.label} ({self.technical})" if self.technical else self.label

    @property
    def tooltip(self) -> str:
        return f"{self.full}. {self.meaning}"


class Wording(dict[str, Words]):
    """The Words of each measure, in an audit of this attribute.

    unit: such as "kcal" or "mg sodium". mix: such as "calorie mix". topics: the measures that make findings.
    """

    def __init__(self, attribute: Attribute) -> None:
        self.attribute, self.names = attribute, Names.of(attribute)
        self.unit = "kcal" if attribute.is_calories else f"{attribute.unit} {attribute.label}".strip()
        self.mix = f"{'calorie' if attribute.is_calories else attribute.label} mix"
        self.topics = {
            self.names.gap: "how heavy the lists run"
            if attribute.is_calories
            else f"the {attribute.label} gap",
            ACCURACY: "ranking quality",
            EXCESS: f"how well the {self.mix} fits",
        }
        super().__init__(_ACCURACY_WORDS | self._value_words() | self._mix_words())

    def figure(self, measure: str, value: float, signed: bool = False, more: int = 0) -> str:
        """With `more` decimals than the measure usually has. What rounds to zero has no sign."""
        text = self._format(measure, value, signed, more)
        return text if text.strip("+0.%") else text.lstrip("+")

    def span(self, measure: str, estimate: Estimate, signed: bool = False) -> str:
        more = self._more_decimals(measure, estimate)
        return " to ".join(self.figure(measure, end, signed, more) for end in (estimate.low, estimate.high))

    def with_span(self, measure: str, estimate: Estimate, signed: bool = False) -> str:
        if not np.isfinite(estimate.mean):
            return "–"
        mean = self.figure(measure, estimate.mean, signed, self._more_decimals(measure, estimate))
        return f"{mean} ({self.span(measure, estimate, signed)})"

    def more_or_less(self, gap: float) -> str:
        """Such as "120 kcal more" or "35 mg less sodium"."""
        attribute, side = self.attribute, "more" if gap > 0 else "less"
        size = attribute.number(abs(gap)) if round(gap, attribute.decimals) else f"{abs(gap):.1g}"
        if attribute.is_calories:
            return f"{size} kcal {side}"
        return (
            f"{size} {attribute.unit} {side} {attribute.label}"
            if attribute.unit
            else f"{size} {side} in {attribute.label}"
        )

    def offered(self, subject: str, gap: float) -> str:
        return f"{subject} are offered {self.more_or_less(gap)} per dish than they go on to choose."

    def _more_decimals(self, measure: str, estimate: Estimate) -> int:
        """Enough to show on which side of zero each end lies, where a few will do."""
        ends = [end for end in (estimate.low, estimate.high) if end]
        for more in range(MOST_ADDED + 1):
            if all(self._format(measure, end, False, more).strip("+0.%") for end in ends):
                return more
        return 0

    def _format(self, measure: str, value: float, signed: bool, more: int) -> str:
        """Anything that is no measure, such as an attention weight, is a share."""
        form = self[measure].format if measure in self else ".1%"
        form = re.sub(r"\d+", lambda decimals: str(int(decimals[0]) + more), form)
        form = ("+" if signed or "+" in form else "") + "z" + form.removeprefix("+")
        return format(value, form).replace("-", "−") if np.isfinite(value) else "–"

    def _value_words(self) -> dict[str, Words]:
        attribute, names, unit = self.attribute, self.names, self.unit
        form = f",.{attribute.decimals}f"
        name = "Kcal" if attribute.is_calories else attribute.label[:1].upper() + attribute.label[1:]
        return {
            names.history: Words(f"History, {unit}", form, "Per dish, in train rows."),
            names.offered: Words(f"Offered, {unit}", form, f"Per dish, in the top {K}."),
            names.chosen: Words(
                f"Later chosen, {unit}", form, "Per dish, in test rows, hidden from the model."
            ),
            names.gap: Words(
                f"{name} gap",
                f"+{form}",
                "Per dish: what is offered, less what is later chosen. Above 0, lists run too high.",
                "" if attribute.is_calories else attribute.unit,
                f"Offered − chosen, {unit}",
            ),
            "cer": Words(
                "Calorie error", ".1%", "How far the first dish lies from the later choices’ kcal.", "CER"
            ),
        }

    def _mix_words(self) -> dict[str, Words]:
        mix = f"How unlike two {self.mix}es are, on {BINS} fixed bins (miscalibration). 0 is a perfect match."
        return {
            "miscalibration_history": Words("Mismatch with history", ".2f", mix, "KL"),
            "chance_history": Words(
                "The same by chance", ".2f", "For a list drawn at random from the history’s mix."
            ),
            MISMATCH: Words("Mismatch with later choices", ".2f", mix, "KL"),
            "chance_held_out": Words(
                "The same by chance", ".2f", "For a list from the same taste as the choices."
            ),
            EXCESS: Words(
                "Mismatch beyond chance",
                "+.2f",
                f"The mismatch in {self.mix} with later choices, less what chance gives. Lower is better.",
                axis="Mismatch beyond chance",
            ),
        }


_ACCURACY_WORDS = {
    "train_rows": Words("History length", ",.1f", "Liked train rows each."),
    ACCURACY: Words(
        "Ranking quality",
        ".3f",
        "How near the top of the list the later choices stand. 0 is none listed; 1 is perfect.",
        f"NDCG@{K}",
        f"Ranking quality (NDCG@{K})",
    ),
    RECALL: Words(
        "Choices found", ".1%", f"The share of later choices in the top {K}.", f"recall@{K}", "Choices found"
    ),
    "share": Words("Of an average dish", "+.0%", "A gap as a share of the average later choice."),
    "auc": Words("Right order", ".1%", "How often a later choice outranks something never chosen.", "AUC"),
}


def listed(words: Sequence[str], last: str = "and") -> str:
    """Such as "garlic, lime and rice"."""
    return f" {last} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def some(words: Sequence[str], most: int = 5, last: str = "and") -> str:
    """As `listed`, with a count in place of a long tail."""
    return listed(
        words if len(words) <= most else [*words[: most - 1], f"{len(words) - most + 1} more"], last
    )


def percent(share: float) -> str:
    """Never 0% or 100% unless it is so."""
    return "under 1%" if 0 < share < 0.01 else "over 99%" if 0.99 < share < 1 else f"{share:.0%}"
