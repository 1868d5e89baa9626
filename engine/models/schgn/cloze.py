"""Self-supervised prediction of masked ingredients: Eq. 2 to 4, 14 and 15."""

from collections.abc import Callable

import torch
from torch import Tensor, nn

from engine.models.losses import bpr

MASK_PROBABILITY = 0.2
LAYERS = HEADS = 2


class Cloze(nn.Module):
    """A Transformer encoder without positions, since ingredients are a set."""

    def __init__(self, width: int, n_ingredients: int) -> None:
        super().__init__()
        self.n_ingredients = n_ingredients
        self.mask_token = nn.Parameter(torch.randn(width) * 0.01)
        self.norm = nn.LayerNorm(width)
        self.layers = nn.ModuleList(
            nn.TransformerEncoderLayer(width, HEADS, width, dropout=0.0, batch_first=True)
            for _ in range(LAYERS)
        )
        self.w_m = nn.Linear(width, width, bias=False)

    def forward(self, embedded: Tensor, masked: Tensor, filled: Tensor) -> Tensor:
        """h W_m of each slot, [n, l, d]. Its dot product with an ingredient's embedding is Eq. 15."""
        hidden = self.norm(torch.where(masked[..., None], self.mask_token, embedded))
        padding = ~filled & filled[:, :1]  # A recipe with no ingredients must still attend to something.
        for layer in self.layers:
            hidden = layer(hidden, src_key_padding_mask=padding)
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
