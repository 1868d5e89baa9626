"""The formats of public data sets, each known by its files' names."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

import pandas as pd

from engine.data.dataset import Split
from engine.data.importing.cells import Column, ratings
from engine.data.importing.columns import plain
from engine.data.importing.files import File
from engine.data.importing.tables import Table, TableFile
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


@dataclass(frozen=True)
class Part:
    """One table of a source. `adjust` rewrites it, as text, into Palate's own columns.

    photo_folders: where `<item id>.jpg` may be, for a format without an image column.
    shared: the table is the interactions', and repeats a recipe's or user's details in each of its rows.
    """

    role: str
    table: TableFile
    split: Split | None = None
    adjust: Callable[[Table], None] | None = None
    photo_folders: tuple[str, ...] = ()
    ingredient_separator: str | None = None
    shared: bool = False


def allrecipes(files: list[File]) -> list[Part]:
    folders = ("core-data-images/core-data-images", "core-data-images")
    rated = [
        Part("interactions", TableFile(file), split)
        for split in Split
        for file in _named(files, rf"core-data-{split.name}_rating\.csv")
    ]
    return rated and rated + [
        Part(
            "recipes",
            TableFile(file),
            adjust=_allrecipes_recipes,
            photo_folders=folders,
            ingredient_separator="^",
        )
        for file in _named(files, r"core-data_recipe\.csv")
    ]


def foodcom(files: list[File]) -> list[Part]:
    rated = [
        Part("interactions", TableFile(file), adjust=_foodcom_interactions)
        for file in _named(files, r"RAW_interactions\.csv")
    ] or [
        Part("interactions", TableFile(file), split, _foodcom_interactions)
        for split in Split
        for file in _named(files, rf"interactions_{split.name}(ation)?\.csv")
        if _named(files, r"RAW_recipes\.csv")
    ]
    return rated and rated + [
        Part("recipes", TableFile(file), adjust=_foodcom_recipes)
        for file in _named(files, r"RAW_recipes\.csv")
    ]


def movielens_1m(files: list[File]) -> list[Part]:
    rated = [Part("interactions", TableFile(file)) for file in _named(files, r"ratings\.dat")]
    return rated and [
        *rated,
        *_fixed(files, "recipes", r"movies\.dat", "::", "item_id name genres"),
        *(
            replace(part, adjust=_movielens_codes)
            for part in _fixed(files, "users", r"users\.dat", "::", "user_id gender age occupation zip")
        ),
    ]


def movielens_100k(files: list[File]) -> list[Part]:
    rated = [Part("interactions", TableFile(file)) for file in _named(files, r"u\.data")]
    return rated and [
        *rated,
        *_fixed(files, "recipes", r"u\.item", "|", "item_id name" + " -" * 22),
        *_fixed(files, "users", r"u\.user", "|", "user_id age gender occupation zip"),
    ]


def filmtrust(files: list[File]) -> list[Part]:
    """Known by trust.txt, which looks like ratings and is not."""
    rated = [Part("interactions", TableFile(file)) for file in _named(files, r"ratings\.txt")]
    return rated if _named(files, r"trust\.txt") else []


def netflix(files: list[File]) -> list[Part]:
    rated = [
        Part(
            "interactions",
            TableFile(file, None, ("user_id", "rating", "date"), ","),
            adjust=_netflix_blocks,
        )
        for file in _named(files, r"combined_data_\d\.txt")
    ]
    # Titles hold unquoted commas, so each line is read whole.
    return rated and rated + [
        Part("recipes", TableFile(file, None, ("line",), "\t", "cp1252"), adjust=_netflix_titles)
        for file in _named(files, r"movie_titles\.(csv|txt)")
    ]


FORMATS = {
    "Allrecipes": allrecipes,
    "Food.com": foodcom,
    "MovieLens-1M": movielens_1m,
    "MovieLens-100K": movielens_100k,
    "FilmTrust": filmtrust,
    "Netflix": netflix,
}


def _named(files: list[File], pattern: str) -> list[File]:
    """A file that is there both gzipped and unpacked is read once."""
    found = {file.name.lower().removesuffix(".gz"): file for file in files}
    return [file for name, file in found.items() if re.fullmatch(pattern, name, re.IGNORECASE)]


def _fixed(files: list[File], role: str, pattern: str, delimiter: str, headers: str) -> list[Part]:
    names = tuple(name.strip("-") for name in headers.split())
    return [Part(role, TableFile(file, None, names, delimiter, "cp1252")) for file in _named(files, pattern)]


def _column(table: Table, header: str) -> Column:
    headers = [plain(found) for found in table.headers]
    if plain(header) not in headers:
        raise PalateError(f"{table.name} has no column {header!r}. Use the file as its publisher gives it.")
    return table.column(headers.index(plain(header)))


def _keep(table: Table, **columns: pd.Series) -> None:
    table.headers, table.typed = list(columns), True
    table.cells = pd.DataFrame(dict(enumerate(columns.values())))


def _allrecipes_recipes(table: Table) -> None:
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


def _foodcom_recipes(table: Table) -> None:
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


def _movielens_codes(table: Table) -> None:
    occupations = {str(code): words for code, words in enumerate(OCCUPATIONS.split(", "))}
    for header, meanings in (("age", AGES), ("occupation", occupations)):
        table.cells[table.headers.index(header)] = _column(table, header).text.replace(meanings)


def _foodcom_interactions(table: Table) -> None:
    rating = _column(table, "rating")
    unrated = ratings(rating) == 0
    if unrated.any():
        table.notes.append(
            f"Kept without a rating, since 0 means reviewed but not rated: {unrated.sum():,} rows."
        )
    named = {name: _column(table, name).text for name in ("user_id", "recipe_id", "date")}
    _keep(table, **named, rating=rating.text.mask(unrated, ""))


def _netflix_blocks(table: Table) -> None:
    first = _column(table, "user_id")
    heading = first.text.str.endswith(":")
    movie = first.text.where(heading).str.removesuffix(":").ffill()
    first.refuse(movie.isna(), "comes before any line such as `1:` that names the film. Add that line.")
    table.headers.append("item_id")
    table.cells = pd.concat([table.cells, movie.rename(3)], axis=1)[~heading]


def _netflix_titles(table: Table) -> None:
    parts = table.cells[0].str.extract(r"([^,]*),[^,]*,(.*)").fillna("")
    _keep(table, item_id=parts[0], name=parts[1])
