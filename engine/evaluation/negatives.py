"""The sampled protocol's unseen items. The draws depend on the data alone, so every model gets the same."""

import torch
from torch import Tensor

from engine.data.dataset import Dataset
from engine.evaluation.hashing import pair_hash
from engine.evaluation.ordering import NO_ITEM
from engine.models.sparse import Rows

POPULARITY_EXPONENT = 0.7


class NegativeSampler:
    """Draws, without replacement, `count` items that a user has in no split."""

    def __init__(self, data: Dataset, count: int, uniform: bool, device: torch.device) -> None:
        self.count, self.n_items = count, data.n_items
        weights = torch.tensor(data.popularity).double() ** (0.0 if uniform else POPULARITY_EXPONENT)
        self.bounds = (weights.cumsum(0) / weights.sum() * 2**32).round().long().to(device)
        self.drawable = (weights > 0).to(device)
        known = data.seen + data.test
        self.known = Rows(known).to(device)
        self.cells = self.known.owner * data.n_items + self.known.column
        self.available = torch.tensor(int((weights > 0).sum()) - known @ (weights > 0).numpy()).to(device)

    def draw(self, users: Tensor, repeat: int) -> Tensor:
        """[users, count]. A user with too few unseen items gets them all, then NO_ITEM."""
        drawn = torch.full((len(users), self.count), NO_ITEM, device=users.device)
        few = self.available[users] <= self.count
        if few.any():
            everything = self.drawable.nonzero()[:, 0].expand(int(few.sum()), -1)
            drawn[few] = self._first_unseen(users[few], everything)
        waiting, length = (~few).nonzero()[:, 0], self.count * 3 // 2
        # Skipping repeats in a stream of independent draws is sampling without replacement. A longer
        # stream starts with the shorter one, so the result does not depend on the lengths tried.
        while len(waiting):
            for rows in waiting.split(max(1, 2**26 // length)):
                slots = torch.arange(length, device=users.device)
                points = pair_hash(users[rows, None], slots, seed=1 + repeat)
                drawn[rows] = self._first_unseen(
                    users[rows], torch.searchsorted(self.bounds, points, right=True)
                )
            waiting, length = waiting[drawn[waiting, -1] == NO_ITEM], length * 2
        return drawn

    def _first_unseen(self, users: Tensor, stream: Tensor) -> Tensor:
        ordered, slots = stream.sort(stable=True)
        cells = users[:, None] * self.n_items + ordered
        fresh = self.cells[torch.searchsorted(self.cells, cells).clamp(max=len(self.cells) - 1)] != cells
        fresh[:, 1:] &= ordered[:, 1:] != ordered[:, :-1]
        fresh = torch.empty_like(fresh).scatter_(1, slots, fresh)
        place = torch.where(fresh, fresh.cumsum(1) - 1, self.count).clamp(max=self.count)
        return stream.new_full((len(users), self.count + 1), NO_ITEM).scatter_(1, place, stream)[:, :-1]
