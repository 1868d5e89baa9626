"""What one text, such as an ingredient line, holds by the table of foods."""

import re
from functools import cache, lru_cache, reduce
from itertools import takewhile

from engine.data.diets.table import Contents, contents, families, first_names, holders, plain_words
from engine.data.diets.words import words

# No compound spans one of these marks, so "coconut, milk" holds milk.
MARKS = re.compile(r"[,;:()\[\]/|+•–—]|\s-+\s")
# "Vegan" and "gluten-free" speak for the foods after them, up to one of these.
JOINS = {"or", "and", "with", "plus", "in", "on", "over", "if", "but", "regular", "not"}
DENIALS = {"non", "not"}
# "Beef chili (vegan option)" is not vegan as it is.
OFFERS = {"option", "available", "version", "alternative", "request", "can", "or"}
NO_FOOD = re.compile(
    r"(?i)\b((for|to)( the)? (topping|filling|glaze|sauce|dressing|marinade|toast|mix|roast)"
    r"|(low|full|reduced|non|no|half)[- ]fat|fat[- ]free)\b"
)
# A word that the table lacks may still show its kind, as "lingcod" and "bockwurst" do.
ENDINGS = (
    "fish",
    "cod",
    "nut",
    "meat",
    "milk",
    "cream",
    "cheese",
    "butter",
    "bread",
    "cake",
    "wurst",
    "burger",
)
SUBSTITUTES = frozenset({"soy", "tree nut", "cashew", "almond"})  # What stands in for milk, egg and meat.
KNOWN = Contents(may_hold=frozenset({"substitute"}))  # Or gluten-free flour would read as no known food.
UNKNOWN = "unknown food"
# These are made of whatever the word before them names.
CARRIERS = words(
    "butter oil milk cream flour meal paste puree spread powder extract essence syrup juice fat protein "
    "sauce stock broth dressing crumb flake chip seed"
)


def read(text: str) -> Contents:
    """Empty where no word is a food that the table knows."""
    clauses = MARKS.split(NO_FOOD.sub(" ", text))
    return reduce(Contents.plus, (_read_clause(words(clause)) for clause in clauses))


def read_ingredient(name: str) -> Contents:
    """As `read`, and it may hold UNKNOWN where an unfamiliar word could be a food: "erdnuss butter"."""
    found = read(name)
    if any(_has_stranger(words(clause)) for clause in MARKS.split(name)):
        return found.plus(Contents(may_hold=frozenset({UNKNOWN})))
    return found


def read_name(name: str) -> Contents:
    """What a dish's name promises. Its ingredients settle what such a dish only may hold."""
    holds, tokens = read(name).holds, words(name)
    # A claim speaks for the whole dish, but in "Chicken with vegan mayo" only for the mayo.
    dish = () if OFFERS.intersection(tokens) else tuple(takewhile("with".__ne__, tokens))
    ruled_out = frozenset().union(*(_claim(dish, at)[1] for at in range(len(dish))))
    return Contents(holds, holds).minus(ruled_out)


def read_declared(text: str) -> Contents:
    """An entry of an allergen column, where "wheat soy milk" is three allergens and no compound."""
    whole = read(text)
    return reduce(Contents.plus, map(read, words(text)), whole) if whole.may_hold else whole


@lru_cache(maxsize=2**17)
def _read_clause(tokens: tuple[str, ...]) -> Contents:
    found, ruled_out = Contents(), frozenset[str]()
    covered = 0  # Where the foods found so far end. A name inside a longer one does not count.
    for at, token in enumerate(tokens):
        end, food = _food(tokens, at)
        claim_end, claimed = _claim(tokens, at)
        if token in JOINS and at >= covered:
            ruled_out = frozenset()
        if claimed and claim_end >= end and claim_end > covered:
            covered, ruled_out = claim_end, ruled_out | claimed
        elif end > covered:
            is_named = first_names().get(token) in _never_imitated()
            covered, found = end, found.plus(food if is_named else _without(food, ruled_out))
    return found


def _has_stranger(tokens: tuple[str, ...]) -> bool:
    """Before a whole food, an unfamiliar word is only its variety or brand: "Vidalia onion"."""
    waiting, covered = False, 0
    for at, token in enumerate(tokens):
        end, food = _food(tokens, at)
        if at < covered:
            continue
        if waiting and (token in JOINS or token in CARRIERS or food.may_hold > food.holds):
            return True
        is_named = end > at + 1 or token in first_names()  # And not only known by its ending.
        covered = max(end * is_named, _claim(tokens, at)[0])
        if is_named:
            waiting = False
        elif not covered and token not in plain_words() and not token.endswith(("ed", "ing", "ly")):
            waiting = True
    return waiting


def _food(tokens: tuple[str, ...], at: int) -> tuple[int, Contents]:
    """The longest name of a food that starts here: where it ends (0 for none), and what it holds."""
    names = first_names()
    for end in range(min(at + _longest().get(tokens[at], 0), len(tokens)), at, -1):
        if (name := " ".join(tokens[at:end])) in names:
            return end, contents(names[name])
    if tokens[at].endswith(ENDINGS):
        kind = next(filter(tokens[at].endswith, ENDINGS))
        return at + 1, Contents(may_hold=contents(kind).may_hold)
    return 0, Contents()


@cache
def _longest() -> dict[str, int]:
    """By its first word, how many words the longest name of a food has."""
    phrases = sorted((phrase.split() for phrase in first_names()), key=len)
    return {phrase[0]: len(phrase) for phrase in phrases}


def _claim(tokens: tuple[str, ...], at: int) -> tuple[int, frozenset[str]]:
    """A claim such as "vegan" or "nut-free" that starts here: where it ends, and the foods it rules out."""
    is_denied = at > 0 and tokens[at - 1] in DENIALS
    if tokens[at] in _claim_starts() and not is_denied and tokens[at + 1 : at + 3] != ("free", "range"):
        for end in (at + 3, at + 2, at + 1):
            if (claim := " ".join(tokens[at:end])) in _claims():
                return min(end, len(tokens)), _claims()[claim]
    return 0, frozenset()


@cache
def _claim_starts() -> frozenset[str]:
    return frozenset(claim.split()[0] for claim in _claims())


@cache
def _claims() -> dict[str, frozenset[str]]:
    claims = {
        word if family.kind == "diet" else f"{word} free": family.foods for word, family in families().items()
    }
    claims["wheat free"] = frozenset({"wheat"})
    # Lactose-free cheese is made of milk, and "veggie" is as often a vegetable as a diet.
    return {
        claim: holders(foods) for claim, foods in claims.items() if claim not in ("lactose free", "veggie")
    }


@cache
def _never_imitated() -> frozenset[str]:
    """There is vegan "chicken", but where a line names almonds, no claim takes them back."""
    return contents("nut").may_hold - {"nut"} | {"sesame", "wheat", "barley"}


def _without(food: Contents, ruled_out: frozenset[str]) -> Contents:
    if food.holds & ruled_out & {"milk", "egg", "meat"}:
        food = food.plus(
            Contents(may_hold=SUBSTITUTES | ({"wheat", "gluten"} if "meat" in food.holds else set()))
        )
    return food.minus(ruled_out).plus(KNOWN) if ruled_out else food
