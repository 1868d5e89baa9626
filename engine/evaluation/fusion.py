"""An evaluation at every value of a knob: how it is kept, and how a slider reads it. Free of torch."""

from collections.abc import Callable, Sequence
from numbers import Real

import numpy as np

from engine.data.dataset import Dataset, row_indices
from engine.errors import PalateError
from engine.evaluation import metrics
from engine.evaluation.intervals import Estimate
from engine.evaluation.result import Arrays, Evaluation, Protocol

STEPS = 100
ALPHAS = tuple(step / STEPS for step in range(STEPS + 1))
PAST_THE_LIST = metrics.MAX_K + 1
PER_ALPHA = ("lists", "ranks", "auc", "first", "coverage")
PER_USER = (
    *(f"{metric}@{k}" for metric in metrics.RANK_METRICS for k in metrics.KS),
    *metrics.METRICS_WITHOUT_K,
)
CURVES = (*PER_USER, *(f"coverage@{k}" for k in metrics.KS))


class FusionSweep:
    """read: gives at least the named arrays of `Swept.arrays`, so that one α is read without the others."""

    def __init__(self, data: Dataset, protocol: Protocol, read: Callable[[Sequence[str]], Arrays]) -> None:
        self.data, self.protocol, self._read = data, protocol, read
        self._arrays = read(("users", "short"))
        self._curves: dict[str, list[Estimate]] = {}

    def at(self, alpha: float) -> Evaluation:
        """The evaluation at one of ALPHAS, as `evaluate` gives it, except that ranks past the list are all
        PAST_THE_LIST. Raises PalateError for any other value."""
        if not isinstance(alpha, Real) or round(alpha, 9) not in ALPHAS:
            raise PalateError(f"The sweep has no value {alpha!r}. Choose 0 to 1, in steps of 0.01.")
        keys = [f"{name}-{round(alpha * STEPS)}" for name in PER_ALPHA]
        # Reading computes the sweep again if its file has gone, and then the whole of it is worth keeping.
        found = self._arrays if keys[0] in self._arrays else self._read(keys)
        self._arrays = found if "users" in found else self._arrays
        arrays = (found[key] for key in keys)
        return _evaluation(self.data, self.protocol, self._arrays["users"], self._arrays["short"], *arrays)

    def curve(self, name: str) -> list[Estimate]:
        """A metric such as "ndcg@10" at each of ALPHAS. Raises PalateError for an unknown metric."""
        metrics.parse_metric(name)
        if name not in self._curves:
            self._curves[name] = [self.at(alpha).estimate(name) for alpha in ALPHAS]
        return self._curves[name]


class Swept:
    """A sweep as it is filled in: an Evaluation's arrays, in small types, with α as their first axis.

    lists holds each item plus one, so that padding fits an unsigned type. auc is the mean over repeats.
    """

    def __init__(
        self, data: Dataset, protocol: Protocol, users: np.ndarray, short: np.ndarray, repeats: int
    ) -> None:
        self.data, self.protocol, self.users, self.short = data, protocol, users, short
        self.held_out, steps = protocol.held_out(data)[users], len(ALPHAS)
        self.lists = np.zeros((steps, len(users), metrics.MAX_K), np.min_scalar_type(data.n_items))
        self.ranks = np.full((steps, repeats, self.held_out.nnz), PAST_THE_LIST, np.uint8)
        self.auc = np.zeros((steps, 1, len(users)), np.float32)
        self.first = np.zeros((steps, repeats, len(users)), np.int32)
        self.coverage = np.zeros((steps, metrics.MAX_K, 2))

    def close_repeat(self, repeat: int) -> None:
        """Take what is needed from `lists`, which the next repeat overwrites."""
        for step, shifted in enumerate(self.lists):
            lists = shifted.astype(np.int32, order="F") - 1
            self.first[step, repeat] = lists[:, 0]
            self.coverage[step] += metrics.coverage(lists, self.data.n_items) / self.ranks.shape[1]

    def means(self) -> dict[str, list[float]]:
        """Each metric that the data define, at each of ALPHAS."""
        per_user = [
            np.ma.masked_invalid(self._table(step)).mean(0).filled(np.nan) for step in range(len(ALPHAS))
        ]
        means = np.hstack([per_user, self.coverage[:, np.subtract(metrics.KS, 1), 0]]).round(7).T
        return {name: row.tolist() for name, row in zip(CURVES, means, strict=True) if np.isfinite(row).all()}

    def arrays(self) -> Arrays:
        arrays = {"users": self.users, "short": self.short}
        for step in range(len(ALPHAS)):
            arrays |= zip((f"{name}-{step}" for name in PER_ALPHA), self._parts(step), strict=True)
        return arrays

    def _parts(self, step: int) -> list[np.ndarray]:
        lists = self.lists[step] if self.protocol.name == "full" else self.lists[step, :, :0].copy()
        return [lists, *(getattr(self, name)[step] for name in PER_ALPHA[1:])]

    def _at(self, step: int) -> Evaluation:
        return _evaluation(self.data, self.protocol, self.users, self.short, *self._parts(step))

    def _table(self, step: int) -> np.ndarray:
        """[users, PER_USER]"""
        at_ks = metrics.rank_metrics(
            metrics.KS, self.ranks[step], row_indices(self.held_out), len(self.users)
        )
        columns = [at_ks[metric] for metric in metrics.RANK_METRICS]
        return np.column_stack([*columns, *map(self._at(step).per_user, metrics.METRICS_WITHOUT_K)])


def best_alpha(by_alpha: dict[str, list[float]], name: str) -> float | None:
    """The α with the best mean in a checkpoint's `valid_by_alpha`. A tie goes to the larger."""
    if name not in by_alpha:
        return None
    merits = (-mean if name == "cer" else mean for mean in by_alpha[name])
    return max(zip(merits, ALPHAS, strict=True))[1]


def _evaluation(
    data: Dataset, protocol: Protocol, users: np.ndarray, short: np.ndarray, *parts: np.ndarray
) -> Evaluation:
    lists, ranks, auc, first, coverage = parts
    lists, ranks = lists.astype(np.int32) - 1, ranks.astype(np.int32)
    return Evaluation(data, protocol, users, lists, ranks, auc, first, coverage, short)
