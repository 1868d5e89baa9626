"""The sampled protocol's unseen items. The draws depend on the data alone, so every model gets the same."""

import torch
from torch import Tensor

from engine.data.dataset import Dataset, row_indices
from engine.evaluation.hashing import pair_hash
from engine.evaluation.ordering import NO_ITEM, sort_rows
from engine.models.sparse import entries_of

POPULARITY_EXPONENT = 0.7
BUCKETS_PER_ITEM = 16


class NegativeSampler:
    """Draws, without replacement, `count` items that a user has not seen and did not like in a test row."""

    def __init__(self, data: Dataset, count: int, uniform: bool, device: torch.device) -> None:
        self.count, self.n_items = count, data.n_items
        weights = torch.tensor(data.popularity).double() ** (0.0 if uniform else POPULARITY_EXPONENT)
        self.bounds = (weights.cumsum(0) / weights.sum() * 2**32).round().long().to(device)
        self.drawable = (weights > 0).to(device)
        # A point's leading bits name a bucket, and most buckets lie within the share of a single item.
        self.shift = 32 - (BUCKETS_PER_ITEM * data.n_items).bit_length()
        edges = torch.arange(0, 2**32 + 1, 2**self.shift, device=device)
        at_edges = torch.searchsorted(self.bounds, edges, right=True, out_int32=True)
        self.buckets = at_edges[:-1].where(at_edges[:-1] == at_edges[1:], NO_ITEM)
        known = data.seen + data.test
        users, self.known, self.starts = (
            torch.tensor(array).to(device).long()
            for array in (row_indices(known), known.indices, known.indptr)
        )
        taken = torch.bincount(users[self.drawable[self.known]], minlength=data.n_users)
        self.available = self.drawable.sum() - taken

    def draw(self, users: Tensor, repeat: int) -> Tensor:
        """[users, count]. A user with too few unseen items gets them all, then NO_ITEM."""
        drawn = torch.full((len(users), self.count), NO_ITEM, device=users.device)
        few = self.available[users] <= self.count
        if few.any():
            everything = self.drawable.nonzero()[:, 0].expand(int(few.sum()), -1)
            drawn[few] = self._first_unseen(users[few], everything)
        waiting, length = (~few).nonzero()[:, 0], self.count * 9 // 8
        # Skipping repeats in a stream of independent draws is sampling without replacement. A longer
        # stream starts with the shorter one, so the result does not depend on the lengths tried.
        while len(waiting):
            for rows in waiting.split(max(1, 2**26 // length)):
                slots = torch.arange(length, device=users.device)
                points = pair_hash(users[rows, None], slots, seed=1 + repeat)
                drawn[rows] = self._first_unseen(users[rows], self._items_at(points))
            waiting, length = waiting[drawn[waiting, -1] == NO_ITEM], length * 2
        return drawn

    def _items_at(self, points: Tensor) -> Tensor:
        """The item in whose share of [0, 2³²) each point falls."""
        items = self.buckets.index_select(0, points.flatten() >> self.shift).long()
        unsure = (items == NO_ITEM).nonzero()[:, 0]
        items[unsure] = torch.searchsorted(self.bounds, points.take(unsure), right=True)
        return items.view_as(points)

    def _first_unseen(self, users: Tensor, stream: Tensor) -> Tensor:
        """The first `count` distinct items of each row that its user does not have."""
        rows, slots = (torch.arange(size, device=users.device) for size in stream.shape)
        bits = len(slots).bit_length()
        keys = sort_rows((stream << bits).bitwise_or_(slots))
        cells = (keys >> bits).add_(rows[:, None] * self.n_items).flatten()
        fresh = torch.ones_like(cells, dtype=torch.bool)
        fresh[1:] = cells[1:] != cells[:-1]
        # Histories are far shorter than streams, so they are looked for in those, and not the reverse.
        row, entries = entries_of(self.starts, users)
        known = row * self.n_items + self.known[entries]
        found = torch.searchsorted(cells, known).clamp_(max=len(cells) - 1)
        fresh[found[cells[found] == known]] = False
        fresh = fresh.view_as(keys)
        fresh = torch.empty_like(fresh).scatter_(1, keys.bitwise_and_(2**bits - 1), fresh)
        place = fresh.cumsum(1).mul_(fresh).clamp_(max=self.count + 1)
        return stream.new_full((len(users), self.count + 2), NO_ITEM).scatter_(1, place, stream)[:, 1:-1]
