"""One epoch's rows or users, shuffled on the device and cut into batches, and the items of a batch."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional as F

from engine.models.sparse import Rows
from engine.models.stepping import Batch

MIN_STEPS = 24  # Per epoch, so that small data need no schedule of their own.
ROWS_PER_STEP = 8192
DRAWN_COLUMNS = 4096


class Histories(NamedTuple):
    """Some users and their items: `items[n]` belongs to `users[position[n]]`, and `position` is sorted."""

    users: Tensor
    position: Tensor
    items: Tensor

    @classmethod
    def of(cls, rows: Rows, users: Tensor) -> "Histories":
        position, entries = rows.of(users)
        return cls(users, position, rows.column[entries])

    def sums(self, table: Tensor, dropout: float = 0.0) -> Tensor:
        """[users, width]: Σ of each user's rows of `table`, over the root of their number."""
        starts = torch.searchsorted(self.position, torch.arange(len(self.users) + 1, device=table.device))
        kept = F.dropout(table.new_ones(len(self.items)), dropout) if dropout else None
        sums = F.embedding_bag(self.items, table, starts[:-1], mode="sum", per_sample_weights=kept)
        return sums * starts.diff().clamp(min=1).rsqrt()[:, None]


class Columns(NamedTuple):
    """The items that a step scores. A large catalogue is represented by the step's own and a uniform draw.

    stands_for: how many of the catalogue's items each represents. own: where the step's own are in `items`.
    """

    items: Tensor
    stands_for: Tensor
    own: Tensor

    @classmethod
    def around(cls, own: Tensor, n_items: int, draws: int = DRAWN_COLUMNS) -> "Columns":
        chance, device = draws / n_items, own.device
        if chance >= 1:
            return cls(torch.arange(n_items, device=device), torch.ones(n_items, device=device), own)
        stands_for = (torch.rand(n_items, device=device) < chance) / chance
        stands_for[own] = 1
        items = stands_for.nonzero()[:, 0]
        return cls(items, stands_for[items], torch.searchsorted(items, own))

    def of(self, table: Tensor) -> Tensor:
        """Their rows of a table that has one for every item."""
        return table if len(table) == len(self.items) else table.index_select(0, self.items)


def shuffled(*columns: Tensor, at_most: int = ROWS_PER_STEP, steps: int = MIN_STEPS) -> Iterator[Batch]:
    count = len(columns[0])
    if count:
        order = torch.randperm(count, device=columns[0].device)
        size = min(at_most, math.ceil(count / steps))
        yield from zip(*(column[order].split(size) for column in columns), strict=True)


def user_batches(rows: Rows, at_most: int, steps: int = MIN_STEPS) -> Iterator[Batch]:
    """The users who have rows."""
    return shuffled(rows.starts.diff().nonzero()[:, 0], at_most=at_most, steps=steps)
