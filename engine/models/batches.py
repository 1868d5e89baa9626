"""One epoch's rows or users, shuffled on the device and cut into batches."""

import math
from collections.abc import Iterator

import torch
from torch import Tensor

from engine.models.sparse import Rows
from engine.models.stepping import Batch

MIN_STEPS = 24  # Per epoch, so that small data need no schedule of their own.
ROWS_PER_STEP = 8192


def shuffled(*columns: Tensor, at_most: int = ROWS_PER_STEP, steps: int = MIN_STEPS) -> Iterator[Batch]:
    count = len(columns[0])
    if count:
        order = torch.randperm(count, device=columns[0].device)
        size = min(at_most, math.ceil(count / steps))
        yield from zip(*(column[order].split(size) for column in columns), strict=True)


def user_batches(rows: Rows, at_most: int, steps: int = MIN_STEPS) -> Iterator[Batch]:
    """The users who have rows."""
    return shuffled(rows.starts.diff().nonzero()[:, 0], at_most=at_most, steps=steps)
