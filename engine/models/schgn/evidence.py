"""What a history says about a user's taste, by counting it against choices made by popularity alone."""

import numpy as np
import torch
from torch import Tensor, nn

from engine.models.schgn.graph import Attributes, RecipeGraph
from engine.models.sparse import Bags

COUNT_PRIOR = 2.0  # Keeps one chance meeting with a rare ingredient from counting as a taste.
LEAN_PRIOR = 5.0  # Recipes of average heaviness that every history is taken to start with.
LEAN_DOUBT = 2.0  # The z² at which a lean counts half.


class IngredientWeights(nn.Module):
    """share: of the train rows, those whose recipe holds each ingredient.

    heaviness: by attribute node, a level's mean log-kcal, standardised over train rows. Zero for other nodes.
    """

    share: Tensor
    heaviness: Tensor

    def __init__(self, attributes: Attributes) -> None:
        super().__init__()
        data = attributes.data
        share = data.popularity @ data.ingredients / max(1, data.train.nnz)
        self.register_buffer("share", torch.tensor(share).float(), persistent=False)
        self.register_buffer("heaviness", torch.tensor(_heaviness(attributes)).float(), persistent=False)

    def ingredients(self, graph: RecipeGraph, histories: Bags, wanted: Tensor) -> Tensor:
        """z = (c − e) / √(e + COUNT_PRIOR) for the distinct ingredients `wanted`: [wanted, users].

        c counts the recipes of a history that hold the ingredient, and e is what popularity expects.
        """
        lengths, eaten = histories.lengths, graph.ingredients.take(histories.members)
        row = torch.full_like(self.share, len(wanted), dtype=torch.int64)  # A spare row takes the unwanted.
        row[wanted] = torch.arange(len(wanted), device=row.device)
        cells = row[eaten.members] * len(lengths) + histories.rows()[eaten.rows()]
        counts = self.share.new_zeros(len(wanted) + 1, len(lengths))
        counts.view(-1).index_add_(0, cells, self.share.new_ones(len(cells)))
        expected = self.share[wanted, None] * lengths.float()
        return counts[:-1].sub_(expected).mul_(expected.add_(COUNT_PRIOR).rsqrt_())

    def lean(self, graph: RecipeGraph, histories: Bags) -> Tensor:
        """Each history's mean heaviness, shrunk to zero as far as chance would explain it: [users]."""
        total = histories.sum(self.heaviness[graph.level, None])[:, 0]
        count = histories.lengths.clamp(min=1)
        z_squared = total.square() / count
        return total / (count + LEAN_PRIOR) * z_squared / (z_squared + LEAN_DOUBT)


def _heaviness(attributes: Attributes) -> np.ndarray:
    data, heaviness = attributes.data, np.zeros(attributes.blank + 1)
    if attributes.levels:
        known = np.isfinite(data.calories)
        level, logs = attributes.levels.of(data.calories[known]), np.log1p(data.calories[known].clip(min=0))
        nodes = attributes.n_ingredients + level
        means = (np.bincount(level, logs) / np.bincount(level).clip(min=1))[level]
        weights = data.popularity[known] + 1e-6
        centred = means - np.average(means, weights=weights)
        heaviness[nodes] = centred / max(np.average(centred**2, weights=weights) ** 0.5, 0.01)
    return heaviness
