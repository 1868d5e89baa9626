"""The one training loop: epochs, early stopping on valid rows, and the learning curve."""

import math
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor

from engine.errors import PalateError
from engine.models.config import GradientConfig
from engine.models.denormals import flushing
from engine.models.stepping import Batch, Loss, Stepper
from engine.progress import CurvePoint, Progress, Report, silent

MAX_EXTENSIONS = 6
Batches = Callable[[], Iterable[Batch]]


@dataclass(frozen=True)
class Measure:
    """What a stage is judged by on valid rows."""

    name: str
    compute: Callable[[], float]
    higher_is_better: bool = True


@dataclass(frozen=True)
class Stage:
    """One run of gradient descent, with Adam, on the sum of `losses`.

    batches: gives one epoch. Each loss is called with a batch's tensors as its arguments.
    measure: None runs every epoch and keeps the last.
    averaging: validate and keep a moving average of the weights, with this decay per step.
    static: batches have few distinct shapes and the losses never wait for the device (no `.item()`, no
        boolean indexing), so that on a GPU a step can be captured as a CUDA graph. The losses must then
        share no intermediate tensor, since they run side by side.
    min_epochs: training never stops early before this epoch, as on a plateau.
    """

    name: str
    parameters: Sequence[Tensor]
    batches: Batches
    losses: Sequence[Loss]
    schedule: GradientConfig
    measure: Measure | None
    averaging: float = 0.0
    static: bool = False
    min_epochs: int = 0


class Trainer:
    """Runs a model's stages and choices, and records what the valid rows decided.

    validate: the NDCG@10 of a scorer on valid rows; None when there are none to look at.
    decisions: those of an earlier fit, to follow in place of validating.
    """

    def __init__(
        self,
        validate: Callable[[Any], float] | None,
        report: Report = silent,
        decisions: dict[str, float] | None = None,
    ) -> None:
        self.validate = validate
        self.report = report
        self.decisions = dict(decisions or {})
        self.curve: list[CurvePoint] = []
        self._started = time.perf_counter()

    def ranking(self, scorer: Callable[[], object]) -> Measure:
        """The usual measure: how well the scorer, made afresh each time, ranks the valid rows."""
        return Measure("NDCG@10", lambda: self.validate(scorer()) if self.validate else math.nan)

    @torch.no_grad()
    def choose(
        self,
        name: str,
        options: Sequence[float],
        scorer: Callable[[float], object],
        extend: float = 0,
        margin: float = 0,
    ) -> float:
        """The option whose scorer ranks the valid rows best; without valid rows, the first.

        extend: while the best option is the least or the greatest, also try one further out by this factor.
        margin: the share by which another option must beat the first.
        """
        if self.validate and len(options) > 1:
            results: dict[float, float] = {}
            waiting = list(options)
            while waiting:
                self.report(Progress(f"Choosing {name}", len(results), len(results) + len(waiting)))
                option = waiting.pop(0)
                results[option] = self.validate(scorer(option)) * (1 if results else 1 + margin)
                self.decisions[name] = best = max(results, key=results.__getitem__)
                if extend and not waiting and len(results) < len(options) + MAX_EXTENSIONS:
                    waiting = [best * extend] * (best == max(results)) + [best / extend] * (
                        best == min(results)
                    )
        return self.decisions.setdefault(name, options[0])

    def run(self, stage: Stage) -> None:
        """Train, and leave the parameters as they were at the best validation."""
        rate = stage.schedule.learning_rate
        stepper = Stepper(stage.parameters, stage.losses, rate, stage.averaging, stage.static)
        if stage.parameters[0].is_cuda:
            self._epochs(stage, stepper, lambda batches: stepper.epoch(batches()))
        else:
            with flushing(stepper.epoch) as run_epoch:
                self._epochs(stage, stepper, run_epoch)

    def _epochs(self, stage: Stage, stepper: Stepper, run_epoch: Callable[[Batches], float]) -> None:
        schedule, measure = stage.schedule, stage.measure if self.validate else None
        decision = f"{stage.name} epochs"
        epochs = int(self.decisions.setdefault(decision, schedule.epochs))
        best, best_weights, stale = -math.inf, None, 0
        self.report(Progress(stage.name, 0, epochs))
        for epoch in range(1, epochs + 1):
            loss = run_epoch(stage.batches)
            if not math.isfinite(loss) or not stepper.is_finite():
                raise PalateError(
                    f"Training diverged in epoch {epoch} of {stage.name}: the loss is not a finite number "
                    f"(NaN). Lower the learning rate from {schedule.learning_rate:g}. Nothing was saved."
                )
            valid = None
            if measure and (epoch % schedule.validate_every == 0 or epoch == epochs):
                with torch.no_grad(), stepper.averaged():
                    valid = measure.compute()
                merit = valid if measure.higher_is_better else -valid
                if merit >= best:
                    best, best_weights, stale = merit, stepper.snapshot(), 0
                    self.decisions[decision] = epoch
                elif epoch >= stage.min_epochs:
                    stale += 1
            seconds = time.perf_counter() - self._started
            self.curve.append(
                CurvePoint(stage.name, epoch, seconds, loss, measure.name if measure else "", valid)
            )
            self.report(Progress(stage.name, epoch, epochs, self.curve[-1]))
            if stale >= schedule.patience:
                break
        stepper.finish(best_weights or stepper.snapshot())
