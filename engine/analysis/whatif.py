"""What a ranking would be after an edit to one recipe, with no retraining.

Each function raises PalateError, saying why, for a checkpoint that cannot answer.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from engine.analysis.explanation import explain
from engine.analysis.reasons import Explanation
from engine.data.dataset import Dataset
from engine.errors import PalateError
from engine.evaluation.ranker import Ranking
from engine.models.attentive import AttentiveScorer, Variant

SIMILAR_RECIPES = 8


@dataclass(frozen=True, eq=False)
class RecipeEdit:
    """`after` is the user's ranking with the edited recipe, and `explanation` is that of its new score.

    by_level: `level`, its kcal from `low` to `high`, the recipe's `score` and `rank` there, and whether it is
        the `current` one. None where the checkpoint has no calories.
    """

    after: Ranking
    explanation: Explanation
    by_level: pd.DataFrame | None


def edit_recipe(
    ranking: Ranking, item: int, calories: float | None = None, ingredients: Sequence[str] | None = None
) -> RecipeEdit:
    """Change the kcal or the ingredients of a recipe that has a rank. Its name and photo stay."""
    scorer, data = _reader(ranking), ranking.ranker.data
    if not len(ranking.history):
        raise PalateError("This diner has no history and gets the popularity list, which no edit can move.")
    if not ranking.allowed[item]:
        raise PalateError("This recipe is already chosen or ruled out, so it has no rank. Edit another.")
    recipe = Variant.of(data, item)
    if calories is not None:
        if not scorer.levels:
            raise PalateError("This checkpoint was trained without calories, so changing them moves nothing.")
        if not 0 <= calories < np.inf:
            raise PalateError(f"A recipe cannot have {calories:g} kcal. Give a number of 0 or more.")
        recipe = replace(recipe, calories=calories)
    if ingredients is not None:
        recipe = replace(recipe, ingredients=tuple(dict.fromkeys(_indices(data, ingredients))))
    (reading,) = scorer.read(ranking.row, [recipe])
    after = ranking.with_score(item, reading.score)
    return RecipeEdit(after, explain(after, item, recipe), _by_level(ranking, recipe))


def suggest_ingredients(ranking: Ranking, ingredients: Sequence[str], count: int = 6) -> list[str]:
    """What the masked-ingredient head would add to these ingredients, best first.

    The head favours staples, and would put onion in a cake, so what similar recipes use goes first.
    """
    data = ranking.ranker.data
    listed = _indices(data, ingredients)
    order = np.lexsort(
        (-_reader(ranking).predict_masked(listed).cpu().numpy(), ~_in_similar_recipes(data, listed))
    )
    return data.vocabulary[order[~np.isin(order, listed)][:count]].tolist()


def _by_level(ranking: Ranking, recipe: Variant) -> pd.DataFrame | None:
    scorer = _reader(ranking)
    if not scorer.levels:
        return None
    lows, highs = np.append(0.0, scorer.levels.edges), np.append(scorer.levels.edges, np.inf)
    scores = [
        reading.score for reading in scorer.read(ranking.row, [replace(recipe, calories=low) for low in lows])
    ]
    return pd.DataFrame(
        {
            "level": np.arange(1, len(lows) + 1),
            "low": lows,
            "high": highs,
            "score": scores,
            "rank": [ranking.with_score(recipe.item, score).rank(recipe.item) for score in scores],
            "current": np.arange(len(lows)) == scorer.levels.of(np.array([recipe.calories])),
        }
    )


def _in_similar_recipes(data: Dataset, listed: list[int]) -> np.ndarray:
    """A mask of the ingredients of the recipes nearest to these, by the cosine of their TF-IDF vectors."""
    weights = np.log1p(data.n_items / data.ingredients.sum(0)) ** 2
    shared = data.ingredients[:, listed] @ weights[listed]
    likeness = shared / np.sqrt(data.ingredients @ weights).clip(min=1e-9)
    nearest = np.argsort(-likeness, kind="stable")[:SIMILAR_RECIPES]
    return data.ingredients[nearest[shared[nearest] > 0]].sum(0) > 0


def _reader(ranking: Ranking) -> AttentiveScorer:
    if not isinstance(ranking.scorer, AttentiveScorer):
        raise PalateError("This model cannot rescore a changed recipe. Choose one with attention.")
    return ranking.scorer


def _indices(data: Dataset, names: Sequence[str]) -> list[int]:
    for name in names:
        if name not in data.vocabulary:
            raise PalateError(f"No recipe here has the ingredient {name!r}. Choose one from the data set.")
    return data.vocabulary.get_indexer(list(names)).tolist()
