"""Outside lists as arrays, and the lists to test or to use that follow from them."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from engine.data.dataset import Dataset
from engine.errors import PalateError
from engine.evaluation.lists import NO_ITEM, Allowed, Lists, listed_in
from engine.evaluation.metrics import USUAL_K

UNKNOWN = -2  # An item that the data set lacks.
CELLS_PER_PASS = 2**22


@dataclass(frozen=True, eq=False)
class OutsideLists:
    """User u's list is `items[starts[u]:starts[u + 1]]`, best first. `scores` is NaN where none was given."""

    starts: np.ndarray
    items: np.ndarray
    scores: np.ndarray

    @classmethod
    def from_table(cls, table: pd.DataFrame, data: Dataset) -> tuple["OutsideLists", list[str]]:
        """From `user_id`, `item_id` and a `rank` or else a `score`, with a sentence for each oddity."""
        notes: list[str] = []
        users, _ = _indices(table["user_id"], data.users["user_id"], "user", "left out", notes)
        items, names = _indices(table["item_id"], data.items["item_id"], "item", "misses when tested", notes)
        scores = table["score"].to_numpy(np.float64) if "score" in table else np.full(len(table), np.nan)
        place = table["rank"].to_numpy(np.float64) if "rank" in table else -scores
        # Ties fall by a hash of the id, so that neither the order of the rows nor that of the ids counts.
        kept = np.flatnonzero(users >= 0)
        kept = kept[_order(users[kept], place[kept], names[kept])]
        pairs = users[kept] * (names.max() + 1) + names[kept]
        if repeated := int((is_repeat := pd.Series(pairs).duplicated().to_numpy()).sum()):
            notes.append(f"Repeats within a list, of which the best placed is kept: {repeated:,}.")
        kept = kept[~is_repeat]
        starts = np.searchsorted(users[kept], np.arange(data.n_users + 1))
        listed = np.where(items[kept] < 0, UNKNOWN, items[kept]).astype(np.int32)
        with np.errstate(over="ignore"):  # The order is settled, so a huge score may become infinite.
            return cls(starts, listed, scores[kept].astype(np.float32)), notes

    def of(
        self, data: Dataset, users: np.ndarray, k: int, as_tested: bool, allowed: Allowed | None = None
    ) -> Lists:
        """Without what each user already has, and with the ranks closed up.

        In a tested list, an unknown item keeps its place and is a miss: it was shown, and not chosen.
        """
        lengths, omitted = np.diff(self.starts)[users], data.seen if as_tested else data.known
        shape = len(users), min(k, lengths.max(initial=1))
        found = Lists(np.full(shape, NO_ITEM, np.int32), np.full(shape, np.nan, np.float32))
        for rows in _of_like_length(lengths):
            lists = self._padded(users[rows], lengths[rows].max())
            kept = ~listed_in(lists.items, omitted[users[rows]]) & (as_tested | (lists.items != UNKNOWN))
            if allowed:
                kept &= allowed.of(users[rows], lists.items.clip(min=0)) & (lists.items != UNKNOWN)
            items, scores = lists.keeping(kept).top(k)
            found.items[rows, : items.shape[1]] = np.maximum(items, NO_ITEM)
            found.scores[rows, : items.shape[1]] = scores
        return found

    def coverage_notes(self, data: Dataset) -> list[str]:
        """How many lists there are, and what they lack."""
        lengths, tested = np.diff(self.starts), np.diff(data.test.indptr) > 0
        matrix = csr_array((self.items >= 0, self.items.clip(min=0), self.starts.copy()), data.seen.shape)
        known = matrix.multiply(data.seen).sum(1).astype(np.int64)
        usable = matrix.sum(1) - known
        counts = {
            "Tested diners with no list, each counted as a miss": (tested & (lengths == 0)).sum(),
            "Listed items in the diner's train or valid rows, dropped and closed up": known.sum(),
            f"Lists that are left shorter than {USUAL_K}": ((lengths > 0) & (usable < USUAL_K)).sum(),
        }
        return [
            f"Lists for {(lengths > 0).sum():,} of {data.n_users:,} diners, up to {lengths.max():,} long.",
            *(f"{what}: {count:,}." for what, count in counts.items() if count),
        ]

    def _padded(self, users: np.ndarray, width: int) -> Lists:
        entries = self.starts[users, None] + np.arange(width)
        real = entries < self.starts[users + 1, None]
        items, scores = (array.take(entries, mode="clip") for array in (self.items, self.scores))
        return Lists(np.where(real, items, NO_ITEM), np.where(real, scores, np.nan))


def _of_like_length(lengths: np.ndarray) -> Iterator[np.ndarray]:
    """The positions of the lists that are not empty, in passes where none is twice as long as another."""
    bits = np.frexp(lengths)[1]
    for power in np.flatnonzero(np.bincount(bits[lengths > 0])).tolist():
        rows, step = np.flatnonzero(bits == power), max(1, CELLS_PER_PASS >> power)
        yield from np.split(rows, range(step, len(rows), step))


def _indices(
    given: pd.Series, known: pd.Series, noun: str, fate: str, notes: list[str]
) -> tuple[np.ndarray, np.ndarray]:
    """Each id's index, or −1, and its place when the distinct ids are shuffled by a hash."""
    codes, distinct = pd.factorize(given)
    ids = pd.Index(distinct).astype("str")
    found = pd.Index(known).get_indexer(ids)
    examples = ", ".join(map(repr, ids[found < 0][:3]))
    if (found < 0).all():
        raise PalateError(
            f"None of the {noun} ids in the lists, such as {examples}, is in the data set, whose ids "
            f"look like {known.iloc[0]!r}. Choose matching columns with --column."
        )
    if unknown := int((found < 0).sum()):
        rows = (found[codes] < 0).sum()
        notes.append(f"Unknown {noun} ids, {fate}: {unknown:,} (such as {examples}) in {rows:,} rows.")
    return found[codes], pd.util.hash_array(ids.to_numpy(object)).argsort().argsort()[codes]


def _order(users: np.ndarray, place: np.ndarray, tie_breaks: np.ndarray) -> np.ndarray:
    """As `np.lexsort`, which is several times slower on ten million rows."""
    places = pd.factorize(place, sort=True, use_na_sentinel=False)[0]
    within = pd.factorize(places * (tie_breaks.max(initial=0) + 1) + tie_breaks, sort=True)[0]
    return np.argsort(users * (within.max(initial=0) + 1) + within)
