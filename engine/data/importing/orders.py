"""What is peculiar to exports of orders: guests, cancelled orders and half-filled lines."""

import pandas as pd

from engine.data.importing.columns import candidates, has_recipe_details, is_shop, plain
from engine.data.importing.options import ImportOptions
from engine.data.importing.tables import Table
from engine.data.notes import count_of
from engine.errors import PalateError

NOBODY = ("null", "\\n", "<na>", "#n/a", "guest", "anonymous", "-1")
STATUSES = ("orderstatus", "financialstatus", "status")
NOT_PLACED = r"(?i)(wc-)?(cancell?ed|voided|failed|trash|(checkout-)?draft)"
CLOCK = r"(?i)(\d\d?:\d\d(:\d\d)?( ?[ap]m)?)?"


def complete_lines(table: Table, positions: dict[str, int]) -> None:
    """Fill in what a line leaves to its order's first line or to another column; drop cancelled orders."""
    cells, spelt = table.cells, [plain(header) for header in table.headers]
    of_orders = "order_id" in positions or is_shop(table.headers)  # Elsewhere a status may be the diner's.
    statuses = [
        at for at, header in enumerate(spelt) if header in STATUSES and (of_orders or header != "status")
    ]
    cancelled = [at for at, header in enumerate(spelt) if header == "cancelledat"]
    if "order_id" in positions:
        order = cells[positions["order_id"]].mask(lambda ids: ids == "")
        for at in (positions["user_id"], positions.get("date"), *statuses, *cancelled):
            if at is not None and (blank := cells[at] == "").any():
                stated = cells[at].mask(blank).groupby(order)
                agreed = stated.transform("first").where(stated.transform("nunique") == 1)
                cells[at] = cells[at].mask(blank, agreed.fillna(""))
    if "date" in positions and "time" in spelt:
        day, time = cells[positions["date"]], cells[spelt.index("time")]
        if time.str.fullmatch(CLOCK).all() and not day.str.contains(r":|^\d+$").any():
            cells[positions["date"]] = day.mask(day.str.contains(r"\d"), (day + " " + time).str.strip())
            table.headers[spelt.index("time")] = ""
    if is_shop(table.headers) and (names := candidates(table.headers, "recipes", "name")):
        item = cells[positions["item_id"]]  # A dish without a SKU, or since deleted, is known by its name.
        cells[positions["item_id"]] = item.mask(item.isin(["", "0"]), cells[names[0]])
    dropped = pd.Series(False, cells.index)
    for at in statuses:
        dropped |= cells[at].str.fullmatch(NOT_PLACED)
    for at in cancelled:
        dropped |= cells[at].str.contains(r"[1-9]")
    if dropped.any():
        table.notes.append(f"Dropped {_rows(dropped)} of cancelled or failed orders from {table.name}.")
        table.cells = cells[~dropped]


def without_guests(table: Table, positions: dict[str, int], options: ImportOptions) -> pd.DataFrame:
    """The rows that have a customer. Shops give all guests one id, which must not pass for one diner."""
    ids = table.cells[positions["user_id"]]
    counts = ids[ids != ""].value_counts()
    guests = options.guests
    if guests is None:
        guests = list(counts.index[counts.index.str.lower().isin(NOBODY)])
        for zero in counts.index.intersection(["0", "0.0"]):
            if _zero_is_for_guests(table, positions, counts[zero], counts.drop([zero, *guests])):
                guests.append(zero)
            elif _has_customers(table, positions):
                table.notes.append("Took the id 0 for one diner. If it stands for guests, say --guest 0.")
    table.guests.update(guests)
    blank, guest = ids == "", ids.isin(guests) & (ids != "")
    if blank.any():
        table.notes.append(f"Dropped {_rows(blank)} without a customer from {table.name}.")
    if guest.any():
        table.notes.append(guests_note(ids[guest], table.name))
    return table.cells[~blank & ~guest] if (blank | guest).any() else table.cells


def guests_note(dropped: pd.Series, place: str) -> str:
    """`dropped` holds the user id of each row that was dropped."""
    return (
        f"Dropped {count_of(len(dropped), 'row')} of guests from {place}, since the id "
        f"{' or '.join(dropped.unique())} stands for many people. If not, say --guest none."
    )


def refuse_authors(table: Table, positions: dict[str, int]) -> None:
    """A table of recipes with their authors has a user and an item in each row, and still no choices."""
    author = table.headers[positions["user_id"]]
    described = has_recipe_details(table.headers) or candidates(table.headers, "recipes", "name")
    unrated = has_recipe_details(table.headers) and len(table.cells) >= 50 and len(positions) == 2
    suspect = described and (plain(author) == "authorid" or unrated)
    if suspect and len(table.cells) > 1 and table.cells[positions["item_id"]].is_unique:
        raise PalateError(
            f"{table.name} lists each recipe once, so its {author} is a recipe's author and not a diner who "
            "chose it. Import it together with a table of who chose what, such as orders or reviews."
        )


def _zero_is_for_guests(table: Table, positions: dict[str, int], rows: int, others: pd.Series) -> bool:
    """0 is also the first id of a data set that was renumbered. `others` counts the rows of each other id."""
    busiest = max(others, default=rows)
    if is_shop(table.headers) or (
        rows >= 10 and rows >= busiest * (1.5 if _has_customers(table, positions) else 3)
    ):
        return True
    if others.empty:
        return False
    numbers = pd.Series(pd.to_numeric(others.index, errors="coerce"))
    if "customer" in plain(table.headers[positions["user_id"]]):
        return bool(numbers.max() != len(others))  # Renumbered ids have no gaps.
    # Beside ids such as u17 or 5001, 0 cannot be the first of the series.
    usual_gap = (numbers.max() - numbers.min() + 1) / len(numbers)
    in_series = numbers.min() <= 20 * usual_gap
    return rows >= 10 and not in_series


def _has_customers(table: Table, positions: dict[str, int]) -> bool:
    return "order_id" in positions or "customer" in plain(table.headers[positions["user_id"]])


def _rows(marked: pd.Series) -> str:
    return count_of(int(marked.sum()), "row")
