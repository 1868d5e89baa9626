"""Scoring with the paper's network: the graph is propagated once, and no recipe's ingredients are padded."""

from collections.abc import Callable, Sequence
from copy import copy
from functools import cached_property
from typing import NamedTuple

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Tensor

from engine.models.attentive import Reading, Variant
from engine.models.base import Scorer
from engine.models.devices import block_rows
from engine.models.schgn.attention import Attended, RecipeTerms
from engine.models.schgn.cloze import Cloze
from engine.models.schgn.graph import Attributes, RecipeGraph
from engine.models.schgn.network import PaperNetwork
from engine.models.schgn.scorer import SchgnScorer
from engine.models.sparse import sparse_tensor

BYTES_PER_VALUE = {"cpu": 32, "cuda": 12}  # Of the largest intermediate. More keeps a CPU within its cache.
MAX_TILE = 64


class Block(NamedTuple):
    """The recipes with one number of ingredients."""

    items: Tensor
    terms: RecipeTerms


class PaperScorer(SchgnScorer):
    network: PaperNetwork

    def __init__(
        self, network: PaperNetwork, graph: RecipeGraph, attributes: Attributes, cloze: Cloze | None
    ) -> None:
        super().__init__(network, graph, attributes, cloze)
        self.nodes = network.recipe_nodes(graph, network.items * graph.has_id)
        self.users = self._user_nodes(attributes.data.train)
        self._values_per_call = block_rows(BYTES_PER_VALUE[self.device.type], self.device)

    def score_all(self, users: Tensor) -> Tensor:
        vectors = self.users[users]
        scores = vectors.new_empty(len(self.nodes), len(vectors))
        for block in self._blocks:
            group = self._step(block, 1)  # Fewer than all the users only against a very long recipe.
            for some, theirs in zip(vectors.split(group), scores.split(group, dim=1), strict=True):
                step = self._step(block, len(some))
                for start in range(0, len(block.items), step):
                    rows = slice(start, start + step)
                    theirs[block.items[rows]] = self.network.attention(
                        some[None], block.terms.take(rows)
                    ).score
        return scores.T.contiguous()

    def score_items(self, users: Tensor, items: Tensor) -> Tensor:
        return self._pairs(users, items, lambda attended: attended.score[..., None])[..., 0]

    def with_histories(self, histories: csr_array) -> Scorer:
        if self.network.config.user_ids:
            return super().with_histories(histories)
        other = copy(self)
        other.users, other._blocks = self._user_nodes(histories), self._blocks
        return other

    def parts(self, user: int) -> dict[str, Tensor]:
        blocks = [self._attend(user, block.terms)[0] for block in self._blocks]
        order = torch.cat([block.items for block in self._blocks]).argsort()
        return {name: torch.cat([parts[name] for parts in blocks])[order] for name in blocks[0]}

    def read(self, row: int, variants: Sequence[Variant]) -> list[Reading]:
        network, graph = self.network, self.attributes.variants(variants).to(self.device)
        nodes = network.recipe_nodes(graph, network.items[graph.item] * graph.has_id)
        rows = torch.arange(len(variants), device=self.device)
        parts, attended = self._attend(row, network.recipe_terms(graph, nodes, rows, graph.longest))
        alpha = attended.ingredients[..., 0][graph.slots(rows, graph.longest) != graph.blank]
        return self._readings(graph, parts, attended.components[..., 0], alpha)

    def _component_weights(self, users: Tensor, items: Tensor) -> Tensor:
        return self._pairs(users, items, lambda attended: attended.components.mT)

    def _attend(self, user: int, recipes: RecipeTerms) -> tuple[dict[str, Tensor], Attended]:
        attention, vector = self.network.attention, self.users[user]
        attended = attention(vector[None, None], recipes)
        return self._those_read(attention.parts(vector, recipes, attended)), attended

    def _user_nodes(self, histories: csr_array) -> Tensor:
        sums = sparse_tensor(histories).to(self.device) @ self.nodes
        counts = torch.tensor(np.diff(histories.indptr), device=self.device)
        return self.network.user_nodes(torch.arange(len(counts), device=self.device), sums, counts)

    @cached_property
    def _blocks(self) -> list[Block]:
        lengths, order = self.graph.lengths.clamp(min=1).sort(stable=True)
        distinct, counts = lengths.unique_consecutive(return_counts=True)
        return [
            Block(items, self.network.recipe_terms(self.graph, self.nodes, items, length))
            for length, items in zip(distinct.tolist(), order.split(counts.tolist()), strict=True)
        ]

    def _step(self, block: Block, users: int) -> int:
        """How many of a block's recipes to score in one call, against this many users each."""
        per_pair = max(block.terms.ingredient_keys[0].numel(), 2 * self.network.config.width)
        return max(1, self._values_per_call // (per_pair * max(1, users)))

    def _pairs(self, users: Tensor, items: Tensor, pick: Callable[[Attended], Tensor]) -> Tensor:
        """Pairs are tiled as one recipe by several users, so that its terms are read once a tile."""
        tile = min(MAX_TILE, 2 ** max(0, (items.numel() // len(self.nodes)).bit_length() - 3))
        place = torch.cat([block.items for block in self._blocks]).argsort().int()
        places, order = place[items.flatten()].sort()
        counts = torch.searchsorted(places, torch.arange(len(place) + 1, device=self.device)).diff()
        tiles = (counts + tile - 1) // tile
        padding = tiles * tile - counts
        seat = torch.arange(len(order), device=self.device) + (padding.cumsum(0) - padding)[places]
        seated = users.new_zeros(int(tiles.sum()) * tile).index_copy_(0, seat, users[order // items.shape[1]])
        recipes = [
            torch.repeat_interleave(part)
            for part in tiles.split([len(block.items) for block in self._blocks])
        ]
        results = []
        for block, rows, seats in zip(
            self._blocks, recipes, seated.view(-1, tile).split(list(map(len, recipes))), strict=True
        ):
            step = self._step(block, max(tile, 8))  # A narrow tile's own terms outweigh its pairs.
            for some, theirs in zip(rows.split(step), seats.split(step), strict=True):
                results.append(pick(self.network.attention(self.users[theirs], block.terms.take(some))))
        found = torch.cat(results).flatten(0, 1)[seat]
        return torch.empty_like(found).index_copy_(0, order, found).unflatten(0, items.shape)
