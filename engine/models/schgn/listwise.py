"""The tuned objective: hold back part of each history, and tell those recipes from many unseen ones."""

from collections.abc import Callable, Iterator

import torch
from scipy.sparse import csr_array
from torch import Tensor
from torch.nn import functional as F

from engine.models.batches import user_batches
from engine.models.losses import bpr, per_row
from engine.models.schgn.agreement import disagreement
from engine.models.schgn.attention import ABSENT, RecipeTerms
from engine.models.schgn.graph import RecipeGraph
from engine.models.schgn.network import Network
from engine.models.schgn.prior import Prior
from engine.models.sparse import Rows, lookup
from engine.models.stepping import Batch

MIN_STEPS = 10  # Per epoch.
MAX_USERS = {"cpu": 1024, "cuda": 4096}  # Per step: bounded by memory on one, by launches on the other.
CLOZE_RECIPES, AGREEMENT_ROWS = 128, 1024
PAIRS = 32  # Negatives that each held-back row meets one by one.
# Recipes are scored in groups of like length, so that little is padding. On a GPU each group costs launches.
SLOT_BOUNDS = {"cpu": (7, 10, 14, 20), "cuda": (11,)}

# (nodes, users [b, d], the held-back rows' users and items, negatives) -> scores [rows] and [negatives, b].
Scoring = Callable[[Tensor, Tensor, Tensor, Tensor, Tensor], tuple[Tensor, Tensor]]


