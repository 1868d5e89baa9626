"""The recipe side of the heterogeneous graph (section 3.3): each recipe with its attribute nodes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import torch
from scipy.sparse import csr_array, hstack
from torch import Tensor, nn

from engine.data.dataset import Dataset, ones_at, row_indices, row_of
from engine.data.levels import NO_LEVEL, CalorieLevels
from engine.models.schgn.config import SchgnConfig
from engine.models.sparse import SparseProduct, row_means

COMPONENTS = ("ingredients", "recipe", "image", "calories")


@dataclass(frozen=True)
class Variant:
    """A catalogue recipe as it is, or as a what-if has changed it. NaN calories are blank.

    identity: whether the recipe's own node takes part in the attention, and its id in the graph.
    """

    item: int
    ingredients: tuple[int, ...]
    calories: float
    image: bool = True
    identity: bool = True

    @classmethod
    def of(cls, data: Dataset, item: int) -> "Variant":
        return cls(item, tuple(row_of(data.ingredients, item).tolist()), float(data.calories[item]))


class RecipeGraph(nn.Module):
    """Some recipes, as the network reads them. Attribute nodes are numbered as in `Attributes`.

    item [n]; slots [n, most ingredients] and level [n], padded with the blank node; lengths [n];
    present [n, COMPONENTS]; has_id [n, 1]; `neighbours` takes the mean over each recipe's attribute nodes.
    """

    item: Tensor
    slots: Tensor
    level: Tensor
    lengths: Tensor
    present: Tensor
    has_id: Tensor

    def __init__(self, edges: csr_array, **tables: np.ndarray) -> None:
        super().__init__()
        self.neighbours = SparseProduct(row_means(edges))
        for name, table in tables.items():
            self.register_buffer(name, torch.tensor(table), persistent=False)

    def slots_for(self, rows: Tensor) -> int:
        """The fewest slots that hold the ingredients of each of these recipes."""
        return max(1, int(self.lengths[rows].max())) if len(rows) else 1


class Attributes:
    """Numbers the attribute nodes: ingredients, then calorie levels, then title words, then one blank."""

    def __init__(self, data: Dataset, config: SchgnConfig) -> None:
        self.data = data
        self.uses_calories = data.has_calories and "calories" not in config.without
        self.levels = CalorieLevels.fit(data.calories, config.levels, config.binning)
        self.has_image = data.items["has_features"].to_numpy(bool) & ("images" not in config.without)
        self.words = _title_words(
            data.items["name"] if config.title_words else pd.Series([""] * data.n_items)
        )
        # Listwise training never scores a recipe that has no train rows, so its id would be noise.
        self.has_id = (data.popularity > 0) | (config.objective == "pairwise")
        self.n_ingredients = len(data.vocabulary)
        self.kinds = (self.n_ingredients, self.levels.count, self.words.shape[1], 1)  # Nodes of each.
        self.blank = sum(self.kinds) - 1

    def catalogue(self) -> RecipeGraph:
        everything = np.ones(self.data.n_items, bool)
        return self._graph(
            np.flatnonzero(everything), self.data.ingredients, self.data.calories, everything, everything
        )

    def variants(self, variants: Sequence[Variant]) -> RecipeGraph:
        item, calories, image, identity = (
            np.array([getattr(variant, name) for variant in variants])
            for name in ("item", "calories", "image", "identity")
        )
        rows = np.repeat(np.arange(len(variants)), [len(variant.ingredients) for variant in variants])
        columns = np.array([index for variant in variants for index in variant.ingredients])
        ingredients = ones_at(rows, columns, (len(variants), self.n_ingredients))
        return self._graph(item, ingredients, calories, image, identity)

    def _graph(
        self,
        item: np.ndarray,
        ingredients: csr_array,
        calories: np.ndarray,
        image: np.ndarray,
        identity: np.ndarray,
    ) -> RecipeGraph:
        level = self.levels.of(calories)
        has_level = (level != NO_LEVEL) & self.uses_calories
        lengths, owner = np.diff(ingredients.indptr).astype(np.int64), row_indices(ingredients)
        slots = np.full((len(item), max(1, lengths.max())), self.blank)
        slots[owner, np.arange(ingredients.nnz) - ingredients.indptr[owner]] = ingredients.indices
        present = np.column_stack([lengths > 0, identity, image & self.has_image[item], has_level])
        present[:, COMPONENTS.index("recipe")] |= ~present.any(1)
        level_edges = ones_at(np.flatnonzero(has_level), level[has_level], (len(item), self.levels.count))
        edges = hstack([ingredients, level_edges, self.words[item], csr_array((len(item), 1))], format="csr")
        return RecipeGraph(
            edges,
            item=item,
            slots=slots,
            level=np.where(has_level, self.n_ingredients + level, self.blank),
            lengths=lengths,
            present=present,
            has_id=(identity & self.has_id[item])[:, None],
        )


def _title_words(names: pd.Series) -> csr_array:
    """Items by the words, of three letters or more, that at least two names share."""
    words = names.astype(object).str.lower().str.findall(r"[^\W\d_]{3,}").explode().dropna()
    pairs = words.rename("word").reset_index().drop_duplicates()
    pairs = pairs[pairs["word"].duplicated(keep=False)]
    codes, distinct = pd.factorize(pairs["word"], sort=True)
    return ones_at(pairs["index"].to_numpy(), codes, (len(names), len(distinct)))
