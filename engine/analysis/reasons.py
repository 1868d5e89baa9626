"""The Explanation that `Recommender.explain` returns. Free of torch."""

import json
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

LITTLE = 0.08  # A part counts for little below this share of all the parts' sizes together.
# A part, as a sentence names it.
PHRASES = {
    "popularity": "its popularity",
    "similar diners": "what similar diners chose",
    "ingredients": "its ingredients",
    "calories": "its calories",
    "picture": "its picture",
    "name": "the words in its name",
    "rating": "its expected rating",
    "model": "what the model learned of the dish itself",
}
LOW = {"popularity": "its low popularity", "rating": "its low expected rating"}


@dataclass(frozen=True, eq=False)
class Explanation:
    """Why one item has its score for one user: `baseline` plus the values of `contributions` is `score`.

    rank: None for an item that cannot be on the user's list, such as one that they have chosen.
    is_fallback: whether the user has no history, and so gets the popularity list.
    history: how many items the score builds on.
    baseline: the user's mean score over the catalogue: that of their average dish.
    contributions: each part's `name`, its `value` less its mean over the catalogue, and its `evidence`, a
        sentence that may be empty. The largest value comes first.
    similar: `item`, `item_id` and `name` of the few items in the history that clearly lead to this one, with
        the counts of `evidence.counts.chosen_together`. Often empty: a weak reason has no row.
    ingredients: the columns of `evidence.counts.ingredient_counts`, or None if the model reads none. With
        attention, also `attention`, by which they are sorted, and `equal`: what equal weights would be.
    components: `name`, `attention` and `equal` for the recipe's components, or None without attention.
    """

    user_id: str | None
    item_id: str
    name: str
    score: float
    rank: int | None
    is_fallback: bool
    history: int
    baseline: float
    contributions: pd.DataFrame
    similar: pd.DataFrame
    ingredients: pd.DataFrame | None = None
    components: pd.DataFrame | None = None

    def adjusted(self, name: str, value: float, rank: int | None, evidence: str = "") -> "Explanation":
        """This, with one more contribution that was made after scoring, and the `rank` that it leads to."""
        added = pd.DataFrame({"name": [name], "value": [float(value)], "evidence": [evidence]})
        contributions = largest_first(pd.concat([self.contributions, added]))
        return replace(self, score=self.score + float(value), rank=rank, contributions=contributions)

    @property
    def little(self) -> pd.Series:
        """Whether each of the contributions counts for little."""
        return counts_for_little(self.contributions["value"])

    @property
    def summary(self) -> str:
        """What counts for the item and what against it, in a sentence or two."""
        if self.is_fallback:
            return "With no history to go on, only its popularity counts."
        counted = self.contributions[~self.little]
        if counted.empty:
            return "Nothing sets it apart from the average."
        helps = [_phrase(name) for name in counted.loc[counted["value"] > 0, "name"]]
        hurts = [LOW.get(name) or _phrase(name) for name in counted.loc[counted["value"] < 0, "name"]][::-1]
        sentences = [
            f"{verb} {'most by ' if len(parts) > 1 else 'by '}{', then by '.join(parts[:2])}."
            for verb, parts in (("Lifted", helps), ("Held back", hurts))
            if parts
        ]
        return " ".join(sentences if self.score >= self.baseline else sentences[::-1])

    @property
    def sentence(self) -> str:
        """The item's rank and score, and then `summary`."""
        place = "cannot be on this user's list" if self.rank is None else f"ranks {self.rank:,} for this user"
        return f"{self.name} {place}, with a score of {self.score:.4f}. {self.summary}"

    def to_json(self) -> dict[str, Any]:
        """Every field, with each table as a list of its rows."""
        fields = vars(self) | {"similar": self.similar.drop(columns="item")}
        return {
            name: json.loads(value.to_json(orient="records", double_precision=15))
            if isinstance(value, pd.DataFrame)
            else value
            for name, value in fields.items()
        }


def counts_for_little(values: pd.Series) -> pd.Series:
    return values.abs() <= LITTLE * values.abs().sum()


def largest_first(contributions: pd.DataFrame) -> pd.DataFrame:
    return contributions.sort_values("value", ascending=False, kind="stable", ignore_index=True)


def _phrase(part: str) -> str:
    return PHRASES.get(part, f"the {part}")
