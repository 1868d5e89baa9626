"""Where tuned SCHGN's weights start, and the L2 that draws them back."""

import torch
from torch import Tensor
from torch.nn import functional as F

from engine.models.schgn.network import Network

# A recipe's first dimension holds its log-popularity: Eq. 12's weight on it, and how much more L2 it gets.
POPULARITY_SCALE, POPULARITY_L2 = 12.0, 8.0


class Prior:
    """counts: each item's train rows. popularity: the logit that each item starts with.

    components: how many a typical recipe has.
    """

    def __init__(self, network: Network, counts: Tensor, popularity: Tensor, components: int) -> None:
        self.network, config = network, network.config
        self.popularity = (popularity - popularity.mean()) * 2.4 / POPULARITY_SCALE
        self._start_as_dot_product(components)
        # Each layer is drawn back to its start: one free to grow would undo the L2 on the embeddings.
        self.anchors = [
            (layer, layer.detach().clone(), config.weight_l2 if scales else config.attention_l2)
            for name, layer in network.named_parameters()
            if (scales := name.startswith(("message", "attention.w3", "attention.h3"))) or "attention" in name
        ]
        # Under one L2 for all, popular recipes overfit while the rest learn nothing.
        self.id_l2 = config.l2 * ((counts + 1) / (counts + 1).mean()).sqrt()
        # Levels are so few that they could grow at little cost, and magnify chance leans in a history.
        by_kind = counts.new_tensor([config.attribute_l2, config.level_l2, config.word_l2, 0])
        self.attribute_l2 = by_kind.repeat_interleave(torch.tensor(network.kinds, device=counts.device))

    def penalty(self) -> Tensor:
        network, config = self.network, self.network.config
        popularity, tastes = network.items[:, 0], network.items[:, 1:]
        return (
            self.id_l2 @ (tastes.square().sum(1) + POPULARITY_L2 * (popularity - self.popularity).square())
            + self.attribute_l2 @ network.attributes.square().sum(1)
            + config.attribute_l2 * network.image.weight.square().sum()
            + (config.l2 * network.users.square().sum() if config.user_ids else 0)
            + sum(l2 * F.mse_loss(layer, start, reduction="sum") for layer, start, l2 in self.anchors)
        )

    @torch.no_grad()
    def _start_as_dot_product(self, components: int) -> None:
        """Start Eq. 12 as ê_u · ẽ_i plus popularity, which a random MLP learns slowly and overfits.

        The first hidden unit holds that sum, with a bias that keeps its ReLU open. The other units start
        silent and β starts even, so that the model takes over where the warm-up left off.
        """
        network, attention, config = self.network, self.network.attention, self.network.config
        network.items[:, 0] = self.popularity
        network.message.weight.copy_(torch.eye(config.width) * config.message_gain)
        _, of_recipe, of_product = attention.w3.weight[0].zero_().chunk(3)
        gain = components / 3  # Each one more takes its share of β from the recipe's own node.
        of_recipe[0], of_product[1:] = POPULARITY_SCALE * gain, config.taste_scale * gain
        attention.h2.weight.zero_()
        attention.h3.weight.zero_()
        attention.w3.bias[0], attention.h3.weight[0, 0] = 10.0, 1.0
        for layer in (attention.w1g, attention.w1v):
            layer.weight.mul_(config.key_gain)
        attention.w2q.weight.mul_(2.5 * config.key_gain)  # β has fewer epochs to learn in than α.
