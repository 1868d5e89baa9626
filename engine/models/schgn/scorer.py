"""Scoring with SCHGN: the graph is propagated once, and no recipe's ingredients are padded."""

from collections.abc import Callable, Sequence
from copy import copy
from functools import cached_property
from typing import NamedTuple

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Tensor

from engine.errors import PalateError
from engine.models.base import Scorer
from engine.models.schgn.attention import Attended, RecipeTerms
from engine.models.schgn.cloze import Cloze
from engine.models.schgn.graph import Attributes, RecipeGraph, Variant
from engine.models.schgn.network import Network
from engine.models.sparse import sparse_tensor

VALUES_PER_CALL = {"cpu": 2**21, "cuda": 2**29}  # Of the largest intermediate: within a CPU's cache.
MAX_TILE = 64


class Block(NamedTuple):
    """The recipes with one number of ingredients."""

    items: Tensor
    terms: RecipeTerms


class SchgnScorer(Scorer):
    def __init__(
        self, network: Network, graph: RecipeGraph, attributes: Attributes, cloze: Cloze | None
    ) -> None:
        self.network, self.graph, self.attributes, self.cloze = network, graph, attributes, cloze
        self.device, data = graph.item.device, attributes.data
        self.nodes = network.recipe_nodes(graph, network.items * graph.has_id)
        self.users = self._user_nodes(data.train)

    def score_all(self, users: Tensor) -> Tensor:
        return self._against_catalogue(self.users[users])

    def with_histories(self, histories: csr_array) -> Scorer:
        if self.network.config.user_ids:
            return super().with_histories(histories)
        other = copy(self)
        other.users, other._blocks = self._user_nodes(histories), self._blocks
        return other

    def score_items(self, users: Tensor, items: Tensor) -> Tensor:
        return self._pairs(users, items, lambda attended: attended.score[..., None])[..., 0]

    def component_attention(self, users: Tensor, items: Tensor) -> Tensor:
        """[users], [users, n] -> β as [users, n, COMPONENTS]."""
        return self._pairs(users, items, lambda attended: attended.components.mT)

    def trace(
        self, user: int | None, history: np.ndarray, variants: Sequence[Variant]
    ) -> tuple[Attended, Tensor]:
        """Each variant's score and attention (b = 1), as if it alone replaced its recipe in the graph, and
        which components it has. Only a model without user ids can take a new user, None."""
        network, graph = self.network, self.attributes.variants(variants).to(self.device)
        chosen = torch.tensor(history, device=self.device)
        nodes = network.recipe_nodes(graph, network.items[graph.item] * graph.has_id)
        change = (nodes - self.nodes[graph.item]) * torch.isin(graph.item, chosen)[:, None]
        users, counts = (torch.full_like(graph.item, value) for value in (user or 0, len(history)))
        vectors = network.user_nodes(users, self.nodes[chosen].sum(0) + change, counts)
        rows = torch.arange(len(variants), device=self.device)
        recipes = network.recipe_terms(graph, nodes, rows, graph.slots.shape[1])
        return network.attention(vectors[:, None], recipes), graph.present

    def predict_masked(self, ingredients: Sequence[int]) -> Tensor:
        """How well each ingredient would fill one more, masked, slot beside these (Eq. 15)."""
        if self.cloze is None:
            raise PalateError(
                "This checkpoint was trained without self-supervision, so it cannot suggest ingredients."
            )
        slots = torch.tensor([[*ingredients, self.attributes.blank]], device=self.device)
        masked = slots == self.attributes.blank
        predicted = self.cloze(self.network.embed(slots), masked, torch.ones_like(masked))
        return self.network.attributes[: self.attributes.n_ingredients] @ predicted[0, -1]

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
        return max(1, VALUES_PER_CALL[self.device.type] // (per_pair * users))

    def _against_catalogue(self, vectors: Tensor) -> Tensor:
        scores = vectors.new_empty(len(self.nodes), len(vectors))
        for block in self._blocks:
            step = self._step(block, len(vectors))
            for start in range(0, len(block.items), step):
                some = slice(start, start + step)
                scores[block.items[some]] = self.network.attention(
                    vectors[None], block.terms.take(some)
                ).score
        return scores.T.contiguous()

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
