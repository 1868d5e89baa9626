"""From a column of cells to each recipe's ingredient lines and names."""

import re
from collections import Counter

import pandas as pd

from engine.data.importing.cells import Column, text
from engine.data.importing.ingredient_lists import LIST_START, read_list
from engine.data.importing.ingredient_names import mend_lines, names_of

# Least likely inside a name first: where `|` is used, a comma belongs to "onion, chopped".
SEPARATORS = ("|", "^", "\n", ";", ",")
# These are also found inside lines, as in "1 cup + 2 tbsp", and so separate only where most cells have them.
RARE_SEPARATORS = ("+", "•", "·", "~", " / ")
BRACKETED = r"^\[([^\[\]]*)\]$"
BRACKETS = r"\((?:[^()]|\([^()]*\)){0,200}\)|\[[^\[\]]{0,200}\]"
HIDDEN = "\uffff"  # No character of any text.
BULLET = re.compile(r"^[-*•] ")


def ingredients(column: Column, separator: str | None) -> tuple[pd.DataFrame, list[str]]:
    """The list columns `ingredients` (names) and `ingredient_lines` (as typed), and notes for the report."""
    cells = text(column)[column.filled.index]
    if cells.str.match(r"c\(|character\(0\)$").any():  # R writes a list of one without its c().
        cells = cells.str.replace(r'(?s)^(".*")$', r"c(\1)", regex=True)
    listed = cells.str.match(LIST_START)
    parsed = cells[listed].astype(object).map(read_list)
    column.refuse(parsed.isna(), "is not a list of names. Write it as ['egg', 'salt'] or as egg|salt.")
    split = _split(column, cells[~listed], separator)
    entries = pd.concat([parsed.map(lambda pairs: [own for own, _ in pairs]).astype(object), split])
    typed = pd.concat([parsed.map(lambda pairs: [line for _, line in pairs]).astype(object), split])

    counts = Counter(entry for found in entries for entry in found)
    tidy = _tidied(counts)
    names = names_of(pd.Series(counts, dtype="int64").groupby(tidy).sum().drop("", errors="ignore"))
    name_of = {entry: names.get(line, "") for entry, line in tidy.items()}
    table = pd.DataFrame(
        {
            "ingredients": entries.map(lambda found: list(filter(None, map(name_of.get, found)))),
            "ingredient_lines": typed.map(lambda found: list(filter(None, map(tidy.get, found, found)))),
        }
    )
    notes = []
    if headings := sum(count for entry, count in counts.items() if entry.rstrip().endswith(":")):
        notes.append(f"Left out headings, which end in a colon, from ingredient lists: {headings:,}.")
    if changed := [line for line, name in names.items() if name and name != line]:
        example = max(changed[:20], key=len)
        notes.append(f"Read ingredient lines as names, such as {example!r} as {names[example]!r}.")
    return table.reindex(column.text.index), notes


def _tidied(counts: Counter[str]) -> dict[str, str]:
    """Each entry without its bullet, in the commonest of its spellings. "" for a heading."""
    spellings: dict[str, str] = {}
    tidy = {}
    for entry, _ in sorted(counts.items(), key=lambda pair: (-pair[1], pair[0])):
        line = BULLET.sub("", " ".join(entry.split()))
        tidy[entry] = "" if line.endswith(":") else spellings.setdefault(line.casefold(), line)
    return tidy


def _split(column: Column, cells: pd.Series, separator: str | None) -> pd.Series:
    cells = cells.str.replace(BRACKETED, r"\1", regex=True)
    cells = cells.str.replace(r"([|^;,]) *\r?\n", r"\1", regex=True)  # A long cell, wrapped.
    mark = separator or _separator(column, cells.str.replace(BRACKETS, "", regex=True))
    # The commas of "cheese (cheddar, grated)" and "1,5 l milk" separate nothing.
    decimal = r"|(?<=\d),(?=\d)" if mark == "," else ""
    kept_whole = re.compile(BRACKETS + decimal)

    def split(cell: str) -> list[str]:
        hidden = kept_whole.sub(lambda found: found[0].replace(mark, HIDDEN), cell)
        pieces = [piece.replace(HIDDEN, mark) for piece in hidden.split(mark)]
        return mend_lines(pieces) if mark == "," else pieces

    return cells.astype(object).map(split).astype(object)


def _separator(column: Column, cells: pd.Series) -> str:
    """`cells` are without their brackets."""
    holds = {mark: cells.str.contains(mark, regex=False) for mark in (*SEPARATORS, *RARE_SEPARATORS)}
    chosen = next((mark for mark in SEPARATORS if holds[mark].any()), ",")
    if chosen == ",":
        for mark in RARE_SEPARATORS:
            if (
                holds[mark].mean() > 0.5
                and cells.str.count(re.escape(mark)).sum() > cells.str.count(",").sum()
            ):
                chosen = mark
    for rival in SEPARATORS:
        others = holds[rival] & ~holds[chosen]
        # A lone ingredient may have a comma in its name. It will hardly have three, or any other mark.
        sure = cells.str.count(re.escape(rival)) >= (3 if rival == "," else 1)
        column.refuse(
            others if others.sum() > holds[chosen].sum() else others & sure,
            f"is joined by {rival!r}, and other rows by {chosen!r}. Name the --ingredient-separator.",
        )
    return chosen
