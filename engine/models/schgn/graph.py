"""The recipe side of the heterogeneous graph (section 3.3): each recipe with its attribute nodes."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import torch
from scipy.sparse import csr_array, hstack
from torch import Tensor, nn

from engine.data.dataset import Dataset, ones_at
from engine.data.levels import NO_LEVEL, CalorieLevels
from engine.models.attentive import Variant
from engine.models.schgn.config import SchgnConfig
from engine.models.sparse import Bags, SparseProduct, averaging_matrix

SHORT = 32  # Recipes are padded to one length only up to this many ingredients.


class RecipeGraph(nn.Module):
    """Some recipes, as the networks read them. Attribute nodes are numbered as in `Attributes`.

    item, level (or the blank node), lengths: [n]. present: [n, COMPONENTS]. has_id: [n, 1].
    ingredients, words: each recipe's nodes of that kind. `neighbours` takes the mean over all its nodes.
    first_slots: [n, at most SHORT], each recipe's first ingredients, padded with the blank node.
    """

    item: Tensor
    level: Tensor
    lengths: Tensor
    present: Tensor
    has_id: Tensor
    first_slots: Tensor

    def __init__(
        self, ingredients: csr_array, levels: csr_array, words: csr_array, **tables: np.ndarray
    ) -> None:
        super().__init__()
        edges = hstack([ingredients, levels, words, csr_array((words.shape[0], 1))], format="csr")
        self.blank = edges.shape[1] - 1
        self.neighbours = SparseProduct(averaging_matrix(edges))
        self.ingredients = Bags.of(ingredients)
        self.words = Bags.of(words, first=ingredients.shape[1] + levels.shape[1])
        tables["lengths"] = np.diff(ingredients.indptr).astype(np.int64)
        self.longest = max(1, int(tables["lengths"].max()))
        for name, table in tables.items():
            self.register_buffer(name, torch.tensor(table), persistent=False)
        first_slots = self.ingredients.padded(min(self.longest, SHORT), self.blank)
        self.register_buffer("first_slots", first_slots, persistent=False)

    def slots(self, rows: Tensor, width: int) -> Tensor:
        """[rows, width]: the ingredients of these recipes, padded with the blank node."""
        if width <= self.first_slots.shape[1]:
            return self.first_slots[rows, :width]
        return self.ingredients.take(rows).padded(width, self.blank)

    def width(self, rows: Tensor) -> int:
        """The fewest slots that hold the ingredients of each of these recipes."""
        return max(1, int(self.lengths[rows].max()))


class Attributes:
    """Numbers the attribute nodes: ingredients, then calorie levels, then title words, then one blank."""

    def __init__(self, data: Dataset, config: SchgnConfig) -> None:
        self.data = data
        uses_calories = data.has_calories and "calories" not in config.without
        self.levels = (
            CalorieLevels.fit(data.calories, config.levels, config.binning) if uses_calories else None
        )
        self.has_image = data.items["has_features"].to_numpy(bool) & ("images" not in config.without)
        self.words = _title_words(
            data.items["name"] if config.title_words else pd.Series([""] * data.n_items)
        )
        # Listwise training never scores a recipe that has no train rows, so its id would be noise.
        self.has_id = (data.popularity > 0) | (config.objective == "pairwise")
        self.n_ingredients, self.n_levels = len(data.vocabulary), self.levels.count if self.levels else 0
        self.kinds = (self.n_ingredients, self.n_levels, self.words.shape[1], 1)  # Nodes of each.
        self.blank = sum(self.kinds) - 1

    def catalogue(self) -> RecipeGraph:
        return self._graph(np.arange(self.data.n_items), self.data.ingredients, self.data.calories)

    def variants(self, variants: Sequence[Variant]) -> RecipeGraph:
        rows = np.repeat(np.arange(len(variants)), [len(variant.ingredients) for variant in variants])
        columns = np.array([index for variant in variants for index in variant.ingredients])
        return self._graph(
            np.array([variant.item for variant in variants]),
            ones_at(rows, columns, (len(variants), self.n_ingredients)),
            np.array([variant.calories for variant in variants], float),
        )

    def _graph(self, item: np.ndarray, ingredients: csr_array, calories: np.ndarray) -> RecipeGraph:
        level = self.levels.of(calories) if self.levels else np.full(len(item), NO_LEVEL)
        has_level, has_ingredients = level != NO_LEVEL, np.diff(ingredients.indptr) > 0
        return RecipeGraph(
            ingredients,
            ones_at(np.flatnonzero(has_level), level[has_level], (len(item), self.n_levels)),
            self.words[item],
            item=item,
            level=np.where(has_level, self.n_ingredients + level, self.blank),
            present=np.column_stack(
                [has_ingredients, np.ones(len(item), bool), self.has_image[item], has_level]
            ),
            has_id=self.has_id[item][:, None],
        )


def _title_words(names: pd.Series) -> csr_array:
    """Items by the words, of three letters or more, that at least two names share."""
    words = names.astype(object).str.lower().str.findall(r"[^\W\d_]{3,}").explode().dropna()
    pairs = words.rename("word").reset_index().drop_duplicates()
    pairs = pairs[pairs["word"].duplicated(keep=False)]
    codes, distinct = pd.factorize(pairs["word"], sort=True)
    return ones_at(pairs["index"].to_numpy(), codes, (len(names), len(distinct)))
