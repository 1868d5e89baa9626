"""The tables that set models side by side. Each has one row per model and case, best model first."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass

import numpy as np
import pandas as pd

from engine.analysis.comparison.change import Change, direction, seed_spread
from engine.errors import PalateError
from engine.evaluation.metrics import KS, RANK_METRICS, parse_metric
from engine.evaluation.result import Evaluation
from engine.progress import CurvePoint

PERCENTILES = np.arange(1, 100)


@dataclass(frozen=True, eq=False)
class Run:
    """A recommender in a comparison. The last four fields are those of a trained one.

    checkpoint: its key. seeds: the evaluations of all of its seeds, or None if no seed changes it.
    alpha: a value of its knob other than its own.
    """

    checkpoint: str
    model: str
    label: str
    evaluation: Evaluation
    seeds: Sequence[Evaluation] | None
    training_seconds: float = np.nan
    training_device: str = ""
    curve: Sequence[CurvePoint] = ()
    alpha: float | None = None

    @property
    def key(self) -> str:
        return self.checkpoint if self.alpha is None else f"{self.checkpoint}@{self.alpha:g}"

    def mean(self, metric: str) -> float:
        return self.evaluation.estimate(metric).mean

    def spread(self, metric: str) -> float:
        return 0.0 if self.seeds is None else seed_spread(self.seeds, metric)

    def against(self, reference: "Run", metric: str) -> Change:
        """The spread to clear is the wider of the two, and is unknown if either is."""
        spread = float(np.maximum(self.spread(metric), reference.spread(metric)))
        return Change.between(self.evaluation, reference.evaluation, metric, spread)


def ranked(runs: Sequence[Run], metric: str) -> list[Run]:
    return sorted(runs, key=lambda run: -direction(metric) * run.mean(metric))


def find(runs: Sequence[Run], name: str) -> Run:
    """By its key or, given a model's name, the plainest checkpoint of that model."""
    if found := [run for run in runs if name in (run.key, run.model)]:
        return min(found, key=lambda run: ("paper" in run.label, len(run.label)))
    known = ", ".join(dict.fromkeys(run.model if run.training_device else run.key for run in runs))
    raise PalateError(f"{name!r} is not among the models compared. Choose from {known}.")


def nearest_metric(metric: str, among: Sequence[str]) -> str:
    """The metric itself if it is of one of these kinds, and else NDCG at its cut-off, or at 10."""
    kind, k = parse_metric(metric)
    return metric if kind in among else f"ndcg@{k or 10}"


def per_user_metric(metric: str) -> str:
    return nearest_metric(metric, (*RANK_METRICS, "auc", "cer"))


def leaderboard(runs: Sequence[Run], reference: Run, metric: str) -> pd.DataFrame:
    rows = []
    for run in runs:
        evaluations = run.seeds or [run.evaluation]
        seeds = [evaluation.estimate(metric).mean for evaluation in evaluations]
        rows.append(
            {
                "model": run.label,
                "metric": metric,
                **asdict(run.evaluation.estimate(metric)),
                "users": len(run.evaluation.users),
                "against": reference.label,
                **run.against(reference, metric).columns(),
                "seeds": len(seeds),
                # For a variant of a checkpoint, its seeds give a spread and no mean.
                "seed_mean": np.mean(seeds) if run.evaluation in evaluations else np.nan,
                "seed_spread": run.spread(metric),
            }
        )
    return pd.DataFrame(rows)


def against_k(runs: Sequence[Run], metric: str) -> pd.DataFrame:
    kind = parse_metric(nearest_metric(metric, (*RANK_METRICS, "coverage")))[0]
    return pd.DataFrame(
        {"model": run.label, "metric": kind, "k": k, **asdict(run.evaluation.estimate(f"{kind}@{k}"))}
        for run in runs
        for k in KS
    )


def distribution(runs: Sequence[Run], metric: str) -> pd.DataFrame:
    """The metric at each percentile of users, and the share of users for whom it is zero."""
    metric, tables = per_user_metric(metric), []
    for run in runs:
        values = run.evaluation.per_user(metric)
        values = values[np.isfinite(values)]
        columns = {
            "percentile": PERCENTILES,
            "value": np.percentile(values, PERCENTILES, method="inverted_cdf"),
            "share_at_zero": np.mean(values == 0),
        }
        tables.append(pd.DataFrame({"model": run.label, "metric": metric, **columns}))
    return pd.concat(tables, ignore_index=True)


def costs(runs: Sequence[Run], metric: str) -> pd.DataFrame:
    """Wall times as they were measured, each with its device. Training includes validation."""
    return pd.DataFrame(
        {
            "model": run.label,
            "metric": metric,
            "mean": run.mean(metric),
            "training_seconds": run.training_seconds,
            "training_device": run.training_device,
            "scoring_ms_per_user": 1000 * float(run.evaluation.seconds) / len(run.evaluation.users),
            "scoring_device": str(run.evaluation.device),
        }
        for run in runs
        if run.training_device
    )


def learning_curves(runs: Sequence[Run]) -> pd.DataFrame:
    """Every validated epoch. Models that are solved in one step have none.

    epoch counts within a stage, and passes through all of a model's stages.
    """
    rows = [
        {"model": run.label, "device": run.training_device, "passes": passes, **asdict(point)}
        for run in runs
        for passes, point in enumerate(run.curve, 1)
        if point.valid is not None
    ]
    return pd.DataFrame(rows, columns=["model", "device", "passes", *CurvePoint.__annotations__])


def disagreements(first: Run, second: Run, metric: str) -> pd.DataFrame:
    """Every user, from the one whom `first` serves best against `second` to the one it serves worst.

    shared: how many items their two lists have in common. Only the full protocol keeps lists.
    """
    metric, one, other = per_user_metric(metric), first.evaluation, second.evaluation
    ours, theirs = one.per_user(metric), other.per_user(metric)
    table = pd.DataFrame(
        {
            "user_id": one.data.users["user_id"].array[one.users],
            "train_rows": one.data.activity[one.users],
            "metric": metric,
            "first_model": first.label,
            "first": ours,
            "second_model": second.label,
            "second": theirs,
            "lead": direction(metric) * (ours - theirs),
        }
    )
    if one.protocol.name == "full":
        k = parse_metric(metric)[1] or 10
        both = np.sort(np.hstack([one.lists[:, :k], other.lists[:, :k]]))
        table["shared"] = ((both[:, 1:] == both[:, :-1]) & (both[:, 1:] >= 0)).sum(1)
    return table.dropna(subset="lead").sort_values("lead", ascending=False, kind="stable", ignore_index=True)
