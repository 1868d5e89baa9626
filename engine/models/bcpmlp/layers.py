"""The two kinds of layer that SVD++, NCF, BC and PMLP are built from."""

from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from engine.data.dataset import Dataset
from engine.models.batches import Histories
from engine.models.devices import block_rows
from engine.models.sparse import table

TOWER = (32, 16, 8)
PAIRS_IN_CACHE = 2**14  # A CPU is quickest on no more at once.
BYTES_PER_PAIR = 3 * 4 * TOWER[0]


class Factors(nn.Module):
    """A vector per item, q. A user's is their own, p_u, or their history's, |N_u|^-½ Σ y_j, or the sum.

    tied: y is q, so that an item has one vector, whether it is in a history or is being scored.
    """

    def __init__(
        self, data: Dataset, width: int, own: bool = True, history: bool = False, tied: bool = False
    ) -> None:
        super().__init__()
        self.tied = tied
        self.p = table(data.n_users, width) if own else None
        self.y = table(data.n_items, width) if history and not tied else None
        self.q = table(data.n_items, width)

    @property
    def in_history(self) -> Tensor | None:
        """y, or None where a history counts for nothing."""
        return self.q if self.tied else self.y

    def users(self, histories: Histories) -> Tensor:
        """[users, width]"""
        parts = [] if self.p is None else [F.embedding(histories.users, self.p)]
        if self.in_history is not None:
            parts.append(histories.sums(self.in_history))
        return sum(parts[1:], parts[0])

    def items(self, items: Tensor) -> Tensor:
        return F.embedding(items, self.q)

    def norm(self) -> Tensor:
        return torch.stack([vectors.square().sum() for vectors in self.parameters()]).sum()

    @torch.no_grad()
    def start_from(self, users: Tensor, items: Tensor) -> None:
        """Overwrite the leading dimensions. `users` is p or y, whichever this has; tied, it has neither."""
        for own, vectors in zip(self.parameters(), (items,) if self.tied else (users, items), strict=True):
            own[:, : vectors.shape[1]] = vectors


class Tower(nn.Module):
    """[p; q] -> 32 -> 16 -> 8 -> 1 with ReLU (Eq. 17).

    The first layer is kept as its two halves, so that it runs once per user and item and not once per pair.
    """

    def __init__(self, width: int) -> None:
        super().__init__()
        self.user_half = nn.Linear(width, TOWER[0])
        self.item_half = nn.Linear(width, TOWER[0], bias=False)
        layers = [nn.Linear(*sizes) for sizes in pairwise((*TOWER, 1))]
        self.rest = nn.Sequential(*(part for layer in layers for part in (nn.ReLU(inplace=True), layer)))
        for layer in layers[:-1]:
            # A layer of eight units can otherwise start, and stay, wholly switched off.
            nn.init.constant_(layer.bias, 0.1)

    def forward(self, users: Tensor, items: Tensor) -> Tensor:
        """Two [pairs, width] -> [pairs]."""
        return self.rest(self.user_half(users) + self.item_half(items))[:, 0]

    def grid(self, users: Tensor, item_halves: Tensor, items: Tensor | None) -> Tensor:
        """[users, n] for `items`, [users, n], or for every item; `item_halves` is `item_half` of them all."""
        halves = self.user_half(users)[:, None]
        result = users.new_empty(len(users), len(item_halves) if items is None else items.shape[1])
        pairs = block_rows(BYTES_PER_PAIR, users.device) if users.is_cuda else PAIRS_IN_CACHE
        step = max(1, pairs // max(1, result.shape[1]))
        for start in range(0, len(users), step):
            some = slice(start, start + step)
            theirs = item_halves if items is None else F.embedding(items[some], item_halves)
            result[some] = self.rest(halves[some] + theirs)[..., 0]
        return result


def dots(users: Tensor, of_items: Tensor, items: Tensor | None) -> Tensor:
    """[users, n]: each user's vector against the rows `items`, [users, n], of `of_items`, or all of them."""
    if items is None:
        return users @ of_items.T
    return (F.embedding(items, of_items) @ users[:, :, None])[..., 0]
