"""One optimiser step, run directly or, on a GPU, replayed as a CUDA graph."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

import torch
from torch import Tensor

from engine.models.cuda_graphs import CapturedStep

Batch = tuple[Tensor, ...]
Loss = Callable[..., Tensor]
WARM_UP_STEPS = 3  # Capture needs the optimiser's state to exist already.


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
        self.captured: dict[tuple[torch.Size, ...], CapturedStep] = {}

    def epoch(self, batches: Iterable[Batch]) -> float:
        """The mean loss. It is summed on the device, so that no step waits to read its own."""
        self.total.zero_()
        before = self.steps
        with _tensor_cores():
            for batch in batches:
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
        if self.graphed and self.steps >= WARM_UP_STEPS:
            shapes = tuple(tensor.shape for tensor in batch)
            if shapes not in self.captured:
                self.captured[shapes] = CapturedStep(self.parameters, self.losses, self._update, batch)
            self.captured[shapes].replay(batch)
        else:
            self.optimiser.zero_grad()
            terms = [loss(*batch) for loss in self.losses]
            loss = sum(terms[1:], terms[0])
            loss.backward()
            self._update(loss.detach())

    def _update(self, loss: Tensor) -> None:
        self.optimiser.step()
        self.total += loss
        if self.averaging:
            torch._foreach_lerp_(self.average, self.weights, 1 - self.averaging)


@contextmanager
def _tensor_cores() -> Iterator[None]:
    """TF32 products on a GPU: precise enough for gradients, though not for scores that must match a CPU's."""
    matmul = torch.backends.cuda.matmul
    before, matmul.fp32_precision = matmul.fp32_precision, "tf32"
    try:
        yield
    finally:
        matmul.fp32_precision = before
