"""Metrics in plain words, with the technical name and its meaning in a tooltip."""

import numpy as np
import streamlit as st

from engine.api.constants import parse_metric
from engine.api.types import Estimate

# The metric -> its plain label, its technical name, and what it means.
WORDS = {
    "ndcg": (
        "Ranking quality",
        "NDCG@{k}",
        "How near the top of a list of {k} a diner's held-out choices stand. 0 is none listed; 1 is perfect.",
    ),
    "new_ndcg": (
        "Ranking of new dishes",
        "new NDCG@{k}",
        "Ranking quality among the dishes that nobody had chosen in training, ranked against one another.",
    ),
    "recall": ("Choices found", "Recall@{k}", "The share of a diner's held-out choices in their top {k}."),
    "precision": ("List on target", "Precision@{k}", "The share of the top {k} that the diner really chose."),
    "hit": (
        "Diners with a hit",
        "Hit ratio@{k}",
        "The share of diners who really chose any of their top {k}.",
    ),
    "coverage": ("Catalogue used", "Coverage@{k}", "The share of the catalogue in anyone's top {k}."),
    "auc": (
        "Right order",
        "AUC",
        "How often a held-out choice outranks something that the diner did not choose. Guessing gets 50%.",
    ),
    "cer": (
        "Calorie error",
        "CER",
        "How far the first recommendation's kcal lie from the mean of the held-out choices. Lower is better.",
    ),
}
HELD_OUT = "Held-out choices are ones that the diner really made, hidden from the model to test it."


def label(name: str) -> str:
    """ "ndcg@10" -> "Ranking quality"."""
    return WORDS[parse_metric(name)[0]][0]


def technical(name: str) -> str:
    """ "ndcg@10" -> "NDCG@10"."""
    metric, k = parse_metric(name)
    return WORDS[metric][1].format(k=k)


def axis_title(name: str) -> str:
    return f"{label(name)} ({technical(name)})"


def tooltip(name: str) -> str:
    metric, k = parse_metric(name)
    return f"{technical(name)}. {WORDS[metric][2].format(k=k)}"


def number_format(name: str) -> str:
    """Understood alike by Python, Altair and Plotly."""
    return ".3f" if parse_metric(name)[0].endswith("ndcg") else ".1%"


def formatted(name: str, value: float) -> str:
    return format(value, number_format(name)).replace("-", "−") if np.isfinite(value) else "–"


def tile(name: str, estimate: Estimate) -> None:
    """A headline figure with its interval."""
    st.metric(
        label(name),
        formatted(name, estimate.mean),
        f"{formatted(name, estimate.low)} to {formatted(name, estimate.high)}",
        delta_color="off",
        delta_arrow="off",
        delta_description="95% interval",
        help=f"{tooltip(name)} {HELD_OUT}",
        border=True,
    )
