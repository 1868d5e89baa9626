"""Ranking losses, one value per positive."""

from torch import Tensor
from torch.nn import functional as F


def bpr(positive: Tensor, negative: Tensor) -> Tensor:
    """−ln σ(positive − negative) (Rendle et al., 2009)."""
    return F.softplus(negative - positive)
