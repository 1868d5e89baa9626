"""Why one item scored as it did for one user: the attention that the model computed, and what it is worth."""

import json
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import torch

from engine.data.dataset import Dataset, one_row, row_of
from engine.evaluation.ranker import Ranker
from engine.models.attentive import AttentiveScorer, Variant
from engine.models.base import Scorer

SIMILAR_ITEMS = 4
LEAST_SIMILARITY = 0.01


class Weights(NamedTuple):
    """What SCHGN made of one recipe for one user. The fields are those of an Explanation."""

    ingredients: pd.DataFrame
    components: pd.DataFrame
    swap: float | None


@dataclass(frozen=True, eq=False)
class Explanation:
    """`rank` is None for an item that the user has seen. A table is None where the model has no such thing.

    ingredients, components: `name`, `attention`, `equal` (what equal weights would be) and `removal`: the
        change in score when the part leaves both the graph and the attention. Absent parts have no row.
    swap: the mean change in score when the recipe takes the ingredients of a seeded sample of others. Unlike
        removing them all, which hands their attention to the other parts, this leaves a whole recipe.
    similar: `item`, `item_id`, `name` and `similarity` of the history's items most like this one, by
        `likeness`. An item that is hardly like it at all is no reason, and has no row.
    terms: named quantities behind the score, for a model that is explained by them.
    """

    user_id: str | None
    item_id: str
    name: str
    score: float
    rank: int | None
    is_fallback: bool
    similar: pd.DataFrame
    likeness: str
    terms: dict[str, float]
    ingredients: pd.DataFrame | None = None
    components: pd.DataFrame | None = None
    swap: float | None = None

    @property
    def weights(self) -> Weights | None:
        if self.ingredients is None or self.components is None:
            return None
        return Weights(self.ingredients, self.components, self.swap)

    @property
    def sentence(self) -> str:
        place = "has been chosen already" if self.rank is None else f"ranks {self.rank:,} for this user"
        reason = " With no history to go on, the score is its popularity." if self.is_fallback else ""
        if self.swap is not None:
            reason = f" Another recipe's ingredients would change that by {self.swap:+.4f} on average."
        return f"{self.name} {place}, with a score of {self.score:.4f}.{reason}"

    def tables(self) -> dict[str, pd.DataFrame]:
        tables = {
            "Component attention": self.components,
            "Ingredient attention": self.ingredients,
            "Behind the score": pd.DataFrame(list(self.terms.items()), columns=["name", "value"]),
            f"Most alike in the history, by {self.likeness}": self.similar.drop(columns="item"),
        }
        return {title: table for title, table in tables.items() if table is not None and len(table)}

    def to_json(self) -> dict[str, Any]:
        fields = vars(self) | {"similar": self.similar.drop(columns="item")}
        return {
            name: json.loads(value.to_json(orient="records")) if isinstance(value, pd.DataFrame) else value
            for name, value in fields.items()
        }


def explain(ranker: Ranker, user: int | None, item: int, history: np.ndarray | None = None) -> Explanation:
    """For a user as they are, a user with an edited `history`, or a new one (None) with only a history."""
    data, scorer = ranker.data, ranker.scorer
    view = ranker.view(user, history)
    weights: Weights | tuple[()] = ()
    if isinstance(scorer, AttentiveScorer) and len(view.history):
        weights = weigh(ranker, user, view.history, Variant.of(data, item))
    similarity, likeness = _similarity(scorer, data, item, others := view.history[view.history != item])
    nearest = np.argsort(-similarity, kind="stable")[
        : min(SIMILAR_ITEMS, (similarity >= LEAST_SIMILARITY).sum())
    ]
    similar = data.items.iloc[others[nearest]][["item_id", "name"]].reset_index(names="item")
    return Explanation(
        None if user is None else data.users["user_id"].iloc[user],
        data.items["item_id"].iloc[item],
        data.items["name"].iloc[item],
        float(view.scores[item]),
        view.rank(item),
        not len(view.history),
        similar.assign(similarity=similarity[nearest]),
        likeness,
        scorer.terms(user, item, ranker.tensor(view.history)) if len(view.history) else {},
        *weights,
    )


def weigh(ranker: Ranker, user: int | None, history: np.ndarray, recipe: Variant) -> Weights:
    """For a recipe as it is, or as edited."""
    data, scorer, listed = ranker.data, ranker.scorer, recipe.ingredients
    if user is None or not np.array_equal(history, row_of(data.train, user)):
        scorer, user = scorer.with_histories(one_row(history, data.n_items)), 0
    assert isinstance(scorer, AttentiveScorer)
    fewer = [replace(recipe, ingredients=listed[:slot] + listed[slot + 1 :]) for slot in range(len(listed))]
    whole, *without = scorer.read(user, [recipe, *fewer])
    removals = np.array([reading.score - whole.score for reading in without])
    beta = np.array(list(whole.components.values()))
    return Weights(
        _table(data.vocabulary[list(listed)], whole.ingredients, removals),
        _table(pd.Index(whole.components), beta, beta * np.nan),
        None,
    )


def component_attention(scorer: Scorer, users: np.ndarray, lists: np.ndarray) -> pd.DataFrame | None:
    """Each user's mean β over their list, one column per component that this model has.

    None for a model without attention, and NaN for a user whose list is empty or is the popularity list.
    """
    if not isinstance(scorer, AttentiveScorer):
        return None
    listed = (lists >= 0) & (scorer.attributes.data.activity[users] > 0)[:, None]
    indices = (torch.tensor(array, device=scorer.device).long() for array in (users, lists.clip(min=0)))
    weights = scorer.component_attention(*indices).items()
    with np.errstate(invalid="ignore"):
        return pd.DataFrame(
            {name: (beta.cpu().numpy() * listed).sum(1) / listed.sum(1) for name, beta in weights}
        )


def _table(names: pd.Index, attention: np.ndarray, removal: np.ndarray) -> pd.DataFrame:
    table = pd.DataFrame(
        {"name": names, "attention": attention, "equal": 1 / max(1, len(names)), "removal": removal}
    )
    return table.sort_values("attention", ascending=False, kind="stable", ignore_index=True)


def _similarity(scorer: Scorer, data: Dataset, item: int, others: np.ndarray) -> tuple[np.ndarray, str]:
    """Cosines to `item`, and what they were taken over."""
    choosers = data.train @ (np.arange(data.n_items) == item).astype(np.float32)
    shared = (data.train.T @ choosers)[others]
    return shared / np.sqrt(data.popularity[others] * data.popularity[item]).clip(min=1), "who chose them"
