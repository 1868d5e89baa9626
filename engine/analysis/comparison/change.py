"""Whether a difference between two evaluations is real."""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any, Literal

from engine.evaluation.intervals import Estimate
from engine.evaluation.metrics import parse_metric
from engine.evaluation.result import Evaluation

Verdict = Literal[
    "gain", "loss", "ahead, one seed", "behind, one seed", "within seed spread", "within chance", "reference"
]


def direction(metric: str) -> int:
    """1 where higher is better. CER and the calorie gap are errors, so lower is."""
    return -1 if metric in ("cer", "calorie gap") else 1


def seed_spread(seeds: Sequence[Evaluation], metric: str) -> float:
    """The range of the mean over trainings that differ only in seed. NaN with fewer than two."""
    means = [evaluation.estimate(metric).mean for evaluation in seeds]
    return max(means) - min(means) if len(means) > 1 else math.nan


@dataclass(frozen=True)
class Change:
    """A metric, less its value under a reference. `spread` is the seed spread that it has to clear."""

    difference: Estimate
    spread: float
    verdict: Verdict

    @classmethod
    def between(cls, found: Evaluation, reference: Evaluation, metric: str, spread: float) -> "Change":
        if found is reference:
            return cls(Estimate(0.0, 0.0, 0.0), spread, "reference")
        if parse_metric(metric)[0] == "coverage":
            difference = unpaired(found.estimate(metric), reference.estimate(metric))
        else:
            difference = found.minus(reference, metric)
        return cls(difference, spread, judge(difference, spread, metric))

    def columns(self) -> dict[str, Any]:
        mean, low, high = asdict(self.difference).values()
        return {
            "change": mean,
            "change_low": low,
            "change_high": high,
            "spread_to_clear": self.spread,
            "verdict": self.verdict,
        }


def judge(difference: Estimate, spread: float, metric: str) -> Verdict:
    """A gain or a loss is beyond both its interval and the seed spread."""
    if not difference.excludes_zero:
        return "within chance"
    better = difference.mean * direction(metric) > 0
    if math.isnan(spread):
        return "ahead, one seed" if better else "behind, one seed"
    if abs(difference.mean) <= spread:
        return "within seed spread"
    return "gain" if better else "loss"


def unpaired(first: Estimate, second: Estimate) -> Estimate:
    """Coverage has no value per user to pair. Taking the two as independent errs on the wide side."""
    mean = first.mean - second.mean
    margin = math.hypot(first.high - first.low, second.high - second.low) / 2
    return Estimate(mean, mean - margin, mean + margin)
