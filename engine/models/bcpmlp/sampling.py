"""One epoch's batches, drawn on the device."""

import math
from collections.abc import Iterator

import torch
from torch import Tensor

from engine.models.sparse import Rows
from engine.models.stepping import Batch

MIN_STEPS = 24  # Per epoch, so that small data need no schedule of their own.
ROWS_PER_STEP = 8192


def shuffled(*columns: Tensor, at_most: int = ROWS_PER_STEP) -> Iterator[Batch]:
    count = len(columns[0])
    if count:
        order = torch.randperm(count, device=columns[0].device)
        size = min(at_most, math.ceil(count / MIN_STEPS))
        yield from zip(*(column[order].split(size) for column in columns), strict=True)


def user_batches(rows: Rows, at_most: int) -> Iterator[Batch]:
    """The users who have rows."""
    return shuffled(rows.starts.diff().nonzero()[:, 0], at_most=at_most)


def with_unseen(rows: Rows, users: Tensor, per_row: int) -> tuple[Tensor, Tensor]:
    """`per_row` unseen items for each of `users` who has any, as (position in `users`, item)."""
    position = (rows.counts(users) < rows.width).nonzero()[:, 0].repeat_interleave(per_row)
    return position, rows.draw_absent(users[position])


def dynamic_negatives(activity: Tensor, n_items: int, test_share: float, cap: int) -> Tensor:
    """Eq. 21: the most negatives per row at which a user expects under one test item among them all."""
    return (n_items / (test_share * activity.double().square())).floor().clamp(1, cap).long()


def quadruples(by_user: Rows, by_item: Rows, negatives: Tensor) -> Iterator[Batch]:
    """(u, i, j, v): u has seen i and not j, and v has not seen i. `negatives` says how many per row of u.

    Where no such j or v exists it is i or u itself, which makes that term a constant.
    """
    entries = torch.repeat_interleave(negatives[by_user.owner])
    u, i = by_user.owner[entries], by_user.column[entries]
    j = by_user.draw_absent(u).where(by_user.counts(u) < by_user.width, i)
    v = by_item.draw_absent(i).where(by_item.counts(i) < by_item.width, u)
    return shuffled(u, i, j, v)
