"""The effects of one setting of a model's knobs, each against the default's."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from engine.analysis.audit.measures import Measures
from engine.analysis.comparison.change import Change, judge, unpaired
from engine.analysis.groups.lean import calorie_leans
from engine.data.attributes import known_mean
from engine.evaluation.intervals import Estimate, paired
from engine.evaluation.metrics import NEW_NDCG, RANK_METRICS, parse_metric
from engine.evaluation.result import Z_95, Evaluation, new_items

KNOWN, NEW, GAP, RECOVERY = EFFECTS = ("known", "new", "calorie gap", "recovery")
RECALL, TRIALS, COMMONEST = "masked_recall@10", "masked_trials", "commonest_recall@10"  # In `decisions`.
SLIGHT = 0.02  # Of the default's figure. Thousands of paired diners can make a smaller change significant.
SLIGHT_KCAL = 10  # No diner would notice less in a dish, however small the default's gap.
COLUMNS = ("mean", "change", "change_low", "change_high", "spread_to_clear")


@dataclass(frozen=True, eq=False)
class Trial:
    """What has been measured of one setting.

    evaluation: the one that `metric` is read from. full: that under the full protocol, for the other effects.
    decisions: its checkpoint's.
    """

    metric: str
    evaluation: Evaluation | None
    full: Evaluation | None
    decisions: Mapping[str, float] = field(default_factory=dict)

    @cached_property
    def figures(self) -> dict[str, np.ndarray | Estimate]:
        """Each effect that it defines: a value for each user where there is one, to be paired."""
        found: dict[str, np.ndarray | Estimate] = {}
        if self.evaluation:
            found[KNOWN] = _on_known_items(self.evaluation, self.metric)
        if self.full:
            found[NEW] = self.full.per_user(NEW_NDCG)
            if self.full.data.has_calories:
                found[GAP] = calorie_gap(self.full)
        if RECALL in self.decisions:
            share = self.decisions[RECALL]
            margin = Z_95 * math.sqrt(share * (1 - share) / self.decisions[TRIALS])
            found[RECOVERY] = Estimate(share, share - margin, share + margin)
        return {effect: figure for effect, figure in found.items() if math.isfinite(_mean(figure))}


def effects(found: Trial, default: Trial, seeds: Sequence[Trial]) -> pd.DataFrame:
    """A row for each of EFFECTS: its `mean`, and the columns of its `Change` from the default.

    seeds: trainings of the default that differ in seed alone. What is not measured is NaN, with no verdict.
    A change that is beyond chance but under SLIGHT, or SLIGHT_KCAL, has the verdict "slight".
    """
    rows: dict[str, dict[str, Any]] = {
        effect: dict.fromkeys(COLUMNS, math.nan) | {"verdict": ""} for effect in EFFECTS
    }
    for effect, figure in found.figures.items():
        rows[effect]["mean"] = _mean(figure)
        if effect in default.figures:
            means = [_mean(seed.figures[effect]) for seed in seeds if effect in seed.figures]
            spread = max(means) - min(means) if len(means) > 1 else math.nan
            metric = found.metric if effect == KNOWN else effect
            rows[effect] |= _change(figure, default.figures[effect], spread, metric).columns()
            least = SLIGHT_KCAL if effect == GAP else SLIGHT * abs(_mean(default.figures[effect]))
            if _is_slight(rows[effect], least):
                rows[effect]["verdict"] = "slight"
    return pd.DataFrame.from_dict(rows, orient="index")


def calorie_gap(evaluation: Evaluation) -> np.ndarray:
    """Each light or hearty eater's kcal gap, as the audit measures it; NaN for the others.

    It is signed so that each group's mean is positive: gaps on opposite sides must not cancel.
    """
    gaps, leans = Measures(evaluation).gap, calorie_leans(evaluation.data).labels[evaluation.users]
    signed = np.full(len(gaps), np.nan)
    for group in (leans == "light", leans == "hearty"):
        signed[group] = gaps[group] * (-1 if known_mean(gaps[group]) < 0 else 1)
    return signed


def counts_known_only(metric: str) -> bool:
    """The other metrics describe whole lists or rankings, and so take in the new items too."""
    return parse_metric(metric)[0] in RANK_METRICS


def _on_known_items(evaluation: Evaluation, metric: str) -> np.ndarray | Estimate:
    if counts_known_only(metric):
        return evaluation.per_user(metric, among=~new_items(evaluation.data))
    return evaluation.estimate(metric) if metric.startswith("coverage") else evaluation.per_user(metric)


def _is_slight(row: Mapping[str, Any], least: float) -> bool:
    is_beyond_chance = row["change_low"] > 0 or row["change_high"] < 0
    return bool(is_beyond_chance and abs(row["change"]) < least)


def _mean(figure: np.ndarray | Estimate) -> float:
    return figure.mean if isinstance(figure, Estimate) else float(known_mean(figure))


def _change(
    found: np.ndarray | Estimate, default: np.ndarray | Estimate, spread: float, metric: str
) -> Change:
    if found is default:
        return Change(Estimate(0.0, 0.0, 0.0), spread, "reference")
    if isinstance(found, Estimate) and isinstance(default, Estimate):
        difference = unpaired(found, default)
    else:
        difference = paired(np.asarray(found) - np.asarray(default))
    return Change(difference, spread, judge(difference, spread, metric))
