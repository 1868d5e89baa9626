"""The paper's objective: BPR on one unseen recipe per train row (Eq. 16). Every step has the same shapes."""

from collections.abc import Iterator

import torch
from scipy.sparse import csr_array
from torch import Tensor

from engine.models.losses import bpr
from engine.models.schgn.graph import RecipeGraph
from engine.models.schgn.network import Network
from engine.models.sparse import Rows, SparseProduct, lookup
from engine.models.stepping import Batch

# Section 4.2.2, against the loss summed over a batch.
EMBEDDING_DECAY, IMAGE_DECAY, PREDICTION_DECAY, GRAPH_DECAY = 0.01, 0.1, 0.5, 0.01


class Pairwise:
    static = True
    averaging = 0.0

    def __init__(self, network: Network, graph: RecipeGraph, train: csr_array) -> None:
        self.network, self.graph = network, graph
        self.rows = Rows(train).to(graph.item.device)
        self.histories = SparseProduct(train).to(graph.item.device)
        self.counts = self.rows.starts.diff()
        self.usable = (self.counts[self.rows.row] < train.shape[1]).nonzero()[:, 0]

    def batches(self) -> Iterator[Batch]:
        """Users [b] and recipes [2b]: the chosen ones, then the drawn ones."""
        if not len(self.usable):
            return
        size = min(self.network.config.batch_size, len(self.usable))
        order = self.usable[torch.randperm(len(self.usable), device=self.usable.device)]
        # The last batch is filled up from the first, to keep its shape.
        order = torch.cat([order, order[: -len(order) % size]]).view(-1, size)
        users = self.rows.row[order]
        yield from zip(
            users, torch.cat([self.rows.column[order], self.rows.draw_absent(users)], dim=1), strict=True
        )

    def slots(self, items: Tensor) -> int:
        """Padding to the longest recipe keeps shapes fixed on a GPU, and would only waste a CPU's time."""
        return self.graph.slots.shape[1] if items.is_cuda else self.graph.slots_for(items)

    def cloze_slots(self, users: Tensor, items: Tensor) -> Tensor:
        chosen = items[: len(users)]
        return self.graph.slots[chosen, : self.slots(chosen)]

    def ranking_loss(self, users: Tensor, items: Tensor) -> Tensor:
        network = self.network
        nodes = network.recipe_nodes(self.graph, network.items)
        vectors = network.user_nodes(users, lookup(self.histories(nodes), users), self.counts[users])
        recipes = network.recipe_terms(self.graph, nodes, items, self.slots(items))
        return bpr(*network.attention(vectors.repeat(2, 1)[:, None], recipes).score.chunk(2)).mean()

    def decay(self, users: Tensor, items: Tensor) -> Tensor:
        network, graph = self.network, self.graph
        attributes = torch.cat([graph.slots[items], graph.level[items, None]], dim=1)
        of_users = lookup(network.users, users) if network.config.user_ids else network.users
        penalised = [
            (EMBEDDING_DECAY, of_users),
            (EMBEDDING_DECAY, lookup(network.items, items)),
            (EMBEDDING_DECAY, network.embed(attributes) * (attributes != network.blank)[..., None]),
            (IMAGE_DECAY, network.image.weight),
            (PREDICTION_DECAY, network.attention.w3.weight),
            (GRAPH_DECAY, network.message.weight),
        ]
        return torch.stack([decay * weights.square().sum() for decay, weights in penalised]).sum() / len(
            users
        )
