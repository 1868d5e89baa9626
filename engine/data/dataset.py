"""The Dataset: users, items and the rows that join them. Indices inside, ids only at the edge."""

import hashlib
from dataclasses import astuple, dataclass, replace
from enum import IntEnum
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from engine.data.attributes import Attribute, attributes_of
from engine.errors import PalateError

ITEM_COLUMNS = (
    "item_id",
    "name",
    "calories",
    "calories_estimated",
    "ingredients",
    "ingredient_lines",
    "picture",
    "has_features",
)


class Split(IntEnum):
    """In order of time, so that the smallest is the earliest."""

    TRAIN = 0
    VALID = 1
    TEST = 2


@dataclass(frozen=True)
class RatingScale:
    """A rating below `dislike_below` is a dislike. None turns dislikes off."""

    low: float
    high: float
    dislike_below: float | None


@dataclass(frozen=True, eq=False)
class Dataset:
    """An immutable data set. A user's or item's index is its position in `users` or `items`.

    users: `user_id`, then any text columns to group by.
    items: `item_id`, `name`, `calories` (NaN when blank), `calories_estimated`, `ingredients` (a sequence
        of distinct names), `picture` ("photo", "illustration" or "") and `has_features`. The optional
        `ingredient_lines` holds the lines that the names came from. Beyond these ITEM_COLUMNS, a column of
        numbers is an attribute and one of text can group the items.
    rows: `user`, `item`, `split`, `rating` (NaN when blank), `date` (NaT when blank); one row per pair,
        sorted by user and item. A repeated pair's `rating` is its latest outside test rows, and the
        optional `latest_rating` is its latest of all. The optional `order` is a key that the rows of one
        order share.
    image_features: float16 [items, width], zero where `has_features` is false. Width 0 without photos.
    scale: None where ratings have no stored scale. Every row then counts as liked.
    """

    users: pd.DataFrame
    items: pd.DataFrame
    rows: pd.DataFrame
    image_features: np.ndarray
    scale: RatingScale | None = None

    @property
    def n_users(self) -> int:
        return len(self.users)

    @property
    def n_items(self) -> int:
        return len(self.items)

    def rows_in(self, split: Split) -> pd.DataFrame:
        """Dislikes included."""
        return self.rows[self.rows["split"] == split]

    def is_liked(self, ratings: pd.Series) -> pd.Series:
        """A row without a rating is a choice, and so counts as liked."""
        line = self.scale.dislike_below if self.scale else None
        return ~(ratings < (-np.inf if line is None else line))

    @cached_property
    def train(self) -> csr_array:
        """Users by items, 1 at each liked train row. `valid` and `test` also hold liked rows only."""
        return self._liked_in(Split.TRAIN)

    @cached_property
    def valid(self) -> csr_array:
        return self._liked_in(Split.VALID)

    @cached_property
    def test(self) -> csr_array:
        return self._liked_in(Split.TEST)

    @cached_property
    def train_with_dislikes(self) -> csr_array:
        """Every train row, in the order of `rows_in`."""
        return self._matrix(self.rows_in(Split.TRAIN))

    @cached_property
    def seen(self) -> csr_array:
        """Train and valid rows, liked or not: what a tested list omits."""
        return self._matrix(self.rows[self.rows["split"] != Split.TEST])

    @cached_property
    def known(self) -> csr_array:
        """Every row of every split, liked or not: what a list for use omits."""
        return self._matrix(self.rows)

    @cached_property
    def liked(self) -> csr_array:
        """Rows of every split whose latest rating is no dislike: what a list for use builds on."""
        return self._matrix(self.rows[self.is_liked(self.rows.get("latest_rating", self.rows["rating"]))])

    @cached_property
    def popularity(self) -> np.ndarray:
        """Liked train rows per item."""
        return np.bincount(self.train.indices, minlength=self.n_items)

    @cached_property
    def activity(self) -> np.ndarray:
        """Liked train rows per user."""
        return np.diff(self.train.indptr)

    @cached_property
    def calories(self) -> np.ndarray:
        return self.items["calories"].to_numpy(np.float64)

    @cached_property
    def has_calories(self) -> bool:
        return bool(np.isfinite(self.calories).any())

    @cached_property
    def has_ratings(self) -> bool:
        return bool(self.rows_in(Split.TRAIN)["rating"].notna().any())

    @cached_property
    def has_recipes(self) -> bool:
        """Whether the items are food, and not just ids or titles."""
        return self.has_calories or len(self.vocabulary) > 0 or bool(self.items["picture"].ne("").any())

    @property
    def vocabulary(self) -> pd.Index:
        """Every ingredient's name, sorted. An ingredient's index is its position here."""
        return self._ingredient_table[0]

    @property
    def ingredients(self) -> csr_array:
        """Items by ingredients. Each row keeps the order in which its recipe lists them."""
        return self._ingredient_table[1]

    @cached_property
    def digest(self) -> str:
        """Changes with anything that a model, a result or a page could depend on."""
        digest = hashlib.sha256(np.ascontiguousarray(self.image_features).data)
        for table in (self.users, self.items):
            digest.update(table.to_json(orient="split", index=False, double_precision=15).encode())
        for column in self.rows:
            digest.update(self.rows[column].to_numpy().tobytes())
        if self.scale:
            digest.update(repr(astuple(self.scale)).encode())
        return digest.hexdigest()[:20]

    @cached_property
    def attributes(self) -> dict[str, Attribute]:
        return attributes_of(self.items)

    def user_index(self, user_id: str) -> int:
        return _locate(self._user_ids, user_id, "diner")

    def item_index(self, item_id: str) -> int:
        return _locate(self._item_ids, item_id, "recipe")

    def without_test(self) -> "Dataset":
        """What training may see."""
        rows = self.rows[self.rows["split"] != Split.TEST].drop(columns="latest_rating", errors="ignore")
        return replace(self, rows=rows.reset_index(drop=True))

    @cached_property
    def _user_ids(self) -> pd.Index:
        return pd.Index(self.users["user_id"])

    @cached_property
    def _item_ids(self) -> pd.Index:
        return pd.Index(self.items["item_id"])

    @cached_property
    def _ingredient_table(self) -> tuple[pd.Index, csr_array]:
        names = self.items["ingredients"].explode().dropna().astype("str")
        codes, vocabulary = pd.factorize(names, sort=True)
        return vocabulary, ones_at(names.index.to_numpy(), codes, (self.n_items, len(vocabulary)))

    def _liked_in(self, split: Split) -> csr_array:
        rows = self.rows_in(split)
        return self._matrix(rows[self.is_liked(rows["rating"])])

    def _matrix(self, rows: pd.DataFrame) -> csr_array:
        return ones_at(rows["user"].to_numpy(), rows["item"].to_numpy(), (self.n_users, self.n_items))


def row_of(matrix: csr_array, index: int) -> np.ndarray:
    """The columns set in one row, such as a user's train items or an item's ingredients."""
    return matrix.indices[matrix.indptr[index] : matrix.indptr[index + 1]].astype(np.int64)


def row_indices(matrix: csr_array) -> np.ndarray:
    """The row of each entry, to go with `matrix.indices`."""
    return np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))


def one_row(columns: np.ndarray, width: int) -> csr_array:
    return ones_at(np.zeros(len(columns)), columns, (1, width))


def ones_at(sorted_rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> csr_array:
    starts = np.searchsorted(sorted_rows, np.arange(shape[0] + 1))
    return csr_array((np.ones(len(columns), np.float32), columns.astype(np.int64), starts), shape=shape)


def _locate(ids: pd.Index, wanted: str, noun: str) -> int:
    if str(wanted) not in ids:
        examples = ", ".join(repr(known) for known in ids[:3])
        raise PalateError(f"There is no {noun} with the id {wanted!r}. Ids here look like {examples}.")
    return int(ids.get_loc(str(wanted)))
