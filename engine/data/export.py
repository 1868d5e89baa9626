"""Tables as CSV in which users' text stays text when a spreadsheet opens it."""

import pandas as pd

# What a spreadsheet would run as a formula. A plain number, such as the id -1, is harmless.
# Text that already looks defused gets another apostrophe, so that `restore` can always take one off.
FORMULA = r"'*[=+\-@\t\r]"
NUMBER = r"-?\d+(\.\d+)?"


def to_csv(table: pd.DataFrame) -> str:
    """A cell or header that could start a formula gets a leading apostrophe."""
    text = table.select_dtypes(include=["str", "object", "category"])
    safe = table.assign(**{str(name): _defuse(column.astype("str")) for name, column in text.items()})
    header = _defuse(pd.Series(table.columns, dtype="str")).tolist()
    return safe.to_csv(index=False, header=header, lineterminator="\n")


def restore(cells: pd.Series) -> pd.Series:
    """Text as it was before `to_csv`."""
    return cells.str.replace(f"^'({FORMULA})", r"\1", regex=True)


def _defuse(cells: pd.Series) -> pd.Series:
    return cells.mask(cells.str.match(FORMULA) & ~cells.str.fullmatch(NUMBER), "'" + cells)
