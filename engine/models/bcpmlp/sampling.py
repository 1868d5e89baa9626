"""Negative items and users, drawn on the device."""

from collections.abc import Iterator

import torch
from torch import Tensor

from engine.models.batches import shuffled
from engine.models.sparse import Rows
from engine.models.stepping import Batch

TRIES = 2


def with_unseen(rows: Rows, users: Tensor, per_row: int) -> tuple[Tensor, Tensor]:
    """`per_row` unseen items for each of `users` who has any, as (position in `users`, item)."""
    position = (rows.counts(users) < rows.width).nonzero()[:, 0].repeat_interleave(per_row)
    return position, rows.draw_absent(users[position])


def dynamic_negatives(activity: Tensor, n_items: int, test_share: float, cap: int) -> Tensor:
    """Eq. 21: the most negatives per row at which a user expects under one test item among them all."""
    return (n_items / (test_share * activity.double().square())).floor().clamp(1, cap).long()


def quadruples(by_user: Rows, by_item: Rows, negatives: Tensor) -> Iterator[Batch]:
    """(u, i, j, v): u has seen i and not j, and v has not seen i. `negatives` says how many per row of u.

    v is drawn as often as they are a u, since uniform draws push light users down far more than they pull
    them up; it is uniform only after TRIES such draws have all seen i.
    Where no such j or v exists it is i or u itself, which makes that term a constant.
    """
    entries = torch.repeat_interleave(negatives[by_user.row])
    u, i = by_user.row[entries], by_user.column[entries]
    j = by_user.draw_absent(u).where(by_user.counts(u) < by_user.width, i)
    v = by_item.draw_absent(i).where(by_item.counts(i) < by_item.width, u)
    cells = by_user.row * by_user.width + by_user.column
    for _ in range(TRIES):
        active = u[torch.randint_like(u, len(u))]
        wanted = active * by_user.width + i
        v = v.where(cells[torch.searchsorted(cells, wanted).clamp(max=len(cells) - 1)] == wanted, active)
    return shuffled(u, i, j, v)
