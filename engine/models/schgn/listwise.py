"""The tuned objective: hold back part of each history, and pick those recipes out of the catalogue."""

import math
from collections.abc import Iterator

import torch
from torch import Tensor

from engine.models.batches import shuffled
from engine.models.losses import bpr, per_row
from engine.models.schgn.additive import AdditiveNetwork
from engine.models.schgn.attention import ABSENT
from engine.models.schgn.graph import Attributes, RecipeGraph
from engine.models.sparse import Bags
from engine.models.stepping import Batch

MIN_STEPS, MAX_USERS = 10, 512  # Per epoch, and per step.
EPOCHS, FEWEST_EPOCHS, MOST_STEPS = 40, 10, 2000  # Large data take fewer epochs, since each has more steps.
FEWEST_STEPS = 150  # Before stopping early: the first steps rank much as popularity does.
CLOZE_RECIPES = 64  # Per step.


class Listwise:
    static = False
    averaging = 0.98

    def __init__(
        self, network: AdditiveNetwork, graph: RecipeGraph, attributes: Attributes, cloze_items: Tensor
    ) -> None:
        """cloze_items: the recipes whose ingredients self-supervision may learn from."""
        self.network, self.graph, self.cloze_items = network, graph, cloze_items
        self.config = config = network.config
        self.device = graph.item.device
        self.histories = Bags.of(attributes.data.train).to(self.device)
        self.users = self.histories.lengths.nonzero()[:, 0]
        steps = max(MIN_STEPS, math.ceil(len(self.users) / MAX_USERS))
        self.epochs = max(FEWEST_EPOCHS, min(EPOCHS, MOST_STEPS // steps))
        self.min_epochs = math.ceil(FEWEST_STEPS / steps)
        counts = torch.bincount(self.histories.members, minlength=len(graph.item)).float()
        self.inclusion = _inclusion(counts**0.75, config.negatives)
        # Under one L2 for all, popular recipes overfit while the rest learn nothing.
        self.id_l2 = config.l2 * ((counts + 1) / (counts + 1).mean()).sqrt()
        by_kind = counts.new_tensor([config.attribute_l2, config.level_l2, config.word_l2, 0])
        self.attribute_l2 = by_kind.repeat_interleave(torch.tensor(attributes.kinds, device=self.device))

    def batches(self) -> Iterator[Batch]:
        return shuffled(self.users, at_most=MAX_USERS, steps=MIN_STEPS)

    def cloze_slots(self, users: Tensor) -> Tensor:
        items = self.cloze_items[torch.randint(len(self.cloze_items), (CLOZE_RECIPES,), device=self.device)]
        return self.graph.first_slots[items, : self.graph.width(items)]

    def decay(self, users: Tensor) -> Tensor:
        network, config = self.network, self.config
        penalty = (
            self.id_l2 @ network.items.square().sum(1)
            + self.attribute_l2 @ network.attributes.square().sum(1)
            + config.attribute_l2 * network.image.weight.square().sum()
            + config.l2 * network.users.square().sum()
        )
        return per_row(penalty, len(self.histories.members))

    def ranking_loss(self, users: Tensor) -> Tensor:
        """A softmax of each held-back recipe against every recipe that its user has not chosen."""
        network, graph, config = self.network, self.graph, self.config
        chosen = self.histories.take(users)
        row, items = chosen.rows(), chosen.members
        held = torch.rand(len(items), device=self.device) < (config.held_back if network.propagates else 1)
        targets, rest = held.nonzero()[:, 0], (~held).nonzero()[:, 0]
        # Losing its id now and then makes a recipe's content carry it, as it must for a new recipe.
        has_id = torch.rand(graph.has_id.shape, device=self.device) >= config.id_dropout

        histories = Bags.sized(torch.bincount(row[rest], minlength=len(users)), items[rest])
        distinct, compact = histories.compact()
        diners = network.diners(graph, users, histories, compact.sum(network.nodes(graph, distinct, has_id)))

        # The targets are scored anyway, so they serve as other users' negatives too.
        chances = self.inclusion.index_fill(0, items[targets], 1.0)
        drawn = torch.rand_like(chances) < chances
        candidates, place = drawn.nonzero()[:, 0], drawn.cumsum(0) - 1
        if not len(targets):
            return chances.new_zeros(())
        scores = network(graph, diners, network.recipes(graph, candidates, has_id))  # [candidates, users]
        positive = scores[place[items[targets]], row[targets]]
        # Dividing each recipe's weight by its chance of being drawn estimates the whole catalogue's sum.
        negative = scores - chances[candidates, None].log()
        seen = drawn[items].nonzero()[:, 0]
        negative[place[items[seen]], row[seen]] = ABSENT
        losses = bpr(positive, negative.logsumexp(0)[row[targets]])
        weights = chosen.lengths[row[targets]].float() ** -config.user_balance
        return losses @ weights / weights.sum()


def _inclusion(weights: Tensor, expected: int) -> Tensor:
    """Chances in proportion to `weights`, capped at 1, that add up to about `expected`."""
    chances = weights / weights.sum()
    for _ in range(30):
        chances = (chances * expected / chances.sum()).clamp(max=1)
    return chances
