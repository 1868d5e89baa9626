"""What RecVAE, SVAE and JoVA-H share: a Gaussian latent vector, and a last layer that scores items."""

import math
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from engine.models.sparse import table


class Gaussian(NamedTuple):
    """Each [rows, latent]."""

    mean: Tensor
    log_variance: Tensor

    @classmethod
    def of(cls, both: Tensor) -> "Gaussian":
        return cls(*both.chunk(2, dim=-1))

    def sample(self) -> Tensor:
        return self.mean + torch.randn_like(self.mean) * (self.log_variance / 2).exp()

    def log_density(self, z: Tensor) -> Tensor:
        """[rows, latent]"""
        return (
            -(math.log(2 * math.pi) + self.log_variance + (z - self.mean).square() / self.log_variance.exp())
            / 2
        )

    def divergence(self) -> Tensor:
        """[rows]: KL from the standard normal."""
        return (self.mean.square() + self.log_variance.exp() - self.log_variance - 1).sum(-1) / 2


def output_table(biases: Tensor, width: int) -> nn.Parameter:
    """A linear layer with one row for each output: its weights, then its bias. It meets `with_one`."""
    return nn.Parameter(torch.column_stack([table(len(biases), width).detach(), biases]))


def with_one(vectors: Tensor) -> Tensor:
    return F.pad(vectors, (0, 1), value=1.0)
