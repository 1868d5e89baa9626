"""SCHGN's embeddings, their propagation up the graph (Eq. 5 and 6) and the image projection (Eq. 7)."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from engine.models.schgn.attention import Attention, RecipeTerms
from engine.models.schgn.config import SchgnConfig
from engine.models.schgn.graph import COMPONENTS, Attributes, RecipeGraph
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


class Network(nn.Module):
    def __init__(self, attributes: Attributes, config: SchgnConfig) -> None:
        super().__init__()
        data, width = attributes.data, config.width
        self.config, self.blank, self.kinds = config, attributes.blank, attributes.kinds
        self.propagates = "graph" not in config.without
        self.users = table(data.n_users if config.user_ids else 1, width)
        self.items = table(data.n_items, width)
        self.attributes = table(attributes.blank + 1, width)
        self.message = nn.Linear(width, width, bias=False)  # W of Eq. 5.
        self.image = ImageProjection(
            data.image_features[:, : None if attributes.has_image.any() else 0], width
        )
        self.attention = Attention(width, config.attention_width, config.prediction_width)

    def recipe_nodes(self, graph: RecipeGraph, own: Tensor, kept: Tensor | None = None) -> Tensor:
        """ê_i of every recipe in the graph, from its `own` embedding and the attributes `kept`: [n, d]."""
        if not self.propagates:
            return own
        attributes = self.attributes if kept is None else self.attributes * kept
        return self._update(own, graph.neighbours(attributes))

    def user_nodes(self, users: Tensor, history: Tensor, counts: Tensor) -> Tensor:
        """ê_u, from the sum of the *updated* recipes in each history, so that calories reach the user."""
        own = lookup(self.users, users) if self.config.user_ids else self.users
        if not self.propagates:
            return own
        weight = self.config.history_scale / counts.clamp(min=1)[:, None] ** self.config.history_power
        return self._update(own, history * weight.to(history.dtype))

    def recipe_terms(self, graph: RecipeGraph, nodes: Tensor, rows: Tensor, slots: int) -> RecipeTerms:
        """For these `rows` of the graph, none of which has more than `slots` ingredients."""
        ingredients, present = graph.slots[rows, :slots], graph.present[rows]
        attributes = self.embed(torch.cat([ingredients, graph.level[rows, None]], dim=1))
        image = self.image(graph.item[rows]) * present[:, COMPONENTS.index("image"), None]
        own = torch.stack([lookup(nodes, rows), image], dim=1)
        listed, level = attributes.split([slots, 1], dim=1)
        return self.attention.recipe_terms(
            torch.cat([listed, own, level], dim=1), ingredients != self.blank, present
        )

    def embed(self, attributes: Tensor) -> Tensor:
        return lookup(self.attributes, attributes)

    def _update(self, own: Tensor, neighbours: Tensor) -> Tensor:
        return torch.tanh(own + self.message(neighbours))  # Eq. 5 and 6; W is linear, so it follows the mean.
