"""The tuned objective: hold back part of each history, and tell those recipes from many unseen ones."""

import math
from collections.abc import Iterator

import torch
from scipy.sparse import csr_array
from torch import Tensor
from torch.nn import functional as F

from engine.models.losses import bpr, per_row
from engine.models.schgn.attention import ABSENT
from engine.models.schgn.graph import RecipeGraph
from engine.models.schgn.network import Network
from engine.models.sparse import Rows, lookup
from engine.models.stepping import Batch

MIN_STEPS = 10  # Per epoch.
MAX_USERS = {"cpu": 1024, "cuda": 4096}  # Per step: bounded by memory on one, by launches on the other.
CLOZE_RECIPES = 128
AGREEMENT_ROWS, AGREEMENT_SHARPNESS = 1024, 0.7
# Recipes are scored in groups of like length, so that little is padding. On a GPU each group costs launches.
SLOT_BOUNDS = {"cpu": (7, 10, 14, 20), "cuda": (11,)}


class Listwise:
    static = False
    averaging = 0.98

    def __init__(self, network: Network, graph: RecipeGraph, train: csr_array) -> None:
        self.network, self.graph, self.config = network, graph, network.config
        self.device = graph.item.device
        self.rows = Rows(train).to(self.device)
        self.users = self.rows.owner.unique()
        counts = torch.bincount(self.rows.column, minlength=train.shape[1]).float()
        self.inclusion = _inclusion(counts**0.75, self.config.negatives)
        self._start_as_dot_product(counts)
        # Each layer is drawn back to its start: one free to grow would undo the L2 on the embeddings.
        self.anchors = [
            (layer, layer.detach().clone(), self.config.weight_l2 if scales else self.config.attention_l2)
            for name, layer in network.named_parameters()
            if (scales := name.startswith(("message", "attention.w3", "attention.h3"))) or "attention" in name
        ]
        self.losses = [self.ranking_loss, self.decay]

    def batches(self) -> Iterator[Batch]:
        steps = max(MIN_STEPS, math.ceil(len(self.users) / MAX_USERS[self.device.type]))
        order = self.users[torch.randperm(len(self.users), device=self.device)]
        return ((users,) for users in order.tensor_split(min(steps, len(order))))

    def cloze_slots(self, users: Tensor) -> Tensor:
        items = torch.randint(len(self.inclusion), (CLOZE_RECIPES,), device=self.device)
        return self.graph.slots[items, : self.graph.slots_for(items)]

    def ranking_loss(self, users: Tensor) -> Tensor:
        network, config = self.network, self.config
        owner, entries = self.rows.of(users)
        items = self.rows.column[entries]
        # Losing its id now and then makes a recipe's attributes carry it, as they must for a new recipe.
        # The first dimension, popularity, is spared: the noise would drown the tastes.
        dropped = torch.rand(len(self.inclusion), 1, device=self.device) < config.id_dropout
        own = network.items * self.graph.has_id
        nodes = network.recipe_nodes(self.graph, torch.cat([own[:, :1], own[:, 1:] * ~dropped], dim=1))

        held = torch.rand(len(items), device=self.device) < config.held_back
        history = nodes.new_zeros(len(users), config.width).index_add(
            0, owner[~held], lookup(nodes, items[~held])
        )
        vectors = network.user_nodes(users, history, torch.bincount(owner[~held], minlength=len(users)))
        positive = self._score(nodes, items[held], lookup(vectors, owner[held])[:, None])[:, 0]

        # Dividing each drawn item's weight by its chance of being drawn estimates the whole catalogue's sum.
        drawn = torch.rand_like(self.inclusion) < self.inclusion
        negatives, among = drawn.nonzero()[:, 0], drawn[items]
        offset = -self.inclusion[negatives, None].log().repeat(1, len(users))
        offset[(drawn.cumsum(0) - 1)[items[among]], owner[among]] = ABSENT
        rest = (self._score(nodes, negatives, vectors[None]) + offset).logsumexp(0)
        loss = bpr(positive, rest.index_select(0, owner[held])).sum() / max(1, len(positive))
        if config.agreement and len(positive):
            some = held.nonzero()[:: len(positive) // AGREEMENT_ROWS + 1, 0]
            loss = loss + config.agreement * self._disagreement(
                nodes, items[some], vectors[owner[some]].detach()
            )
        return loss

    def decay(self, users: Tensor) -> Tensor:
        network, config = self.network, self.config
        ids = network.items.square().sum() + (network.users.square().sum() if config.user_ids else 0)
        attributes = network.attributes.square().sum() + network.image.weight.square().sum()
        moved = sum(l2 * F.mse_loss(layer, start, reduction="sum") for layer, start, l2 in self.anchors)
        return per_row(config.l2 * ids + config.attribute_l2 * attributes + moved, len(self.rows.owner))

    def _disagreement(self, nodes: Tensor, items: Tensor, users: Tensor) -> Tensor:
        """The cross-entropy of α against how much each ingredient adds to this user's score.

        The ranking loss alone barely moves α, and then the weights say nothing about the user. Only the
        attention's layers learn from this term.
        """
        attention, slots = self.network.attention, self.graph.slots_for(items)
        filled = self.graph.slots[items, :slots] != self.network.blank
        with torch.no_grad():
            parts = self.network.recipe_terms(self.graph, nodes, items, slots).parts
            _, of_recipe, of_product = attention.w3.weight[0].chunk(3)
            adds = (parts[:, :slots] * (of_recipe + of_product * users)[:, None]).sum(2) * filled
            spread = (adds.square().sum() / filled.sum().clamp(min=1)).sqrt() + 1e-8
            target = (AGREEMENT_SHARPNESS * adds / spread + ABSENT * ~filled).softmax(1) * filled
        recipes = attention.recipe_terms(parts, filled, self.graph.present[items])
        alpha = attention(users[:, None], recipes).ingredients[..., 0]
        return -(target * (alpha + 1e-8).log()).sum() / len(items)

    def _score(self, nodes: Tensor, items: Tensor, users: Tensor) -> Tensor:
        """[n], and users as `Attention` takes them -> [n, b]."""
        bounds = items.new_tensor(SLOT_BOUNDS[self.device.type])
        group, order = torch.bucketize(self.graph.lengths[items], bounds).sort(stable=True)
        scores = []
        for rows in order.split(torch.bincount(group, minlength=1).tolist()):
            recipes = self.network.recipe_terms(
                self.graph, nodes, items[rows], self.graph.slots_for(items[rows])
            )
            scores.append(
                self.network.attention(
                    users if len(users) == 1 else users.index_select(0, rows), recipes
                ).score
            )
        return torch.cat(scores).index_select(0, order.argsort())

    @torch.no_grad()
    def _start_as_dot_product(self, counts: Tensor) -> None:
        """Start Eq. 12 as ê_u · ẽ_i plus popularity, which a random MLP learns slowly and overfits.

        The first hidden unit holds that sum, with a bias that keeps its ReLU open. The first dimension of
        a recipe holds its popularity.
        """
        network, config, popularity_scale = self.network, self.config, 12.0
        network.message.weight.copy_(torch.eye(config.width) * config.message_gain)
        _, of_recipe, of_product = network.attention.w3.weight[0].zero_().chunk(3)
        of_recipe[0], of_product[1:] = popularity_scale, config.taste_scale
        network.attention.w3.bias[0], network.attention.h3.weight[0, 0] = 10.0, 1.0
        popularity = counts.log1p()
        network.items[:, 0] = (popularity - popularity.mean()) * 2.4 / popularity_scale
        for layer in (network.attention.w1g, network.attention.w2q, network.attention.w1v):
            layer.weight.mul_(config.key_gain)


def _inclusion(weights: Tensor, expected: int) -> Tensor:
    """Chances in proportion to `weights`, capped at 1, that add up to about `expected`."""
    chances = weights / weights.sum()
    for _ in range(30):
        chances = (chances * expected / chances.sum()).clamp(max=1)
    return chances
