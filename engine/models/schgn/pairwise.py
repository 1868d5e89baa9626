"""The paper's objective: BPR on one unseen recipe per train row (Eq. 16)."""

import math
from collections.abc import Iterator

import torch
from scipy.sparse import csr_array
from torch import Tensor

from engine.models.losses import bpr
from engine.models.schgn.graph import SHORT, RecipeGraph
from engine.models.schgn.network import PaperNetwork
from engine.models.sparse import Rows, SparseProduct, lookup
from engine.models.stepping import Batch

# Section 4.2.2, against a batch's summed loss. The photos' decay is a multiple of the embeddings'.
IMAGE_FACTOR, PREDICTION_DECAY, GRAPH_DECAY = 10, 0.5, 0.01
PAPER_EPOCHS, PAPER_STEPS = 30, 40_000  # The same length of training, on the paper's data.
MOST_EPOCHS = 1000
POPULARITY_SCALE = TASTE_SCALE = 12.0  # Of the dot product that Eq. 12 starts as, outside `paper`.
MIN_STEPS = 10  # Per epoch, outside `paper`.
PLATEAU_STEPS = 15_000  # From a random start, valid NDCG stays at popularity's for thousands of steps.


class Pairwise:
    """`paper` starts at random. Under `tuned`, which is how HAFR trains, Eq. 12 starts as a dot product."""

    def __init__(self, network: PaperNetwork, graph: RecipeGraph, train: csr_array) -> None:
        self.network, self.graph, device = network, graph, graph.item.device
        self.rows = Rows(train).to(device)
        self.histories = SparseProduct(train).to(device)
        self.counts = self.rows.starts.diff()
        self.usable = (self.counts[self.rows.row] < train.shape[1]).nonzero()[:, 0]
        # Padding every recipe to the longest keeps a GPU's shapes fixed, so that it can replay its steps.
        self.static = device.type == "cuda" and graph.longest <= SHORT
        self.as_published = network.config.preset == "paper"
        self.epochs, self.min_epochs, self.averaging = PAPER_EPOCHS, 0, 0.0
        if self.as_published:
            steps = max(1, math.ceil(len(self.usable) / network.config.batch_size))
            self.epochs = min(max(PAPER_EPOCHS, round(PAPER_STEPS / steps)), MOST_EPOCHS)
            self.min_epochs = math.ceil(PLATEAU_STEPS / steps)
        else:
            self.averaging = 0.99
            self._start_as_dot_product()

    def batches(self) -> Iterator[Batch]:
        """Users [b] and recipes [2b]: the chosen ones, then the drawn ones."""
        if not len(self.usable):
            return
        steps = 1 if self.as_published else MIN_STEPS
        size = min(self.network.config.batch_size, math.ceil(len(self.usable) / steps))
        order = self.usable[torch.randperm(len(self.usable), device=self.usable.device)]
        # The last batch is filled up from the first, to keep its shape.
        order = torch.cat([order, order[: -len(order) % size]]).view(-1, size)
        users = self.rows.row[order]
        yield from zip(
            users, torch.cat([self.rows.column[order], self.rows.draw_absent(users)], dim=1), strict=True
        )

    def cloze_slots(self, users: Tensor, items: Tensor) -> Tensor:
        chosen = items[: len(users)]
        return self.graph.first_slots[chosen, : SHORT if self.static else self.graph.width(chosen)]

    def ranking_loss(self, users: Tensor, items: Tensor) -> Tensor:
        network = self.network
        nodes = network.recipe_nodes(self.graph, network.items)
        history = lookup(self.histories(nodes), users) if network.propagates else nodes
        vectors = network.user_nodes(users, history, self.counts[users]).repeat(2, 1)
        scores = vectors.new_empty(len(items))
        for rows, slots in self._by_length(items):
            recipes = network.recipe_terms(self.graph, nodes, items[rows], slots)
            scores[rows] = network.attention(vectors[rows, None], recipes).score[:, 0]
        return bpr(*scores.chunk(2)).mean()

    def decay(self, users: Tensor, items: Tensor) -> Tensor:
        network, graph, embedding_decay = self.network, self.graph, self.network.config.embedding_decay
        if self.static:
            ingredients = graph.first_slots[items].flatten()
        else:
            ingredients = graph.ingredients.take(items).members
        attributes = torch.cat([ingredients, graph.level[items]])
        own = lookup(network.items, items)
        penalised = [
            (embedding_decay, network.own_vectors(users)),
            (embedding_decay, network.embed(attributes) * (attributes != graph.blank)[:, None]),
            (embedding_decay * IMAGE_FACTOR, network.image.weight),
            (GRAPH_DECAY, network.message.weight),
        ]
        if self.as_published:
            penalised += [(embedding_decay, own), (PREDICTION_DECAY, network.attention.w3.weight)]
        else:  # Decay would undo the start as a dot product plus popularity.
            penalised.append((embedding_decay, own[:, 1:]))
        total = torch.stack([decay * weights.square().sum() for decay, weights in penalised]).sum()
        return total / len(users)

    def _by_length(self, items: Tensor) -> list[tuple[Tensor | slice, int]]:
        """Positions in `items`, in groups whose lengths are within a factor of two, each with its slots."""
        if self.static:
            return [(slice(None), self.graph.longest)]
        groups, order = self.graph.lengths[items].clamp(min=8).log2().ceil().sort(stable=True)
        sizes = groups.unique_consecutive(return_counts=True)[1].tolist()
        return [(rows, self.graph.width(items[rows])) for rows in order.split(sizes)]

    @torch.no_grad()
    def _start_as_dot_product(self) -> None:
        """Start Eq. 12 as ê_u · ẽ_i plus popularity, which spares it the plateau.

        The first hidden unit holds that sum, with a bias that keeps its ReLU open, and the others start
        silent. A recipe's first dimension holds its log-popularity.
        """
        network, attention = self.network, self.network.attention
        popularity = torch.bincount(self.rows.column, minlength=self.rows.width).log1p()
        network.items[:, 0] = (popularity - popularity.mean()) * 3 / POPULARITY_SCALE
        _, of_recipe, of_product = attention.w3.weight[0].zero_().chunk(3)
        of_recipe[0], of_product[1:] = POPULARITY_SCALE, TASTE_SCALE
        attention.h2.weight.zero_()
        attention.h3.weight.zero_()
        attention.w3.bias[0], attention.h3.weight[0, 0] = 10.0, 1.0
