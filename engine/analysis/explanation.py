"""Why one item scored as it did for one user, in the same form for every model."""

import numpy as np
import pandas as pd
import torch

from engine.analysis.evidence.counts import chosen_together, ingredient_counts
from engine.analysis.evidence.words import Evidence
from engine.analysis.reasons import Explanation, counts_for_little, largest_first
from engine.evaluation.ranker import Ranker, Ranking
from engine.models.attentive import AttentiveScorer, Reading, Variant

SIMILAR_ITEMS = 3
LEAST_INFLUENCE = 0.25  # Of the most influential dish's, for another to be named.


@torch.no_grad()
def explain(ranking: Ranking, item: int, variant: Variant | None = None) -> Explanation:
    """The score that `ranking` holds for `item`, taken apart.

    variant: the recipe as edited, where `ranking` holds the score of an edit. It needs attention.
    """
    data, scorer, history = ranking.ranker.data, ranking.scorer, ranking.history
    recipe, reading = variant or Variant.of(data, item), None
    parts = {"popularity": data.popularity.astype(np.float64)}
    if len(history):
        parts = {name: part.double().cpu().numpy() for name, part in scorer.parts(ranking.row).items()}
        if isinstance(scorer, AttentiveScorer):
            (reading,) = scorer.read(ranking.row, [recipe])
    own = reading.parts if reading and variant else {name: part[item] for name, part in parts.items()}
    values = pd.Series({name: own[name] - part.mean() for name, part in parts.items()})

    ingredients = _ingredients(ranking, recipe, reading) if reading or "ingredients" in parts else None
    helped = values.index[(values > 0) & ~counts_for_little(values)]
    similar = _similar(ranking, item, "similar diners" in helped or "model" in helped)
    evidence = Evidence(data, ranking.user, history, item, recipe.calories, ingredients)
    contributions = pd.DataFrame(
        {"name": str(name), "value": value, "evidence": evidence.of(str(name), value)}
        for name, value in values.items()
    )
    score = float(ranking.scores[item])
    return Explanation(
        user_id=None if ranking.user is None else data.users["user_id"].iloc[ranking.user],
        item_id=data.items["item_id"].iloc[item],
        name=data.items["name"].iloc[item],
        score=score,
        rank=ranking.rank(item),
        is_fallback=not len(history),
        history=len(history),
        baseline=score - float(values.sum()),  # The mean score, and with it float32's rounding.
        contributions=largest_first(contributions),
        similar=similar,
        ingredients=ingredients,
        components=_components(reading) if reading else None,
    )


@torch.no_grad()
def component_attention(ranker: Ranker, users: np.ndarray, lists: np.ndarray) -> pd.DataFrame | None:
    """Each user's mean attention over their list, one column per component that this model has.

    None for a model without attention, and NaN for a user whose list is empty or is the popularity list.
    """
    scorer = ranker.scorer
    if not isinstance(scorer, AttentiveScorer):
        return None
    listed = (lists >= 0) & (np.diff(ranker.histories.indptr)[users] > 0)[:, None]
    indices = ranker.tensor(users), ranker.tensor(lists.clip(min=0))
    with np.errstate(invalid="ignore"):
        return pd.DataFrame(
            {
                name: (weights.cpu().numpy() * listed).sum(1) / listed.sum(1)
                for name, weights in scorer.component_attention(*indices).items()
            }
        )


def _ingredients(ranking: Ranking, recipe: Variant, reading: Reading | None) -> pd.DataFrame:
    table = ingredient_counts(ranking.ranker.data, ranking.history, np.array(recipe.ingredients, np.int64))
    return _by_attention(table, reading.ingredients) if reading else table


def _components(reading: Reading) -> pd.DataFrame:
    names = pd.DataFrame({"name": list(reading.components)})
    return _by_attention(names, np.array(list(reading.components.values())))


def _by_attention(table: pd.DataFrame, attention: np.ndarray) -> pd.DataFrame:
    table = table.assign(attention=attention.astype(np.float64), equal=1 / max(1, len(table)))
    return table.sort_values("attention", ascending=False, kind="stable", ignore_index=True)


def _similar(ranking: Ranking, item: int, counted: bool) -> pd.DataFrame:
    """A past dish is a reason only if the counts show it and, where the model can say, it leaned on it.

    counted: whether similar diners did much for the score at all.
    """
    data = ranking.ranker.data
    table = chosen_together(data, ranking.user, ranking.history[: None if counted else 0], item)
    if len(table) and (found := ranking.scorer.influences(ranking.row, item)) is not None:
        influences = found.cpu().numpy()
        least = LEAST_INFLUENCE * influences[ranking.history[ranking.history != item]].max()
        table = table[influences[table["item"]] > max(least, 0)]
    table = table.head(SIMILAR_ITEMS)
    names = data.items.iloc[table["item"].to_numpy()][["item_id", "name"]].reset_index(names="item")
    return names.merge(table, on="item")
