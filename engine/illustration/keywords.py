"""Finding the tables' keywords in free text."""

import csv
import re
import unicodedata
from collections.abc import Container, Iterator
from importlib.resources import files

Phrase = tuple[str, ...]

_LONGEST_KEYWORD = 4
# What follows these is a side or a sauce: "pork chops with rice" are chops.
_ASIDE = re.compile(r"\s(?:with|in|on|over|for|from)\s|[(,]", re.IGNORECASE)


def read_table(name: str) -> list[dict[str, str]]:
    text = (files(__package__) / "tables" / name).read_text(encoding="utf-8")
    return list(csv.DictReader(text.splitlines()))


def words(text: str) -> Phrase:
    """Unaccented stems, in which singular and plural meet: berry and berries are both "berri"."""
    plain = unicodedata.normalize("NFKD", text.casefold()).encode("ascii", "ignore").decode()
    found = re.findall("[a-z]+", plain.replace("'", ""))
    return tuple(re.sub("(?<=..)(?:es|s|e)$", "", word).replace("y", "i") for word in found)


def phrases(cell: str) -> list[Phrase]:
    return [words(keyword) for keyword in cell.split("|") if keyword]


def subject(text: str) -> str:
    return _ASIDE.split(text, maxsplit=1)[0]


def matches(text: str, known: Container[Phrase]) -> Iterator[Phrase]:
    """The known phrases in `text`, last first, as English ends on the noun: "chicken broth"."""
    stems = words(text)
    end = len(stems)
    while end:
        endings = (stems[start:end] for start in range(max(0, end - _LONGEST_KEYWORD), end))
        phrase = next((ending for ending in endings if ending in known), None)
        if phrase:
            yield phrase
        end -= len(phrase) if phrase else 1
