"""Ranking losses, one value per positive."""

from torch import Tensor
from torch.nn import functional as F


def bpr(positive: Tensor, negative: Tensor) -> Tensor:
    """−ln σ(positive − negative) (Rendle et al., 2009)."""
    return F.softplus(negative - positive)


def per_row(total: Tensor, rows: int) -> Tensor:
    """A penalty's share of each train row. On very few rows its whole weight would leave nothing to learn."""
    return total / max(rows, 10_000)
