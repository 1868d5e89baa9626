"""The formats of public data sets, each known by its files' names."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from engine.data.dataset import Split
from engine.data.importing import rewriting
from engine.data.importing.files import File
from engine.data.importing.tables import Table, TableFile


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
            adjust=rewriting.allrecipes_recipes,
            photo_folders=folders,
            ingredient_separator="^",
        )
        for file in _named(files, r"core-data_recipe\.csv")
    ]


def foodcom(files: list[File]) -> list[Part]:
    rated = [
        Part("interactions", TableFile(file), adjust=rewriting.foodcom_interactions)
        for file in _named(files, r"RAW_interactions\.csv")
    ] or [
        Part("interactions", TableFile(file), split, rewriting.foodcom_interactions)
        for split in Split
        for file in _named(files, rf"interactions_{split.name}(ation)?\.csv")
        if _named(files, r"RAW_recipes\.csv")
    ]
    return rated and rated + [
        Part("recipes", TableFile(file), adjust=rewriting.foodcom_recipes)
        for file in _named(files, r"RAW_recipes\.csv")
    ]


def movielens_1m(files: list[File]) -> list[Part]:
    rated = [Part("interactions", TableFile(file)) for file in _named(files, r"ratings\.dat")]
    return rated and [
        *rated,
        *_fixed(files, "recipes", r"movies\.dat", "::", "item_id name genres"),
        *(
            replace(part, adjust=rewriting.movielens_codes)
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
            adjust=rewriting.netflix_blocks,
        )
        for file in _named(files, r"combined_data_\d\.txt")
    ]
    # Titles hold unquoted commas, so each line is read whole.
    return rated and rated + [
        Part("recipes", TableFile(file, None, ("line",), "\t", "cp1252"), adjust=rewriting.netflix_titles)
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
