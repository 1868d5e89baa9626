"""Self-supervised prediction of masked ingredients: Eq. 2 to 4, 14 and 15."""

from collections.abc import Callable

import torch
from torch import Tensor, nn

from engine.models.losses import bpr
from engine.models.schgn.attention import ABSENT

MASK_PROBABILITY = 0.2
LAYERS = HEADS = 2
DRAWN = 1024
TRIALS = 2000  # The most masked ingredients on which recovery is measured.


class EncoderLayer(nn.Module):
    """Eq. 2 to 4, each half with the Transformer's residual connection and normalisation.

    torch's own layer is built for long sequences, and is slower on a recipe's few slots.
    """

    def __init__(self, width: int) -> None:
        super().__init__()
        self.w_qkv, self.w_o = nn.Linear(width, 3 * width, bias=False), nn.Linear(width, width, bias=False)
        self.feed_forward = nn.Sequential(nn.Linear(width, width), nn.ReLU(), nn.Linear(width, width))

    def forward(self, x: Tensor, padding: Tensor) -> Tensor:
        """x: [n, l, d]. padding: [n × heads, 1, l], 0 or ABSENT."""
        q, k, v = self.w_qkv(x).unflatten(2, (3, HEADS, -1)).permute(2, 0, 3, 1, 4).flatten(1, 2).unbind()
        heads = torch.baddbmm(padding, q, k.mT, alpha=q.shape[2] ** -0.5).softmax(2) @ v  # Eq. 3
        z = _normalised(x + self.w_o(heads.unflatten(0, (-1, HEADS)).transpose(1, 2).flatten(2)))  # Eq. 2
        return _normalised(z + self.feed_forward(z))  # Eq. 4


class Cloze(nn.Module):
    """A Transformer encoder without positions, since ingredients are a set."""

    def __init__(self, width: int, n_ingredients: int) -> None:
        super().__init__()
        self.n_ingredients = n_ingredients
        self.mask_token = nn.Parameter(torch.randn(width) * 0.01)
        self.layers = nn.ModuleList(EncoderLayer(width) for _ in range(LAYERS))
        self.w_m = nn.Linear(width, width, bias=False)

    def forward(self, embedded: Tensor, masked: Tensor, filled: Tensor) -> Tensor:
        """h W_m of each slot, [n, l, d]. Its dot product with an ingredient's embedding is Eq. 15."""
        hidden = _normalised(torch.where(masked[..., None], self.mask_token, embedded))
        padding = (~filled * ABSENT).repeat_interleave(HEADS, dim=0)[:, None]
        for layer in self.layers:
            hidden = layer(hidden, padding)
        return self.w_m(hidden)

    def loss(self, slots: Tensor, embed: Callable[[Tensor], Tensor]) -> Tensor:
        """Eq. 14, averaged over recipes. `slots` is [n, l], padded with any number past the ingredients."""
        filled = slots < self.n_ingredients
        masked = filled & (torch.rand(slots.shape, device=slots.device) < MASK_PROBABILITY)
        drawn = torch.randint_like(slots, self.n_ingredients)
        # A drawn ingredient that is itself masked is no negative, so that term is left out.
        counted = masked & ~((drawn[:, :, None] == slots[:, None]) & masked[:, None]).any(2)
        true, other = embed(torch.stack([slots, drawn])).unbind()
        predicted = self(true, masked, filled)
        return (bpr((predicted * true).sum(2), (predicted * other).sum(2)) * counted).sum() / len(slots)

    def softmax_loss(self, slots: Tensor, embed: Callable[[Tensor], Tensor]) -> Tensor:
        """As `loss`, against many ingredients at once: those of this batch, and some drawn at random."""
        filled = slots < self.n_ingredients
        masked = filled & (torch.rand(slots.shape, device=slots.device) < MASK_PROBABILITY)
        drawn = torch.randint(self.n_ingredients, (DRAWN,), device=slots.device)
        true = slots[masked]
        candidates, place = torch.cat([true, slots[filled], drawn]).unique(return_inverse=True)
        logits = self(embed(slots), masked, filled)[masked] @ embed(candidates).T
        return nn.functional.cross_entropy(logits, place[: len(true)], reduction="sum") / len(slots)

    def guesses(self, slots: Tensor, masked: Tensor, attributes: Tensor) -> Tensor:
        """Eq. 15 for every ingredient, [n, ingredients], in the one `masked` slot of each recipe."""
        predicted = self(attributes[slots], masked, masked | (slots < self.n_ingredients))
        return predicted[masked] @ attributes[: self.n_ingredients].T

    @torch.no_grad()
    def recovery(self, slots: Tensor, attributes: Tensor, frequency: Tensor) -> dict[str, float]:
        """How often each ingredient, masked in turn, is among ten guesses, and among the ten commonest.

        Neither list holds the recipe's other ingredients. Every checkpoint meets the same masks.
        frequency: the number of recipes that hold each ingredient.
        """
        filled = slots < self.n_ingredients
        trials = (filled & (filled.sum(1, keepdim=True) > 1)).nonzero()
        if not len(trials):
            return {}
        rows, hidden = trials[:: len(trials) // TRIALS + 1].T
        slots, filled, masked = (
            slots[rows],
            filled[rows],
            nn.functional.one_hot(hidden, slots.shape[1]).bool(),
        )
        recipe, slot = (filled & ~masked).nonzero().T

        def recall(scores: Tensor) -> float:
            scores[recipe, slots[recipe, slot]] = -torch.inf
            guessed = scores.topk(min(10, self.n_ingredients)).indices
            return float((guessed == slots[masked][:, None]).any(1).float().mean())

        return {
            "masked_recall@10": recall(self.guesses(slots, masked, attributes)),
            "commonest_recall@10": recall(frequency.float().repeat(len(slots), 1)),
            "masked_trials": len(slots),
        }


def _normalised(x: Tensor) -> Tensor:
    return nn.functional.layer_norm(x, x.shape[-1:])
