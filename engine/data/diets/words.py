"""Text as comparable words: lower case, unaccented and singular."""

import re
import unicodedata
from functools import lru_cache

UNCHANGED = re.compile(r"(ss|us|is|molasses|bitters|grits|greens|sprinkles|schnapps|calvados|brussels)$")
ENDINGS = (  # The first that fits is used.
    (r"(cook|brown|blond|smooth|smok|jimm|vegg|hoag|krisp|calor|\bp|potp|\bbr|\bt)ies$", r"\1ie"),
    (r"(chill?i)es$", r"\1"),
    (r"ies$", "y"),
    (r"(lea|loa|hal|cal)ves$", r"\1f"),
    (r"(qui|brio|gana|cevi)ches$", r"\1che"),
    (r"(tomato|potato|mango|[cs]h|ss|x|octopus|asparagus)es$", r"\1"),
    (r"(?<=\w\w)s$", ""),
)
PLURAL_IN_IS = re.compile(r"(chill?i|kiwi|zucchini|chapati|roti|panini|salami|ravioli|daiquiri|martini)s$")


@lru_cache(maxsize=2**16)
def singular(word: str) -> str:
    """Of a lower-case English noun. Any other word comes back as it is, or without a last s."""
    if PLURAL_IN_IS.search(word):
        return word[:-1]
    if not word.endswith("s") or UNCHANGED.search(word):
        return word
    for ending, replacement in ENDINGS:
        if re.search(ending, word):
            return re.sub(ending, replacement, word)
    return word


def words(text: str) -> tuple[str, ...]:
    """`Crème fraîche` is ("creme", "fraiche"), and `goat's milk` is ("goat", "milk"). Digits are dropped."""
    if not text.isascii():
        text = re.sub("[\u0300-\u036f®™]", "", unicodedata.normalize("NFD", text))
    text = re.sub(r"['’]s\b", "", text.casefold()).replace("&", " and ")
    return tuple(map(singular, re.findall(r"[^\W\d_]+", text)))


def key(text: str) -> str:
    """One spelling of a phrase, by which the tables are looked up."""
    return " ".join(words(text))
