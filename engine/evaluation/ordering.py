"""From a matrix of scores to lists and ranks. Ties break by a hash, since ids often carry popularity."""

import math
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from engine.evaluation.hashing import MASK, pair_hash
from engine.evaluation.lists import NO_ITEM

EXCLUDED = -math.inf  # The score of an item that may not be listed.
TIE_SEED = 0


class Standing(NamedTuple):
    """Where some columns stand in their rows, each [rows, columns asked about]."""

    rank: Tensor  # 1 is first.
    beaten: Tensor  # Listable columns with a lower score, a tie counting half (the column's own too).
    listable: Tensor  # [rows]: how many columns are not EXCLUDED.


def top_columns(scores: Tensor, users: Tensor, items: Tensor, k: int) -> Tensor:
    """The k best columns of each row, best first, padded with NO_ITEM.

    scores is [users, n]; items, [n] or [users, n], names its columns for the tie-break.
    """
    values, columns = scores.topk(min(k + 1, scores.shape[1]))
    tied = ((values[:, 1:] == values[:, :-1]) & (values[:, 1:] > EXCLUDED)).any(1).nonzero()[:, 0]
    if len(tied):
        # Only columns that reach some row's cut can be listed, and with tied counts those are few.
        reach = (scores[tied] >= values[tied, -1:]).any(0).nonzero()[:, 0]
        hashes = tie_hash(users[tied], items.expand_as(scores)[tied[:, None], reach])
        columns[tied] = reach[_keys(scores[tied[:, None], reach], hashes).topk(columns.shape[1]).indices]
    columns = columns.masked_fill(values == EXCLUDED, NO_ITEM)[:, :k]
    return torch.nn.functional.pad(columns, (0, k - columns.shape[1]), value=NO_ITEM)


def top_of_few(scores: Tensor, k: int) -> Tensor:
    """As `top_columns`, unpadded, for columns in rising order of `tie_hash`. Quicker where they are few."""
    columns = torch.arange(scores.shape[1], device=scores.device)
    return sort_rows(_keys(scores, columns))[:, -k:].flip(1).bitwise_and_(MASK)


def standing(scores: Tensor, users: Tensor, items: Tensor, columns: Tensor) -> Standing:
    """The standing of `columns`, [users, m], in the order that `top_columns` lists."""
    ordered, own = sort_rows(scores), scores.gather(1, columns)
    below, not_above = torch.searchsorted(ordered, own), torch.searchsorted(ordered, own, right=True)
    excluded = torch.searchsorted(ordered, torch.full_like(own[:, :1], EXCLUDED), right=True)
    rank = scores.shape[1] - not_above + 1
    tied = ((not_above - below > 1) & (own > EXCLUDED)).any(1).nonzero()[:, 0]
    if len(tied):
        keys = _keys(scores[tied], tie_hash(users[tied], items if items.dim() == 1 else items[tied]))
        rank[tied] = scores.shape[1] - torch.searchsorted(sort_rows(keys), keys.gather(1, columns[tied]))
    return Standing(rank, (below + not_above).double() / 2 - excluded, scores.shape[1] - excluded[:, 0])


def tie_hash(users: Tensor, items: Tensor) -> Tensor:
    """[users, n]. Of two items with one score, the higher hash comes first."""
    return pair_hash(users[:, None], items, TIE_SEED)


def sort_rows(values: Tensor) -> Tensor:
    # numpy's vectorised sort is over ten times quicker than torch's on a CPU.
    return values.sort().values if values.is_cuda else torch.from_numpy(np.sort(values.numpy()))


def _keys(scores: Tensor, tie_breaks: Tensor) -> Tensor:
    """int64 in the order of (score, tie-break), for tie-breaks of up to 32 bits."""
    bits = (scores + 0.0).view(torch.int32)  # Adding zero turns −0.0 into 0.0.
    bits ^= (bits >> 31).bitwise_and_(0x7FFFFFFF)
    return bits.long().bitwise_left_shift_(32).bitwise_or_(tie_breaks)
