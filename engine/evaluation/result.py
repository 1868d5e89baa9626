"""What one evaluation found, kept per user so that any metric, slice or comparison follows from it."""

from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from engine.data.dataset import Dataset, Split, row_indices
from engine.errors import PalateError
from engine.evaluation import metrics
from engine.evaluation.intervals import Estimate, estimate, estimates, paired

PROTOCOLS = ("full", "sampled")
Z_95 = 1.96
FEW_USERS = 10
ARRAYS = ("users", "lists", "ranks", "auc", "first", "coverage", "short", "seconds", "device", "new_ranks")
LARGE_PAIRS = 10**8  # Of user and item. Scoring this many takes several seconds on two cores.
AFFORDABLE_PAIRS = 5 * 10**9  # A few minutes. The SCHGN paper's data have 3.1 × 10⁹.
MOST_USERS = 100_000  # On large data. Pages hold many evaluations, and a knob's takes 10 kB a user.
Arrays = dict[str, np.ndarray]


@dataclass(frozen=True)
class Protocol:
    """`full` ranks the catalogue; `sampled` ranks a user's held-out items among drawn unseen ones.

    max_users: judge a seeded sample of this many users, the same for every model, when there are more.
    """

    name: str = "full"
    split: Split = Split.TEST
    negatives: int = 500
    repeats: int = 10
    uniform: bool = False
    max_users: int | None = None

    def __post_init__(self) -> None:
        if self.name not in PROTOCOLS:
            raise PalateError(f"There is no protocol called {self.name!r}. Choose full or sampled.")

    @classmethod
    def of(cls, given: "Protocol | str") -> "Protocol":
        return cls(given) if isinstance(given, str) else given

    @classmethod
    def affordable(cls, data: Dataset, name: str = "full") -> "Protocol":
        """All test users or, where a CPU would take too long, a seeded sample of whole thousands."""
        pairs = min(AFFORDABLE_PAIRS, max(LARGE_PAIRS, MOST_USERS * data.n_items))
        users = max(1000, pairs // data.n_items // 1000 * 1000)
        return cls(name, max_users=users if users < data.n_users else None)

    def require_users(self, data: Dataset) -> np.ndarray:
        if not len(users := self.users(data)):
            raise PalateError(
                f"This data set has no liked {self.split.name.lower()} rows to evaluate on. "
                "Import it without its split column, or mark some rows in that column."
            )
        return users

    def held_out(self, data: Dataset) -> csr_array:
        return data.test if self.split == Split.TEST else data.valid

    def users(self, data: Dataset) -> np.ndarray:
        """Who is judged: users with held-out rows, in index order."""
        users = np.flatnonzero(np.diff(self.held_out(data).indptr))
        return users if self.max_users is None else users[seeded_sample(len(users), self.max_users)]


def seeded_sample(total: int, size: int) -> np.ndarray:
    """At most `size` of the positions below `total`, in rising order. They are the same on every call."""
    return np.sort(np.random.default_rng(0).permutation(total)[:size])


def new_items(data: Dataset) -> np.ndarray:
    """A mask of the items without train rows."""
    return np.bincount(data.train_with_dislikes.indices, minlength=data.n_items) == 0


@dataclass(frozen=True, eq=False)
class Evaluation:
    """Arrays run over `users`, the judged users' indices; the full protocol has one repeat.

    lists: [users, up to 100] under the full protocol, padded with NO_ITEM; no columns under the sampled one.
    ranks: [repeats, entries of `held_out`]. auc and first (the top item): [repeats, users]. auc has no
        rows where only lists were judged.
    coverage: [50, 2], see `metrics.coverage`. short: [users], whether they had too few unseen items to draw.
    seconds: the wall time of scoring and ranking, on the kind of `device` named. NaN where it was not timed.
    new_ranks: [entries of `held_out`], each new item's rank among the new items, and 0 for the
        others. Empty where that was not measured.
    """

    data: Dataset
    protocol: Protocol
    users: np.ndarray
    lists: np.ndarray
    ranks: np.ndarray
    auc: np.ndarray
    first: np.ndarray
    coverage: np.ndarray
    short: np.ndarray
    seconds: np.ndarray = field(default_factory=lambda: np.array(np.nan))
    device: np.ndarray = field(default_factory=lambda: np.array(""))
    new_ranks: np.ndarray = field(default_factory=lambda: np.empty(0, np.int32))
    _estimates: dict[str, Estimate] = field(default_factory=dict, init=False, repr=False)

    @classmethod
    def of(cls, data: Dataset, protocol: Protocol, arrays: dict[str, Any]) -> "Evaluation":
        """From what `arrays` gave."""
        return cls(data, protocol, **arrays | {"lists": arrays["lists"].astype(np.int32, order="C")})

    def arrays(self) -> dict[str, np.ndarray]:
        """To store. Lists compress best in their smallest type, a rank at a time."""
        lists = self.lists.astype(np.min_scalar_type(-self.data.n_items), order="F")
        return {name: getattr(self, name) for name in ARRAYS} | {"lists": lists}

    @cached_property
    def held_out(self) -> csr_array:
        """The judged users' held-out items."""
        return self.protocol.held_out(self.data)[self.users]

    @cached_property
    def row(self) -> np.ndarray:
        """For each held-out row, its user's position in `users`."""
        return row_indices(self.held_out)

    def per_user(self, name: str, among: np.ndarray | None = None) -> np.ndarray:
        """A metric such as "ndcg@10" for each of `users`; NaN where it is undefined.

        among: a mask of items. Only held-out rows of these count, for a metric with a cut-off.
        Raises PalateError for an unknown metric, and for coverage.
        """
        metric, k = metrics.parse_metric(name)
        if metric == "coverage":
            raise PalateError("Coverage describes all lists together, so it has no value per diner.")
        if metric == "auc":
            return self.auc.mean(0, dtype=np.float64) if self.has_scores else np.full(len(self.users), np.nan)
        if name == metrics.NEW_NDCG:
            new = np.flatnonzero(self.new_ranks)
            return metrics.rank_metric("ndcg", k, self.new_ranks[new], self.row[new], len(self.users))
        if metric == "cer":
            errors = np.ma.masked_invalid(
                metrics.calorie_error(self.first, self.held_out, self.data.calories)
            )
            return errors.mean(0).filled(np.nan)
        if among is not None and getattr(among, "shape", None) != (self.data.n_items,):
            raise PalateError(f"among cannot be {among!r:.60}. Give an array with a boolean for each item.")
        rows = slice(None) if among is None else among[self.held_out.indices]
        return metrics.rank_metric(metric, k, self.ranks[:, rows], self.row[rows], len(self.users))

    def estimate(self, name: str) -> Estimate:
        """A metric's mean over users, with its 95% interval. Raises PalateError for an unknown metric."""
        metric, k = metrics.parse_metric(name)
        if name not in self._estimates:
            if metric == "coverage":
                share, error = map(float, self.coverage[k - 1])
                found = Estimate(share, max(0.0, share - Z_95 * error), min(1.0, share + Z_95 * error))
            else:
                found = estimate(self.per_user(name))
            self._estimates[name] = found
        return self._estimates[name]

    def minus(self, other: "Evaluation", name: str) -> Estimate:
        """The paired difference of a per-user metric, with its 95% interval.

        Raises PalateError unless `other` is an evaluation of the same users under the same protocol.
        """
        if not isinstance(other, Evaluation):
            raise PalateError(f"other cannot be {other!r:.60}. Give what `evaluate` returns.")
        same = self.protocol == other.protocol and np.array_equal(self.users, other.users)
        if not same or self.data.digest != other.data.digest:
            raise PalateError(
                "These results differ in data, protocol or diners. Evaluate both models the same way."
            )
        return paired(self.per_user(name) - other.per_user(name))

    def summary(self) -> dict[str, Estimate]:
        """Every metric that this data set defines."""
        names = [f"{metric}@{k}" for metric in metrics.METRICS_AT_K for k in metrics.KS]
        found = {name: self.estimate(name) for name in (*names, *metrics.METRICS_WITHOUT_K, metrics.NEW_NDCG)}
        return {name: value for name, value in found.items() if np.isfinite(value.mean)}

    def slices(self, name: str) -> dict[str, tuple[int, Estimate]]:
        """Users counted and a rank metric, for the cases that a mean hides."""
        values, activity = self.per_user(name), self.data.activity[self.users]
        columns = {
            "no train rows": np.where(activity == 0, values, np.nan),
            "one train row": np.where(activity == 1, values, np.nan),
            "items absent from train": self.per_user(name, among=self.data.popularity == 0),
        }
        table = np.column_stack(list(columns.values()))
        counts = np.isfinite(table).sum(0).tolist()
        return {key: (n, value) for key, n, value in zip(columns, counts, estimates(table), strict=True) if n}

    @property
    def has_scores(self) -> bool:
        """False where only lists were judged."""
        return bool(self.auc.size)

    @property
    def left_out(self) -> int:
        """Users with no held-out rows."""
        return int((np.diff(self.protocol.held_out(self.data).indptr) == 0).sum())

    @property
    def notes(self) -> list[str]:
        """Sentences on who was left out or sampled, and on whatever else limits these figures."""
        eligible, split = self.data.n_users - self.left_out, self.protocol.split.name.lower()
        cold, short = int((self.data.activity[self.users] == 0).sum()), int(self.short.sum())
        liked = "liked " * (self.data.liked.nnz < len(self.data.rows))
        never_drawn = int((self.data.popularity == 0).sum())
        by_popularity = self.protocol.name == "sampled" and not self.protocol.uniform
        notes = {
            f"Measured on a seeded sample of {len(self.users):,} of {eligible:,} users.": len(self.users)
            < eligible,
            f"Users with no {liked}{split} rows, who are left out: {self.left_out:,}.": self.left_out,
            f"Users with no {liked}train rows, who get the popularity list and stay in the mean: "
            f"{cold:,}.": cold and self.has_scores,
            "AUC and the ranking among new items need a score for every item, so they are left out.": (
                not self.has_scores
            ),
            f"Users with fewer than {self.protocol.negatives} unseen items to draw, "
            f"for whom all of them are used: {short:,}.": short,
            f"Items with no train rows, which are never drawn, so that favouring them costs a model nothing: "
            f"{never_drawn:,}.": never_drawn and by_popularity,
            f"With under {FEW_USERS} users, the intervals may be too narrow.": len(self.users) < FEW_USERS,
        }
        return [note for note, applies in notes.items() if applies]

    def to_json(self) -> dict[str, Any]:
        """What `palate evaluate --json` prints: `summary`, the slices of NDCG@10, and `notes`."""
        slices = self.slices("ndcg@10")
        return {
            "protocol": self.protocol.name,
            "split": self.protocol.split.name.lower(),
            "users": len(self.users),
            "users_left_out": self.left_out,
            "notes": self.notes,
            "metrics": {name: asdict(value) for name, value in self.summary().items()},
            "slices": {key: {"users": n, "ndcg@10": asdict(value)} for key, (n, value) in slices.items()},
        }
