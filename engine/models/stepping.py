"""One optimiser step, run directly or, on a GPU, replayed as a CUDA graph."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

import torch
from torch import Tensor

Batch = tuple[Tensor, ...]
Loss = Callable[..., Tensor]
WARM_UP_STEPS = 3  # Capture needs the optimiser's state and the libraries' workspaces to exist already.


class Stepper:
    """Adam on the sum of some losses, with an optional moving average of the weights."""

    def __init__(
        self,
        parameters: Sequence[Tensor],
        losses: Sequence[Loss],
        rate: float,
        averaging: float,
        static: bool,
    ) -> None:
        self.parameters = list(parameters)
        self.losses = losses
        self.averaging = averaging
        self.weights = [parameter.detach() for parameter in self.parameters]
        self.average = [weight.clone() for weight in self.weights] if averaging else self.weights
        device = self.weights[0].device
        self.total = torch.zeros((), device=device)
        self.graphed = static and device.type == "cuda"
        self.optimiser = torch.optim.Adam(self.parameters, rate, fused=True, capturable=self.graphed)
        self.steps = 0
        self.graphs: dict[tuple[torch.Size, ...], tuple[torch.cuda.CUDAGraph, Batch]] = {}
        self.streams = [torch.cuda.Stream() for _ in losses] if self.graphed else []

    def epoch(self, batches: Iterable[Batch]) -> float:
        """The mean loss. Reading it is the only time in an epoch that the host waits for the device."""
        self.total.zero_()
        before = self.steps
        for batch in batches:
            if self.graphed and self.steps >= WARM_UP_STEPS:
                self._replay(batch)
            else:
                self._step(batch)
            self.steps += 1
        return self.total.item() / max(1, self.steps - before)

    def is_finite(self) -> bool:
        return bool(torch.stack([weight.square().sum() for weight in self.weights]).isfinite().all())

    def snapshot(self) -> list[Tensor]:
        return [weight.clone() for weight in self.average]

    @contextmanager
    def averaged(self) -> Iterator[None]:
        """The parameters hold the moving average for the duration."""
        current = [weight.clone() for weight in self.weights]
        torch._foreach_copy_(self.weights, self.average)
        yield
        torch._foreach_copy_(self.weights, current)

    def finish(self, weights: list[Tensor]) -> None:
        torch._foreach_copy_(self.weights, weights)
        self.optimiser.zero_grad()

    def _step(self, batch: Batch) -> None:
        self.optimiser.zero_grad()
        terms = self._side_by_side(batch) if self.graphed else [loss(*batch) for loss in self.losses]
        loss = sum(terms[1:], terms[0])
        loss.backward()
        self.optimiser.step()
        self.total += loss.detach()
        if self.averaging:
            torch._foreach_lerp_(self.average, self.weights, 1 - self.averaging)

    def _side_by_side(self, batch: Batch) -> list[Tensor]:
        """Small batches leave most of a GPU idle, so each loss, and with it its backward pass, gets a stream."""
        main, terms = torch.cuda.current_stream(), []
        for stream, loss in zip(self.streams, self.losses, strict=True):
            stream.wait_stream(main)
            with torch.cuda.stream(stream):
                terms.append(loss(*batch))
        for stream in self.streams:
            main.wait_stream(stream)
        return terms

    def _replay(self, batch: Batch) -> None:
        shapes = tuple(tensor.shape for tensor in batch)
        if shapes not in self.graphs:
            graph, inputs = torch.cuda.CUDAGraph(), tuple(tensor.clone() for tensor in batch)
            with torch.cuda.graph(graph):
                self._step(inputs)
            self.graphs[shapes] = graph, inputs
        graph, inputs = self.graphs[shapes]
        torch._foreach_copy_(list(inputs), list(batch))
        graph.replay()
