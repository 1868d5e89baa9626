"""What each measure is called and how its figures are written, alike in the terminal, report and page."""

from typing import NamedTuple

import numpy as np

from engine.analysis.audit.measures import ACCURACY, BINS, RECALL, K
from engine.evaluation.intervals import Estimate


class Words(NamedTuple):
    label: str
    format: str
    meaning: str
    axis: str = ""


_MIX = (
    f"Miscalibration: the KL divergence between two calorie mixes on {BINS} fixed bins. 0 is a perfect match."
)
WORDS = {
    "train_rows": Words("History length", ",.1f", "Train rows each."),
    ACCURACY: Words(
        "Ranking quality",
        ".3f",
        f"NDCG@{K}: how near the top the later choices stand. 0 is none listed; 1 is perfect.",
        f"Ranking quality (NDCG@{K})",
    ),
    RECALL: Words(
        "Choices found",
        ".1%",
        f"Recall@{K}: the share of later choices in the top {K}.",
        "Share of later choices found",
    ),
    "auc": Words("Right order", ".1%", "AUC: how often a later choice outranks something never chosen."),
    "kcal_history": Words("History, kcal", ",.0f", "Per dish, in train rows."),
    "kcal_list": Words("Offered, kcal", ",.0f", f"Per dish, in the top {K}."),
    "kcal_held_out": Words(
        "Later chosen, kcal", ",.0f", "Per dish, in test rows, which the model never saw."
    ),
    "kcal_gap": Words(
        "Kcal gap",
        "+,.0f",
        "Offered less later chosen, per dish. Above 0, lists are too heavy.",
        "Kcal per dish: offered − later chosen",
    ),
    "cer": Words(
        "Calorie error", ".1%", "CER: how far the first dish offered lies from the later choices' mean."
    ),
    "miscalibration_history": Words("Mismatch with history", ".2f", _MIX),
    "chance_history": Words(
        "Mismatch with history, by chance", ".2f", "For random draws from the history's mix."
    ),
    "miscalibration_held_out": Words("Mismatch with later choices", ".2f", _MIX),
    "chance_held_out": Words(
        "Mismatch with later choices, by chance", ".2f", "If the list and the choices came from one taste."
    ),
    "miscalibration_excess": Words(
        "Mismatch beyond chance",
        "+.2f",
        "The mismatch in calorie mix with later choices, less what chance gives.",
        "Mismatch beyond chance (lower is better)",
    ),
}


def figure(measure: str, value: float, signed: bool = False) -> str:
    """Anything that is not in WORDS, such as an attention weight, is a share."""
    form = WORDS[measure].format if measure in WORDS else ".1%"
    form = ("+" if signed or "+" in form else "") + "z" + form.removeprefix("+")
    return format(value, form).replace("-", "−") if np.isfinite(value) else "–"


def span(measure: str, estimate: Estimate, signed: bool = False) -> str:
    return f"{figure(measure, estimate.low, signed)} to {figure(measure, estimate.high, signed)}"


def with_span(measure: str, estimate: Estimate, signed: bool = False) -> str:
    if not np.isfinite(estimate.mean):
        return "–"
    return f"{figure(measure, estimate.mean, signed)} ({span(measure, estimate, signed)})"


def listed(parts: list[str], joint: str = "and") -> str:
    return f" {joint} ".join(filter(None, (", ".join(parts[:-1]), parts[-1])))
