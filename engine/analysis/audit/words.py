"""What each measure is called and how its figures are written, alike in the terminal, report and page."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from engine.analysis.audit.measures import ACCURACY, BINS, RECALL, K
from engine.evaluation.intervals import Estimate


class Words(NamedTuple):
    label: str
    format: str
    meaning: str
    technical: str = ""
    axis: str = ""

    @property
    def full(self) -> str:
        return f"{self.label} ({self.technical})" if self.technical else self.label


_MIX = f"How unlike two calorie mixes are, on {BINS} fixed bins (miscalibration). 0 is a perfect match."
WORDS = {
    "train_rows": Words("History length", ",.1f", "Train rows each."),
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
    "auc": Words("Right order", ".1%", "How often a later choice outranks something never chosen.", "AUC"),
    "kcal_history": Words("History, kcal", ",.0f", "Per dish, in train rows."),
    "kcal_list": Words("Offered, kcal", ",.0f", f"Per dish, in the top {K}."),
    "kcal_held_out": Words("Later chosen, kcal", ",.0f", "Per dish, in test rows, hidden from the model."),
    "kcal_gap": Words(
        "Kcal gap",
        "+,.0f",
        "Kcal per dish offered, less kcal per dish later chosen. Above 0, lists are too heavy.",
        axis="Offered − chosen, kcal",
    ),
    "cer": Words("Calorie error", ".1%", "How far the first dish lies from the later choices’ kcal.", "CER"),
    "miscalibration_history": Words("Mismatch with history", ".2f", _MIX, "KL"),
    "chance_history": Words(
        "The same by chance", ".2f", "For a list drawn at random from the history’s mix."
    ),
    "miscalibration_held_out": Words("Mismatch with later choices", ".2f", _MIX, "KL"),
    "chance_held_out": Words("The same by chance", ".2f", "For a list from the same taste as the choices."),
    "miscalibration_excess": Words(
        "Mismatch beyond chance",
        "+.2f",
        "The mismatch in calorie mix with later choices, less what chance gives. Lower is better.",
        axis="Mismatch beyond chance",
    ),
}


def tooltip(measure: str) -> str:
    words = WORDS[measure]
    return f"{words.full}. {words.meaning}"


def figure(measure: str, value: float, signed: bool = False) -> str:
    """Anything that is not in WORDS, such as an attention weight, is a share."""
    form = WORDS[measure].format if measure in WORDS else ".1%"
    form = ("+" if signed or "+" in form else "") + "z" + form.removeprefix("+")
    return format(value, form).replace("-", "−") if np.isfinite(value) else "–"


def span(measure: str, estimate: Estimate, signed: bool = False) -> str:
    """An end just below zero keeps its sign, which tells whether the interval includes zero."""
    low, high = (
        figure(measure, end, signed) if end >= 0 or np.isnan(end) else "−" + figure(measure, -end).lstrip("+")
        for end in (estimate.low, estimate.high)
    )
    return f"{low} to {high}"


def with_span(measure: str, estimate: Estimate, signed: bool = False) -> str:
    if not np.isfinite(estimate.mean):
        return "–"
    return f"{figure(measure, estimate.mean, signed)} ({span(measure, estimate, signed)})"


def listed(words: Sequence[str], last: str = "and") -> str:
    """Such as "garlic, lime and rice"."""
    return f" {last} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))
