"""SCHGN's embeddings, and the paper's network over them: propagation (Eq. 5 and 6) and images (Eq. 7)."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from engine.models.attentive import COMPONENTS
from engine.models.schgn.attention import Attention, RecipeTerms
from engine.models.schgn.config import SchgnConfig
from engine.models.schgn.graph import Attributes, RecipeGraph
from engine.models.sparse import lookup, table

ROWS_IN_CACHE = 256  # On a CPU, converting the features in pieces is four times quicker.


class ImageProjection(nn.Module):
    """Eq. 7, on features centred and scaled to unit length, so that one learning rate suits any extractor."""

    features: Tensor
    centre: Tensor
    spread: Tensor

    def __init__(self, features: np.ndarray, width: int) -> None:
        super().__init__()
        self.register_buffer(
            "features", torch.from_numpy(np.require(features, requirements="W")), persistent=False
        )
        self.register_buffer("centre", torch.zeros(features.shape[1]))
        self.register_buffer("spread", torch.ones(()))
        self.weight = table(width, features.shape[1])
        self.bias = nn.Parameter(torch.zeros(width))

    def calibrate(self, has_image: Tensor) -> None:
        items = has_image.nonzero()[:, 0]
        if len(items):
            sample = self.features[items[:: len(items) // 4096 + 1]].float()
            self.centre.copy_(sample.mean(0))
            self.spread.fill_(float((sample - self.centre).norm(dim=1).mean()) or 1.0)

    def forward(self, items: Tensor) -> Tensor:
        pieces = [items] if items.is_cuda else items.split(ROWS_IN_CACHE)
        centred = (self.features.index_select(0, some).float().sub_(self.centre) for some in pieces)
        return torch.cat([F.linear(piece, self.weight) for piece in centred]) / self.spread + self.bias


class Embeddings(nn.Module):
    """What both networks learn: a vector for each node of the graph, and the projection of photos."""

    def __init__(self, attributes: Attributes, config: SchgnConfig) -> None:
        super().__init__()
        data, width = attributes.data, config.width
        self.config, self.propagates = config, "graph" not in config.without
        self.users = table(data.n_users if config.user_ids else 1, width)
        self.items = table(data.n_items, width)
        self.attributes = table(attributes.blank + 1, width)
        self.image = ImageProjection(
            data.image_features[:, : None if attributes.has_image.any() else 0], width
        )

    def embed(self, attributes: Tensor) -> Tensor:
        return lookup(self.attributes, attributes)

    def own_vectors(self, users: Tensor) -> Tensor:
        """e_u: [users, d], or the one vector [1, d] that users without ids share."""
        return lookup(self.users, users) if self.config.user_ids else self.users

    def pictures(self, graph: RecipeGraph, rows: Tensor) -> Tensor:
        """p_i, and zero for a recipe without a photo: [rows, d]."""
        return self.image(graph.item[rows]) * graph.present[rows, COMPONENTS.index("image"), None]

    def history_weight(self, counts: Tensor) -> Tensor:
        """What the sum over a history of each length is multiplied by: [users, 1]."""
        return self.config.history_scale / counts.clamp(min=1)[:, None] ** self.config.history_power


class PaperNetwork(Embeddings):
    def __init__(self, attributes: Attributes, config: SchgnConfig) -> None:
        super().__init__(attributes, config)
        self.message = nn.Linear(config.width, config.width, bias=False)  # W of Eq. 5.
        self.attention = Attention(config.width, config.attention_width, config.prediction_width)

    def recipe_nodes(self, graph: RecipeGraph, own: Tensor) -> Tensor:
        """ê_i of every recipe in the graph, from its `own` embedding: [n, d]."""
        return self._update(own, graph.neighbours(self.attributes)) if self.propagates else own

    def user_nodes(self, users: Tensor, history: Tensor, counts: Tensor) -> Tensor:
        """ê_u, from the sum of the *updated* recipes in each history, so that calories reach the user."""
        own = self.own_vectors(users)
        return self._update(own, history * self.history_weight(counts)) if self.propagates else own

    def recipe_terms(self, graph: RecipeGraph, nodes: Tensor, rows: Tensor, slots: int) -> RecipeTerms:
        """For these `rows` of the graph, none of which has more than `slots` ingredients."""
        ingredients = graph.slots(rows, slots)
        attributes = self.embed(torch.cat([ingredients, graph.level[rows, None]], dim=1))
        own = torch.stack([lookup(nodes, rows), self.pictures(graph, rows)], dim=1)
        listed, level = attributes.split([slots, 1], dim=1)
        return self.attention.recipe_terms(
            torch.cat([listed, own, level], dim=1), ingredients != graph.blank, graph.present[rows]
        )

    def _update(self, own: Tensor, neighbours: Tensor) -> Tensor:
        return torch.tanh(own + self.message(neighbours))  # Eq. 5 and 6; W is linear, so it follows the mean.
