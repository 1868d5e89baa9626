"""From an English ingredient line, such as "2 (14 ounce) cans tomatoes, drained", to a name: "tomato"."""

import re
from functools import lru_cache

import pandas as pd

from engine.data.diets.words import singular

FRACTIONS = "½⅓⅔¼¾⅛⅜⅝⅞"
NUMBER = rf"[\d{FRACTIONS}][\d{FRACTIONS}.,/\u2044]*"
MEASURES = (
    "cup|c|tablespoon|tbsp|tbs|tbl|teaspoon|tsp|t|ounce|oz|pound|lb|gram|gr|g|kilogram|kilo|kg|mg|ml|cl|dl|l|"
    "millilitre|milliliter|litre|liter|pint|pt|quart|qt|gallon|fluid|fl|inch|cm|pinch|dash"
)
PORTIONS = (
    "can|tin|jar|bottle|package|pkg|packet|pack|envelope|sachet|box|bag|carton|container|tub|block|bar|"
    "square|stick|slice|piece|pc|strip|rasher|sheet|clove|head|bulb|stalk|rib|sprig|bunch|handful|"
    "knob|drop|splash|drizzle|scoop|ear|link|loaf|cube|wedge|recipe|serving|dozen"
)
UNIT = rf"(?:{MEASURES}|{PORTIONS})(?:e?s)?\.?"
# What is done to a food, or how big it is. "Ground", "dried" and "smoked" make another food, and stay.
HANDLING = (
    "chopped|diced|minced|sliced|grated|shredded|crushed(?! red)|cubed|halved|quartered|julienned|peeled|"
    "seeded|deseeded|cored|pitted|stemmed|trimmed|deveined|shelled|hulled|rinsed|washed|drained|undrained|"
    "thawed|beaten|whisked|sifted|melted|softened|chilled|cooled|warmed|divided|separated|crumbled|torn|"
    "packed|toasted|cooked|uncooked|squeezed|juiced|zested|scrubbed|smashed|mashed(?! potato)|pounded|"
    "cracked(?! wheat)|finely|thinly|thickly|coarsely|roughly|lightly|freshly|firmly|loosely|very|well|"
    "fresh|frozen|canned|ripe|cold|warm|lukewarm|boiling|(?:extra[- ])?large|medium(?![- ]grain)|small|big|"
    "(?:\\w+[- ])?sized?|thick|thin|heaping|heaped|level|scant|generous|boneless|skinless|optional|"
    "lengthwise|crosswise"
)
COUNT = (
    "a|an|one|two|three|four|five(?![- ]spice)|six|half(?![- ](?:and|&|n))|few|some|about|of|x|to|or|and|plus"
)
# Numbers that belong to a name.
NAMED = r"(?!00 |5[- ]spice|7[- ]?up|1000 island|\d+[- ]grain|\d+ ?%)"
AMOUNT = rf"{NAMED}{NUMBER}(?: ?[-–x×] ?{NUMBER})?-?"
MEASURED = rf"{AMOUNT} ?(?:{MEASURES})(?:e?s)?\b"

HAS_AMOUNT = re.compile(rf"(?i)^{AMOUNT} |(?:^|[ (]){MEASURED}")
HAS_MEASURE = re.compile(rf"(?i)^(?:{AMOUNT} )?{MEASURED}")
BRACKETS = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|[®™*]")
PARTS = re.compile(r",(?!\d)|[;:]| [-–—] ")
PART_OF = re.compile(r"^(?:the )?(juice|zest)(?: and \w+)? (?:of|from) (.*)")
# A portion is skipped only before another word, since "2 cloves" are a spice.
BEFORE = re.compile(
    rf"^(?:(?:{AMOUNT}(?:{UNIT})?|(?:{MEASURES})(?:e?s)?\.?"
    rf"|(?!rib[- ]eye|cube steak|strip steak){UNIT}(?= \S)|{COUNT}|{HANDLING}|[-–/×+&])(?:[ /]|$))+"
)
REMARK = r"(?:for|to|plus|at|such as|as|if|cut|into|from|about|preferably|more|like|in|with)\b"
AFTER = re.compile(rf"(?: (?:{HANDLING}|and|{AMOUNT}(?: ?{UNIT})?))*(?: {REMARK}.*)?\.?$")
IS_REMARK = re.compile(rf"(?i)^(?:or\b|{REMARK})|^\D*\b(?:removed|discarded|reserved|only|temperature)$")
PORTION_AFTER = re.compile(r"(?<=garlic) clove$|(?<=celery) (?:rib|stalk|stick)$| sprig$")
LINES_FROM = 0.25  # The share of entries with an amount, from which a column is taken to hold lines.


def names_of(entries: pd.Series) -> dict[str, str]:
    """The name in each distinct entry, or "" for none. `entries` has each one's count, indexed by its text.

    A column of names stays as it is, but for any entry that starts with a measure.
    """
    texts = entries.index.tolist()
    with_amount = [bool(HAS_AMOUNT.search(text)) for text in texts]
    if entries[with_amount].sum() >= LINES_FROM * entries.sum():
        return {text: name_in(text) for text in texts}
    return {text: name_in(text) if HAS_MEASURE.match(text) else text for text in texts}


def name_in(line: str) -> str:
    """In lower case and in the singular. "" where the line is only an amount or a remark."""
    bare = BRACKETS.sub(" ", BRACKETS.sub(" ", line.lower()))
    return next(filter(None, map(_name, PARTS.split(bare))), "")


def mend_lines(pieces: list[str]) -> list[str]:
    """Rejoin what splitting at commas took apart, such as "1 onion" and "chopped"."""
    lines: list[str] = []
    unfinished = False  # As "2 skinless" is, before "boneless chicken breasts".
    for piece in filter(None, map(str.strip, pieces)):
        has_amount, has_name, is_remark = _kind(piece)
        if lines and (is_remark or (not has_amount and (unfinished or not has_name))):
            lines[-1] += f", {piece}"
            unfinished = unfinished and not has_name
        else:
            lines.append(piece)
            unfinished = has_amount and not has_name
    return lines


@lru_cache(maxsize=2**17)
def _kind(piece: str) -> tuple[bool, bool, bool]:
    # A lone letter is a label here, though before a name it would be a unit.
    has_name = len(piece) == 1 or bool(name_in(piece))
    return bool(HAS_AMOUNT.match(piece)), has_name, bool(IS_REMARK.search(piece))


@lru_cache(maxsize=2**17)
def _name(part: str) -> str:
    text = " ".join(part.split())
    if IS_REMARK.search(text) and not text.startswith("about"):
        return ""
    text = BEFORE.sub("", text)
    if fruit := PART_OF.match(text):
        return f"{_name(fruit[2])} {fruit[1]}".strip()
    first, _, other = AFTER.sub("", text).partition(" or ")
    # In "chicken or vegetable stock", the first word is no name by itself.
    text = f"{first} or {other}" if " " not in first and " " in other and not other[0].isdigit() else first
    *rest, last = text.split(" ")
    return PORTION_AFTER.sub("", " ".join([*rest, last if last == "oats" else singular(last)]))
