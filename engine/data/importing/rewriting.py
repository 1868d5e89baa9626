"""The tables of public data sets, rewritten as text into Palate's own columns."""

import re

import pandas as pd

from engine.data.importing.cells import Column, ratings
from engine.data.importing.columns import plain
from engine.data.importing.tables import Table
from engine.errors import PalateError

# What follows the calories in Food.com's `nutrition`, each in percent of its daily value.
FOODCOM_NUTRIENTS = ("fat", "sugar", "sodium", "protein", "saturated_fat", "carbohydrates")
# From the README of MovieLens-1M.
AGES = {
    "1": "Under 18",
    "18": "18-24",
    "25": "25-34",
    "35": "35-44",
    "45": "45-49",
    "50": "50-55",
    "56": "56+",
}
OCCUPATIONS = (
    "other or not specified, academic/educator, artist, clerical/admin, college/grad student, "
    "customer service, doctor/health care, executive/managerial, farmer, homemaker, K-12 student, lawyer, "
    "programmer, retired, sales/marketing, scientist, self-employed, technician/engineer, "
    "tradesman/craftsman, unemployed, writer"
)


def allrecipes_recipes(table: Table) -> None:
    nutrition = _column(table, "nutritions")
    amounts = pd.DataFrame(map(_nutrients, nutrition.text), nutrition.text.index, dtype="str")
    kcal = amounts.reindex(columns=["calories"])["calories"]
    nutrition.refuse(
        kcal.isna() & nutrition.text.str.contains("calories"),
        "has no amount of calories. Download the file again.",
    )
    named = {name: _column(table, name).text for name in ("recipe_id", "recipe_name", "ingredients")}
    _keep(table, **named, **amounts.fillna("").to_dict("series"))


def _nutrients(cell: str) -> dict[str, str]:
    """From a Python 2 dict of dicts. Evaluating them all would take most of the import's time."""
    found = {}
    for name, facts in re.findall(r"""["'](\w+)["']: *\{([^{}]*)\}""", cell):
        amount = re.search(r"""amount["']: *([^,]*)""", facts)
        unit = re.search(r"""unit["']: *u?["'](\w+)""", facts)
        if amount and (unit or name == "calories"):
            found[name if name == "calories" or not unit else f"{name} ({unit[1]})"] = amount[1].strip()
    return found


def foodcom_recipes(table: Table) -> None:
    others = {
        header: table.cells[at] for at, header in enumerate(table.headers) if plain(header) != "nutrition"
    }
    amounts = _column(table, "nutrition").text.str.strip("[]").str.split(",", expand=True)
    # In a list of another length, only the first is known.
    whole = amounts.notna().sum(axis=1) == 1 + len(FOODCOM_NUTRIENTS)
    amounts = amounts.reindex(columns=range(1 + len(FOODCOM_NUTRIENTS))).astype("str").fillna("")
    nutrients = {
        f"{name}_pdv": amounts[at].str.strip().where(whole, "")
        for at, name in enumerate(FOODCOM_NUTRIENTS, 1)
        if whole.any()
    }
    name = _column(table, "name")
    others[name.header] = name.text.str.replace(r" +", " ", regex=True)
    _keep(table, calories=amounts[0].str.strip(), **nutrients, **others)


def movielens_codes(table: Table) -> None:
    occupations = {str(code): words for code, words in enumerate(OCCUPATIONS.split(", "))}
    for header, meanings in (("age", AGES), ("occupation", occupations)):
        table.cells[table.headers.index(header)] = _column(table, header).text.replace(meanings)


def foodcom_interactions(table: Table) -> None:
    rating = _column(table, "rating")
    unrated = ratings(rating) == 0
    if unrated.any():
        table.notes.append(
            f"Kept without a rating, since 0 means reviewed but not rated: {unrated.sum():,} rows."
        )
    named = {name: _column(table, name).text for name in ("user_id", "recipe_id", "date")}
    _keep(table, **named, rating=rating.text.mask(unrated, ""))


def netflix_blocks(table: Table) -> None:
    first = _column(table, "user_id")
    heading = first.text.str.endswith(":")
    movie = first.text.where(heading).str.removesuffix(":").ffill()
    first.refuse(movie.isna(), "comes before any line such as `1:` that names the film. Add that line.")
    table.headers.append("item_id")
    table.cells = pd.concat([table.cells, movie.rename(3)], axis=1)[~heading]


def netflix_titles(table: Table) -> None:
    parts = table.cells[0].str.extract(r"([^,]*),[^,]*,(.*)").fillna("")
    _keep(table, item_id=parts[0], name=parts[1])


def _column(table: Table, header: str) -> Column:
    headers = [plain(found) for found in table.headers]
    if plain(header) not in headers:
        raise PalateError(f"{table.name} has no column {header!r}. Use the file as its publisher gives it.")
    return table.column(headers.index(plain(header)))


def _keep(table: Table, **columns: pd.Series) -> None:
    table.headers, table.typed = list(columns), True
    table.cells = pd.DataFrame(dict(enumerate(columns.values())))
