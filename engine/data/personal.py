"""Columns of the users table that point to a person, such as an email address, and so group nobody."""

import pandas as pd

FEWEST_SHARING = 3  # A value that fewer users share is never shown.
SERIAL = 1000  # Whole numbers that reach this and hardly repeat are serial or phone numbers, and not ages.


def tells_apart(column: pd.Series) -> bool:
    """Whether most filled cells are all but unique, other than amounts, which can be put in bands."""
    counts = column.astype("str").replace("", None).value_counts()
    if counts[counts < FEWEST_SHARING].sum() <= counts.sum() / 2:
        return False
    numbers = pd.Series(pd.to_numeric(counts.index, errors="coerce"))
    return bool(numbers.isna().any() or ((numbers % 1 == 0).all() and numbers.abs().max() >= SERIAL))