class Listwise:
    static = False
    averaging = 0.99

    def __init__(self, network: Network, graph: RecipeGraph, train: csr_array) -> None:
        self.network, self.graph, self.config = network, graph, network.config
        self.device = graph.item.device
        self.rows = Rows(train).to(self.device)
        counts = torch.bincount(self.rows.column, minlength=train.shape[1]).float()
        self.inclusion = _inclusion(counts**0.75, self.config.negatives)
        # The softmax is handed what smoothing takes out of popularity, so that the scores need not learn it.
        self.unsmoothing = -(self.config.smoothing * counts.mean() / (counts + 0.5)).log1p()
        components = int(graph.present.sum(1).median())
        self.prior = Prior(network, counts, counts.log1p() - self.unsmoothing, components)

    def batches(self) -> Iterator[Batch]:
        return user_batches(self.rows, MAX_USERS[self.device.type], MIN_STEPS)

    def cloze_slots(self, users: Tensor) -> Tensor:
        items = torch.randint(len(self.inclusion), (CLOZE_RECIPES,), device=self.device)
        return self.graph.slots[items, : self.graph.slots_for(items)]

    def decay(self, users: Tensor) -> Tensor:
        return per_row(self.prior.penalty(), len(self.rows.row))

    def ranking_loss(self, users: Tensor) -> Tensor:
        return self._loss(users, self._with_attention)

    def warm_up_loss(self, users: Tensor) -> Tensor:
        return self._loss(users, self._with_even_weights)

    def _loss(self, users: Tensor, scoring: Scoring) -> Tensor:
        config, nodes = self.config, self._noisy_nodes()
        owner, entries = self.rows.of(users)
        items = self.rows.column[entries]
        held = torch.rand(len(items), device=self.device) < config.held_back
        history = nodes.new_zeros(len(users), config.width).index_add(
            0, owner[~held], lookup(nodes, items[~held])
        )
        vectors = self.network.user_nodes(users, history, torch.bincount(owner[~held], minlength=len(users)))

        drawn = torch.rand_like(self.inclusion) < self.inclusion
        negatives, among = drawn.nonzero()[:, 0], drawn[items]
        seen = nodes.new_zeros(len(negatives), len(users))
        seen[(drawn.cumsum(0) - 1)[items[among]], owner[among]] = ABSENT
        owner, items = owner[held], items[held]
        if not len(items) or not len(negatives):
            return nodes.new_zeros(())
        positive, negative = scoring(nodes, vectors, owner, items, negatives)
        negative = negative + seen

        # Dividing each drawn item's weight by its chance of being drawn estimates the whole catalogue's sum.
        rest = (negative + (self.unsmoothing - self.inclusion.log())[negatives, None]).logsumexp(0)
        softmax = bpr(positive + self.unsmoothing[items], rest.index_select(0, owner))
        rivals = torch.randint(len(negatives), (len(items), PAIRS), device=self.device)
        rival = negative.flatten().gather(0, (rivals * len(users) + owner[:, None]).flatten())
        pairs = bpr(positive[:, None], rival.view_as(rivals)).mean(1)
        share = 1 / self.rows.counts(users)[owner]
        loss = _mean(softmax, share**config.user_balance) + config.pair_weight * _mean(pairs, share)
        if config.agreement:
            some = slice(None, None, len(items) // AGREEMENT_ROWS + 1)
            loss = loss + config.agreement * disagreement(
                self.network, self.graph, nodes, items[some], vectors[owner[some]]
            )
        return loss

    def _noisy_nodes(self) -> Tensor:
        """Losing its id now and then makes a recipe's attributes carry it, as they must for a new recipe."""
        network, config = self.network, self.config
        own = network.items * self.graph.has_id
        dropped = torch.rand_like(own[:, :1]) < config.id_dropout
        kept = F.dropout(torch.ones_like(network.attributes[:, :1]), config.attribute_dropout)
        # The first dimension, popularity, is spared: the noise would drown the tastes.
        tastes = torch.arange(config.width, device=self.device) > 0
        return network.recipe_nodes(self.graph, own * ~(dropped & tastes), torch.where(tastes, kept, 1.0))

    def _with_attention(
        self, nodes: Tensor, users: Tensor, owner: Tensor, items: Tensor, negatives: Tensor
    ) -> tuple[Tensor, Tensor]:
        attention = self.network.attention
        positive = self._by_length(
            nodes, items, lambda rows, recipes: attention(lookup(users, owner[rows, None]), recipes).score
        )
        negative = self._by_length(nodes, negatives, lambda _, recipes: attention(users[None], recipes).score)
        return positive[:, 0], negative

    def _with_even_weights(
        self, nodes: Tensor, users: Tensor, owner: Tensor, items: Tensor, negatives: Tensor
    ) -> tuple[Tensor, Tensor]:
        """A recipe is then the same for every user, which leaves one matrix product to do."""
        distinct, place = torch.cat([items, negatives]).unique(return_inverse=True)
        recipes = self._by_length(nodes, distinct, lambda _, recipes: recipes.evenly_weighted())
        chosen, unseen = lookup(recipes, place).split([len(items), len(negatives)])
        taste = self.network.attention.taste(users)
        return (chosen * lookup(taste, owner)).sum(1), unseen @ taste.T

    def _by_length(
        self, nodes: Tensor, items: Tensor, use: Callable[[Tensor, RecipeTerms], Tensor]
    ) -> Tensor:
        """`use` of each group's positions in `items` and its terms, put back in the order of `items`."""
        bounds = items.new_tensor(SLOT_BOUNDS[self.device.type])
        group, order = torch.bucketize(self.graph.lengths[items], bounds).sort(stable=True)
        results = [
            use(
                rows,
                self.network.recipe_terms(self.graph, nodes, items[rows], self.graph.slots_for(items[rows])),
            )
            for rows in order.split(torch.bincount(group).tolist())
        ]
        return torch.cat(results).index_select(0, order.argsort())


def _mean(losses: Tensor, weights: Tensor) -> Tensor:
    return losses @ weights / weights.sum()


def _inclusion(weights: Tensor, expected: int) -> Tensor:
    """Chances in proportion to `weights`, capped at 1, that add up to about `expected`."""
    chances = weights / weights.sum()
    for _ in range(30):
        chances = (chances * expected / chances.sum()).clamp(max=1)
    return chances
