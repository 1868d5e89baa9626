"""Sparse 0/1 matrices on the device: products with them, their rows, and membership tests."""

import warnings
from typing import Any

import numpy as np
import torch
from scipy.sparse import csr_array, diags_array
from torch import Tensor, nn

from engine.data.dataset import row_indices


class SparseProduct(nn.Module):
    """`matrix @ table` for a fixed matrix. Keeping the transpose spares the backward pass a sort per step."""

    matrix: Tensor
    transpose: Tensor

    def __init__(self, matrix: csr_array) -> None:
        super().__init__()
        self.register_buffer("matrix", sparse_tensor(matrix), persistent=False)
        self.register_buffer("transpose", sparse_tensor(csr_array(matrix.T)), persistent=False)

    def forward(self, table: Tensor) -> Tensor:
        return _Product.apply(self.matrix, self.transpose, table)


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, matrix: Tensor, transpose: Tensor, table: Tensor) -> Tensor:
        ctx.transpose = transpose
        return matrix @ table

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[None, None, Tensor]:
        return None, None, ctx.transpose @ gradients[0].contiguous()


class Rows(nn.Module):
    """The entries of a matrix, such as the train rows: entry n is at (`row[n]`, `column[n]`)."""

    starts: Tensor
    row: Tensor
    column: Tensor
    gaps: Tensor

    def __init__(self, matrix: csr_array) -> None:
        super().__init__()
        matrix = matrix.sorted_indices()
        row, self.width = row_indices(matrix), matrix.shape[1]
        # Empty cells before each entry, counted through the whole matrix: sorted, so it can be searched.
        gaps = row * self.width + matrix.indices - np.arange(matrix.nnz)
        arrays = {"starts": matrix.indptr, "row": row, "column": matrix.indices, "gaps": gaps}
        for name, array in arrays.items():
            self.register_buffer(name, torch.tensor(array, dtype=torch.int64), persistent=False)

    def counts(self, rows: Tensor) -> Tensor:
        return self.starts[rows + 1] - self.starts[rows]

    def of(self, rows: Tensor) -> tuple[Tensor, Tensor]:
        """Every entry of these rows, as (position in `rows`, entry number)."""
        return entries_of(self.starts, rows)

    def draw_absent(self, rows: Tensor) -> Tensor:
        """For each row, a uniformly drawn column that it lacks. Exact, with no rejection loop.

        A full row lacks none and gets the last column: leave such rows out with `counts`.
        """
        free = self.width - self.counts(rows)
        nth = torch.randint(2**62, rows.shape, device=rows.device) % free.clamp(min=1)
        start = self.starts[rows]
        skipped = torch.searchsorted(self.gaps, rows * self.width - start + nth, right=True) - start
        return (nth + skipped).clamp(max=self.width - 1)


class Bags(nn.Module):
    """Lists of uneven length, stored end to end: list n is `members[starts[n] : starts[n + 1]]`."""

    starts: Tensor
    members: Tensor

    def __init__(self, starts: Tensor, members: Tensor) -> None:
        super().__init__()
        self.register_buffer("starts", starts, persistent=False)
        self.register_buffer("members", members, persistent=False)

    @classmethod
    def of(cls, matrix: csr_array, first: int = 0) -> "Bags":
        """The columns of each row, in their stored order, numbered from `first`."""
        return cls(torch.tensor(matrix.indptr).long(), torch.tensor(matrix.indices).long() + first)

    @classmethod
    def sized(cls, lengths: Tensor, members: Tensor) -> "Bags":
        return cls(nn.functional.pad(lengths.cumsum(0), (1, 0)), members)

    @property
    def lengths(self) -> Tensor:
        return self.starts.diff()

    def rows(self) -> Tensor:
        """The list that each member is in."""
        return torch.repeat_interleave(self.lengths, output_size=len(self.members))

    def take(self, rows: Tensor) -> "Bags":
        lengths = self.starts[rows + 1] - self.starts[rows]
        return Bags.sized(lengths, self.members[entries_of(self.starts, rows)[1]])

    def compact(self) -> tuple[Tensor, "Bags"]:
        """The distinct members, and the same lists as positions among those."""
        distinct, positions = self.members.unique(return_inverse=True)
        return distinct, Bags(self.starts, positions)

    def sum(self, table: Tensor) -> Tensor:
        """[lists, width]: the sum of each list's rows of `table`."""
        return nn.functional.embedding_bag(self.members, table, self.starts[:-1], mode="sum")

    def mean(self, table: Tensor) -> Tensor:
        """Zero for an empty list."""
        return self.sum(table) / self.lengths.clamp(min=1)[:, None]

    def padded(self, width: int, filler: int) -> Tensor:
        """[lists, width]: each list's first members."""
        positions = self.starts[:-1, None] + torch.arange(width, device=self.starts.device)
        members = nn.functional.pad(self.members, (0, 1), value=filler)
        return members[positions.where(positions < self.starts[1:, None], len(self.members))]


def entries_of(starts: Tensor, rows: Tensor) -> tuple[Tensor, Tensor]:
    """`Rows.of`, for a matrix of which only the start of each row is at hand."""
    counts = starts[rows + 1] - starts[rows]
    position = torch.repeat_interleave(counts)
    shift = starts[rows] - (counts.cumsum(0) - counts)
    return position, torch.arange(len(position), device=rows.device) + shift[position]


def lookup(table: Tensor, index: Tensor) -> Tensor:
    """`table[index]`, with the backward pass that is quickest on repeated indices on this device."""
    if table.is_cuda:
        return table.index_select(0, index.flatten()).unflatten(0, index.shape)  # One kernel, and no sort.
    return nn.functional.embedding(index, table)


def table(rows: int, width: int) -> nn.Parameter:
    """Embeddings to `lookup`, at their small random start."""
    return nn.Parameter(torch.randn(rows, width) * 0.01)


def averaging_matrix(edges: csr_array) -> csr_array:
    """The matrix whose product with a table averages each row's neighbours."""
    return csr_array(diags_array(1 / edges.sum(1).clip(min=1)) @ edges)


def sparse_tensor(matrix: csr_array) -> Tensor:
    matrix = matrix.sorted_indices()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sparse (CSR tensor support is in beta|invariant checks)")
        return torch.sparse_csr_tensor(
            torch.tensor(matrix.indptr, dtype=torch.int32),
            torch.tensor(matrix.indices, dtype=torch.int32),
            torch.tensor(matrix.data, dtype=torch.float32),
            matrix.shape,
            check_invariants=False,
        )
