"""The Bayesian Converter's loss (Eq. 10), for drawn quadruples and for all of them at once."""

from torch import Tensor

from engine.models.losses import bpr

TINY = 1e-30  # Stands for an empty sum of negatives, whose logarithm has no gradient.


def quadruple_loss(u: Tensor, i: Tensor, j: Tensor, v: Tensor | None, l2: float) -> Tensor:
    """−ln σ(u·i − u·j) − ln σ(u·i − v·i) + L2, from vectors [quadruples, width]. Without v it is BPR."""
    positive = (u * i).sum(1)
    loss = bpr(positive, (u * j).sum(1))
    if v is not None:
        loss = loss + bpr(positive, (v * i).sum(1))
    return loss.mean() + l2 * sum(x.square().sum() for x in (u, i, j, v) if x is not None) / len(u)


def listwise_terms(
    positive: Tensor, row: Tensor, column: Tensor, negatives: Tensor, stands_for: Tensor
) -> tuple[Tensor, Tensor]:
    """Eq. 10's two terms with each negative's score replaced by ln Σ exp over all the negatives.

    positive: the scores at (`row`, `column`). negatives: scores [users, items], −∞ at a user's own items.
    stands_for: [items], how many of the catalogue's items each column represents.
    """
    shift = negatives.detach().max().clamp(min=0)
    odds = (negatives - shift).exp_()
    other_items, other_users = ((total + TINY).log() + shift for total in (odds @ stands_for, odds.sum(0)))
    return bpr(positive, other_items.gather(0, row)), bpr(positive, other_users.gather(0, column))
