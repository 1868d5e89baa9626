"""A training step captured as CUDA graphs, which spares the host from launching hundreds of small kernels."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor


class CapturedStep:
    """One graph for each loss and its gradients, and one for `update`, which is given their sum.

    A small batch leaves most of a GPU idle, so the losses replay side by side on their own streams. As
    branches of a single graph they measured no quicker than in a row.
    """

    def __init__(
        self,
        parameters: Sequence[Tensor],
        losses: Sequence[Callable[..., Tensor]],
        update: Callable[[Tensor], None],
        batch: Sequence[Tensor],
    ) -> None:
        self.inputs = [tensor.clone() for tensor in batch]
        self.branches = [(torch.cuda.Stream(), torch.cuda.CUDAGraph()) for _ in losses]
        self.values, self.gradients = [], []  # Kept, since the graphs write into them.
        for (stream, graph), loss in zip(self.branches, losses, strict=True):
            # Libraries set up a workspace for each stream on first use, which cannot happen during capture.
            torch.cuda.synchronize()
            with torch.cuda.stream(stream):
                torch.autograd.grad(loss(*self.inputs), parameters, allow_unused=True)
            with torch.cuda.graph(graph, stream=stream):
                value = loss(*self.inputs)
                self.gradients.append(torch.autograd.grad(value, parameters, allow_unused=True))
                self.values.append(value.detach())
            del value  # Or its autograd graph would tie the parameters to this stream.
        self.update = torch.cuda.CUDAGraph()
        with torch.cuda.graph(self.update):
            for parameter, *gradients in zip(parameters, *self.gradients, strict=True):
                given = [gradient for gradient in gradients if gradient is not None]
                parameter.grad = sum(given[1:], given[0]).contiguous() if given else None
            update(torch.stack(self.values).sum())

    def replay(self, batch: Sequence[Tensor]) -> None:
        main = torch.cuda.current_stream()
        torch._foreach_copy_(self.inputs, list(batch))
        for stream, graph in self.branches:
            stream.wait_stream(main)
            with torch.cuda.stream(stream):
                graph.replay()
        for stream, _ in self.branches:
            main.wait_stream(stream)
        self.update.replay()
