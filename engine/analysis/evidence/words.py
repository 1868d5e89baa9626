"""The evidence for each part of a score, as a sentence in the diner's own terms."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from engine.analysis.evidence import counts
from engine.data.attributes import CALORIES, known_mean
from engine.data.dataset import Dataset


def share_of_history(dishes: int, usual: float, history: int, whose: str) -> str:
    """Such as "in 7 of their 20 dishes; most diners, 2"."""
    among = f"{dishes or 'none'} of {whose} {history:,} dishes"
    if history == 1:
        among = f"{whose} one dish" if dishes else f"none of {whose} dishes"
    return f"in {among}; most diners, {round(usual) or 'none'}"


@dataclass(frozen=True, eq=False)
class Evidence:
    """What is known of one dish and the history of one user, or of a new one (None).

    ingredients: as in Explanation.
    """

    data: Dataset
    user: int | None
    history: np.ndarray
    item: int
    calories: float
    ingredients: pd.DataFrame | None

    def of(self, part: str, value: float) -> str:
        """For a part that adds `value` to the score. Empty where there is nothing to count."""
        match part:
            case "popularity" | "model":
                return self._popularity()
            case "similar diners":
                return self._similar_diners(value)
            case "ingredients" if self.ingredients is not None:
                return self._ingredients(self.ingredients, value)
            case "calories":
                return self._calories()
            case "name":
                return self._name(value)
            case "picture":
                return "What the model learned from dishes that look like it."
            case "rating":
                return self._rating()
        return ""

    @property
    def whose(self) -> str:
        return "your" if self.user is None else "their"

    @property
    def _noun(self) -> str:
        return "dish" if self.data.has_recipes else "item"

    @property
    def _verbs(self) -> tuple[str, str]:
        """Only liked rows are counted, which are all of them unless there are dislikes."""
        has_dislikes = self.data.train.nnz < self.data.train_with_dislikes.nnz
        return ("liked", "liked") if has_dislikes else ("chose", "chosen")

    def _popularity(self) -> str:
        chosen, typical = int(self.data.popularity[self.item]), np.median(self.data.popularity)
        verb = self._verbs[1]
        who = f"{chosen:,} of {self.data.n_users:,} diners" if chosen else "nobody when the model learned"
        return f"{verb.capitalize()} by {who}; a typical {self._noun}, by {typical:,.0f}."

    def _similar_diners(self, value: float) -> str:
        if not self.data.popularity[self.item]:
            return f"Nobody had {self._verbs[1]} it when the model learned, so this is its guess."
        diners, choosers, usual = counts.among_neighbours(self.data, self.user, self.history, self.item)
        if not diners:
            return f"Nobody else {self._verbs[0]} any of {self.whose} history, so this is the model's guess."
        like = f"{diners:,} diner{'s' * (diners > 1)} most like {'you' if self.user is None else 'them'}"
        counted = (
            f"Of the {like}, {choosers or 'none'} {self._verbs[0]} it; by chance, {round(usual) or 'none'}."
        )
        return counted if (choosers - round(usual)) * value > 0 else f"Only the model's guess. {counted}"

    def _ingredients(self, table: pd.DataFrame, value: float) -> str:
        if table.empty:
            return "None are listed."
        if value > 0:
            return self._favourite(table) or "Taken together: no single one stands out."
        unknown = int((table["dishes"] == 0).sum())
        if 2 * unknown < len(table):
            return "Taken together: no single one stands out."
        return (
            f"{unknown} of its {len(table)} {'is' if unknown == 1 else 'are'} in none of {self.whose} dishes."
        )

    def _name(self, value: float) -> str:
        words = counts.word_counts(self.data, self.history, self.item)
        favourite = (
            self._favourite(words.assign(name="the word “" + words["name"] + "”")) if value > 0 else ""
        )
        return favourite or "What the model learned from dishes with similar names."

    def _favourite(self, table: pd.DataFrame) -> str:
        """The first clear favourite or, said to be no more than that, the first that they may favour."""
        for rows, doubt in ((table["favourite"], ""), (counts.is_suggestive(table), "Perhaps ")):
            if rows.any():
                name, dishes, usual = table.loc[rows, ["name", "dishes", "usual"]].iloc[0]
                share = share_of_history(dishes, usual, len(self.history), self.whose)
                said = f"{doubt}{name}: {share}."
                return said[0].upper() + said[1:]
        return ""

    def _calories(self) -> str:
        if not np.isfinite(self.calories):
            return "Its calories are unknown."
        kcal = self.data.attributes[CALORIES]
        theirs = float(known_mean(kcal.plausible[self.history]))
        if not np.isfinite(theirs):
            return f"{kcal.amount(self.calories)}. Those of {self.whose} dishes are unknown."
        return (
            f"{kcal.amount(self.calories)}. {self.whose.capitalize()} dishes average {theirs:,.0f}; "
            f"a typical diner's, {counts.usual_calories(self.data):,.0f}."
        )

    def _rating(self) -> str:
        ratings = counts.ratings(self.data)
        raters, mean = ratings.iloc[self.item]
        if not raters:
            return "Nobody has rated it yet."
        who = "1 diner" if raters == 1 else f"{raters:,.0f} diners"
        return f"Rated {mean:.1f} by {who}; a typical {self._noun}, {ratings['mean'].median():.1f}."
