"""The tuned network, in which a score is a sum of parts: one for each thing that is known of a recipe.

Shapes: n recipes, b users, g distinct ingredients of those recipes, d the embedding size.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from engine.models.schgn.config import SchgnConfig
from engine.models.schgn.evidence import IngredientWeights
from engine.models.schgn.graph import Attributes, RecipeGraph
from engine.models.schgn.network import Embeddings
from engine.models.sparse import Bags, lookup

TASTE_SCALE = 5.7  # Lets vectors that start near zero reach useful logits in few steps.
INGREDIENT_GAIN = 2.5  # A mean of many vectors is short, and would learn more slowly than an id.
LEVEL_GAIN = 0.5  # A level is shared by many recipes, and would learn faster.
MAX_LOGIT = 40.0  # Keeps exp finite.


class Diners(NamedTuple):
    histories: Bags
    taste: Tensor  # [b, d]: ê_u.
    lean: Tensor  # [b]


class Recipes(NamedTuple):
    """All that does not depend on the user."""

    vectors: dict[str, Tensor]  # Each [n, d], by the name of its part.
    popularity: Tensor  # [n]
    heaviness: Tensor  # [n]
    vocabulary: Tensor  # [g]
    ingredients: Bags  # As positions in `vocabulary`.
    embedded: Tensor  # [g, d]
    summed: Tensor  # [n, d + 2]: the sum of `vectors`, then `popularity` and `heaviness`.


class AdditiveNetwork(Embeddings):
    log_counts: Tensor

    def __init__(self, attributes: Attributes, config: SchgnConfig) -> None:
        super().__init__(attributes, config)
        self.evidence = IngredientWeights(attributes)
        log_counts = torch.tensor(attributes.data.popularity).float().log1p()
        self.register_buffer("log_counts", log_counts, persistent=False)
        self.popularity_weight = nn.Parameter(torch.tensor(1.0))
        self.evidence_weight = nn.Parameter(torch.tensor(0.0))
        self.lean_weight = nn.Parameter(torch.tensor(0.5))

    def nodes(self, graph: RecipeGraph, rows: Tensor, has_id: Tensor) -> Tensor:
        """ê_i (Eq. 5 and 6, with W and tanh left out): [rows, d]. has_id: [recipes in the graph, 1]."""
        ingredients = INGREDIENT_GAIN * graph.ingredients.take(rows).mean(self.attributes)
        own, name, level = self._node_vectors(graph, rows, has_id).values()
        return own + name + level + ingredients

    def diners(self, graph: RecipeGraph, users: Tensor, histories: Bags, sums: Tensor) -> Diners:
        """sums: of the nodes in each history, [b, d]."""
        taste = self.own_vectors(users) + sums * self.history_weight(histories.lengths)
        return Diners(histories, TASTE_SCALE * taste, self.lean_weight * self.evidence.lean(graph, histories))

    def recipes(self, graph: RecipeGraph, rows: Tensor, has_id: Tensor) -> Recipes:
        vectors = self._node_vectors(graph, rows, has_id) | {"picture": self.pictures(graph, rows)}
        popularity = self.popularity_weight * self.log_counts[graph.item[rows]]
        heaviness = self.evidence.heaviness[graph.level[rows]]
        vocabulary, ingredients = graph.ingredients.take(rows).compact()
        summed = torch.column_stack([torch.stack(list(vectors.values())).sum(0), popularity, heaviness])
        embedded = INGREDIENT_GAIN * self.embed(vocabulary)
        return Recipes(vectors, popularity, heaviness, vocabulary, ingredients, embedded, summed)

    def forward(self, graph: RecipeGraph, diners: Diners, recipes: Recipes) -> Tensor:
        """The sum of `parts`, with all but the ingredients in one product: [n, b]."""
        users = torch.column_stack([diners.taste, torch.ones_like(diners.lean), diners.lean])
        return self._ingredient_part(graph, diners, recipes).addmm_(recipes.summed, users.T)

    def parts(
        self, graph: RecipeGraph, diners: Diners, recipes: Recipes, average: Tensor
    ) -> dict[str, Tensor]:
        """Each [n, b]. What an id gives to the `average` taste [d] is the same for all: it is popularity."""
        matches = {name: vectors @ diners.taste.T for name, vectors in recipes.vectors.items()}
        shared = recipes.vectors["similar diners"] @ average
        return {
            "popularity": (recipes.popularity + shared)[:, None].expand(-1, len(diners.lean)),
            "similar diners": matches["similar diners"] - shared[:, None],
            "ingredients": self._ingredient_part(graph, diners, recipes),
            "calories": matches["calories"] + recipes.heaviness[:, None] * diners.lean,
            "picture": matches["picture"],
            "name": matches["name"],
        }

    def attention(self, graph: RecipeGraph, diners: Diners, recipes: Recipes) -> Tensor:
        """α of every recipe's ingredients, end to end: [all their ingredients, b]."""
        weights = self._weights(self.evidence.ingredients(graph, diners.histories, recipes.vocabulary))
        bags = recipes.ingredients
        return weights[bags.members] / bags.sum(weights)[bags.rows()]

    def _ingredient_part(self, graph: RecipeGraph, diners: Diners, recipes: Recipes) -> Tensor:
        """Σ α × value over each recipe's ingredients (Eq. 8 and 9): [n, b].

        The value is the ingredient's match with the taste, plus a learned multiple of its evidence.

        An ingredient's logit and value depend on the user alone, not on the recipe. So the softmax's
        numerator and denominator are each one sparse product, and no recipe is padded.
        """
        bags = recipes.ingredients
        evidence = self.evidence.ingredients(graph, diners.histories, recipes.vocabulary)  # [g, b]
        weights = self._weights(evidence)
        values = (evidence * self.evidence_weight).addmm_(recipes.embedded, diners.taste.T)
        return bags.sum(values.mul_(weights)) / bags.sum(weights).clamp_(min=1e-30)

    def _weights(self, evidence: Tensor) -> Tensor:
        return (self.config.sharpness * evidence).clamp_(-MAX_LOGIT, MAX_LOGIT).exp_()

    def _node_vectors(self, graph: RecipeGraph, rows: Tensor, has_id: Tensor) -> dict[str, Tensor]:
        level = graph.level[rows]
        return {
            "similar diners": lookup(self.items, graph.item[rows]) * has_id[rows],
            "name": graph.words.take(rows).mean(self.attributes),
            "calories": LEVEL_GAIN * self.embed(level) * (level != graph.blank)[:, None],
        }
