"""Losses, with one value per positive row."""

from torch import Tensor
from torch.nn import functional as F


def bpr(positive: Tensor, negative: Tensor) -> Tensor:
    """−ln σ(positive − negative) (Rendle et al., 2009)."""
    return F.softplus(negative - positive)


def per_row(total: Tensor, rows: int) -> Tensor:
    """A penalty's share of each train row. On very few rows its whole weight would leave nothing to learn."""
    return total / max(rows, 10_000)


def hinge(positive: Tensor, negative: Tensor, margin: float) -> Tensor:
    """max(0, negative − positive + margin)."""
    return F.relu(negative - positive + margin)


def multinomial(logits: Tensor, stands_for: Tensor, row: Tensor, column: Tensor) -> Tensor:
    """−ln softmax(logits) at each (row, column) (Liang et al., 2018). For `stands_for`, see `Columns`."""
    return (
        -(logits + stands_for.log()).log_softmax(1).flatten().index_select(0, row * len(stands_for) + column)
    )
