"""Scoring with the tuned network."""

from collections.abc import Sequence
from copy import copy
from functools import cached_property

import torch
from scipy.sparse import csr_array
from torch import Tensor

from engine.models.attentive import Reading, Variant
from engine.models.base import Scorer
from engine.models.devices import block_rows
from engine.models.schgn.additive import TASTE_SCALE, AdditiveNetwork, Diners, Recipes
from engine.models.schgn.cloze import Cloze
from engine.models.schgn.graph import Attributes, RecipeGraph
from engine.models.schgn.scorer import SchgnScorer
from engine.models.sparse import Bags

SAMPLE = 512  # Recipes over which the spread of a user's parts is measured.
BYTES_PER_CELL = 16  # For each user, by each recipe and each ingredient, with temporaries.


class AdditiveScorer(SchgnScorer):
    network: AdditiveNetwork

    def __init__(
        self, network: AdditiveNetwork, graph: RecipeGraph, attributes: Attributes, cloze: Cloze | None
    ) -> None:
        super().__init__(network, graph, attributes, cloze)
        self.nodes = network.nodes(graph, graph.item, graph.has_id)
        self.recipes = network.recipes(graph, graph.item, graph.has_id)
        self.diners = self._from_histories(attributes.data.train)
        self.average = self.diners.taste[torch.tensor(attributes.data.activity > 0)].mean(0)

    def score_all(self, users: Tensor) -> Tensor:
        scores = self.nodes.new_empty(len(users), len(self.nodes))
        step = self._step(self.recipes)
        for some, theirs in zip(users.split(step), scores.split(step), strict=True):
            theirs.copy_(self.network(self.graph, self._take(some), self.recipes).T)
        return scores

    def score_items(self, users: Tensor, items: Tensor) -> Tensor:
        recipes = self.recipes
        if items.numel() < len(self.nodes):  # Then it pays to set aside the recipes that nobody asks about.
            distinct, items = items.unique(return_inverse=True)
            recipes = self.network.recipes(self.graph, distinct, self.graph.has_id)
        step = self._step(recipes)
        return torch.cat(
            [
                self.network(self.graph, self._take(some), recipes).T.gather(1, theirs)
                for some, theirs in zip(users.split(step), items.split(step), strict=True)
            ]
        )

    def with_histories(self, histories: csr_array) -> Scorer:
        if self.network.config.user_ids:
            return super().with_histories(histories)
        other = copy(self)
        other.diners = self._from_histories(histories)
        return other

    def parts(self, user: int) -> dict[str, Tensor]:
        return self._parts(self._take(torch.tensor([user], device=self.device)), self.recipes)

    def influences(self, user: int, item: int) -> Tensor:
        history = self.diners.histories.take(torch.tensor([user], device=self.device))
        weight = TASTE_SCALE * self.network.history_weight(history.lengths)[0]
        adds = weight * (self.nodes[history.members] @ self.recipes.vectors["similar diners"][item])
        return self.nodes.new_zeros(len(self.nodes)).index_copy_(0, history.members, adds)

    def read(self, row: int, variants: Sequence[Variant]) -> list[Reading]:
        graph = self.attributes.variants(variants).to(self.device)
        recipes = self.network.recipes(graph, torch.arange(len(variants), device=self.device), graph.has_id)
        user = torch.tensor([row], device=self.device)
        diner = self._take(user)
        alpha = self.network.attention(self.graph, diner, recipes)[:, 0]
        beta = _shares(self._spreads(user), graph.present)
        return self._readings(graph, self._parts(diner, recipes), beta, alpha)

    def _component_weights(self, users: Tensor, items: Tensor) -> Tensor:
        spreads = torch.cat([self._spreads(some) for some in users.split(self._step(self._sample))])
        return _shares(spreads[:, None], self.graph.present[items])

    def _spreads(self, users: Tensor) -> Tensor:
        """How far each component moves each user's scores, as a standard deviation: [users, COMPONENTS].

        A score is a weighted sum of standardised matches, one per component, and these are the weights.
        """
        parts = self.network.parts(self.graph, self._take(users), self._sample, self.average)
        own = parts["similar diners"] + parts["name"]
        components = [parts["ingredients"], own, parts["picture"], parts["calories"]]
        return torch.stack([component.std(0, correction=0) for component in components], dim=1)

    @cached_property
    def _sample(self) -> Recipes:
        chosen = self.graph.has_id[:, 0].nonzero()[:, 0]
        return self.network.recipes(self.graph, chosen[:: len(chosen) // SAMPLE + 1], self.graph.has_id)

    def _parts(self, diner: Diners, recipes: Recipes) -> dict[str, Tensor]:
        parts = self.network.parts(self.graph, diner, recipes, self.average)
        return self._those_read({name: part[:, 0] for name, part in parts.items()})

    def _from_histories(self, histories: csr_array) -> Diners:
        bags = Bags.of(histories if self.network.propagates else csr_array(histories.shape)).to(self.device)
        users = torch.arange(histories.shape[0], device=self.device)
        return self.network.diners(self.graph, users, bags, bags.sum(self.nodes))

    def _take(self, users: Tensor) -> Diners:
        return Diners(self.diners.histories.take(users), self.diners.taste[users], self.diners.lean[users])

    def _step(self, recipes: Recipes) -> int:
        return block_rows(BYTES_PER_CELL * (len(recipes.summed) + len(recipes.vocabulary)), self.device)


def _shares(spreads: Tensor, present: Tensor) -> Tensor:
    weights = (spreads + 1e-9) * present
    return weights / weights.sum(-1, keepdim=True)
