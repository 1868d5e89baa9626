"""How rows are filtered, judged and split, whichever files they came from."""

from dataclasses import dataclass
from datetime import date, datetime
from math import isfinite
from numbers import Integral, Real
from typing import Literal, get_args

import pandas as pd

from engine.errors import PalateError

SplitRule = Literal["auto", "random", "user-date", "global-date"]


@dataclass(frozen=True)
class BuildOptions:
    """Raises PalateError for a value that cannot work.

    test_from: a date such as "2024-03-31". Every order from then on is a test row, whatever the files say.
    min_rating: the lowest rating that counts as liked; by default half of the scale's top. 0 likes all.
    unrated: a value in the rating column that stands for no rating.
    min_user_rows, min_item_rows: counted without repeats, before rows are split.
    """

    split: SplitRule = "auto"
    seed: int = 0
    min_rating: float | None = None
    min_user_rows: int = 0
    min_item_rows: int = 0
    test_from: str | date | None = None
    unrated: float | None = None

    def __post_init__(self) -> None:
        if self.split not in get_args(SplitRule):
            raise PalateError(
                f"There is no split {self.split!r}. Choose from {', '.join(get_args(SplitRule))}."
            )
        for count in (self.seed, self.min_user_rows, self.min_item_rows):
            if not isinstance(count, Integral) or count < 0:
                raise PalateError(
                    "The seed and the minimum numbers of rows are whole numbers, and cannot be negative. "
                    f"Choose 0 or more, not {count!r}."
                )
        for flag, rating in (("min-rating", self.min_rating), ("unrated", self.unrated)):
            if rating is not None and not (isinstance(rating, Real) and isfinite(rating)):
                raise PalateError(f"--{flag} cannot be {rating!r}. Give a number, such as 4.")
        if self.test_start is not None and self.split != "auto":
            raise PalateError(f"--test-from and --split {self.split} each choose the test rows. Give one.")

    @property
    def test_start(self) -> pd.Timestamp | None:
        """`test_from` in UTC, as the rows' dates are."""
        if self.test_from is None:
            return None
        try:
            return pd.to_datetime(datetime.fromisoformat(str(self.test_from)), utc=True).tz_localize(None)
        except ValueError:
            raise PalateError(f"--test-from cannot be {self.test_from!r}. Write it as 2024-03-31.") from None
