"""Tables as CSV in which users' text stays text when a spreadsheet opens it."""

import pandas as pd

from engine.data.dataset import Dataset, Split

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


def rows_table(data: Dataset) -> pd.DataFrame:
    """The rows with their ids. A rating is the one that its split may see."""
    rows = data.rows
    return pd.DataFrame(
        {
            "user_id": data.users["user_id"].array[rows["user"].to_numpy()],
            "item_id": data.items["item_id"].array[rows["item"].to_numpy()],
            "split": pd.array([split.name.lower() for split in Split], "str")[rows["split"].to_numpy()],
            "rating": rows["rating"],
            "liked": data.is_liked(rows["rating"]),
            "date": rows["date"],
        }
    )


def restore(cells: pd.Series) -> pd.Series:
    """Text as it was before `to_csv`."""
    return cells.str.replace(f"^'({FORMULA})", r"\1", regex=True)


def _defuse(cells: pd.Series) -> pd.Series:
    return cells.mask(cells.str.match(FORMULA) & ~cells.str.fullmatch(NUMBER), "'" + cells)
