"""Fitting a model so that valid rows make its choices and test rows touch nothing."""

import time
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import torch

from engine.data.dataset import Dataset, Split
from engine.data.splits import with_stand_in_valid
from engine.errors import PalateError
from engine.evaluation.crossings import sweep
from engine.evaluation.fusion import best_alpha
from engine.evaluation.metrics import list_metric
from engine.evaluation.protocols import evaluate
from engine.evaluation.ranker import Ranker
from engine.evaluation.result import Protocol
from engine.models.base import Model, Scorer
from engine.models.config import Config
from engine.models.trainer import Trainer
from engine.progress import CurvePoint, Report, silent

VALIDATION = Protocol(split=Split.VALID, max_users=6500)


@dataclass(frozen=True)
class Fit:
    """valid: each metric's mean on valid rows, or on their stand-in before the final fit.

    valid_by_alpha: the same at each fusion α, for a model that has one.
    """

    model: Model[Any]
    curve: list[CurvePoint]
    decisions: dict[str, float]
    valid: dict[str, float]
    seconds: float
    valid_by_alpha: dict[str, list[float]] = field(default_factory=dict)


def fit(
    kind: type[Model[Any]],
    config: Config,
    data: Dataset,
    device: torch.device,
    report: Report = silent,
    half: bool = False,
) -> Fit:
    """half: round the weights to float16, so that what is measured is what will be stored."""
    if not data.train.nnz:
        raise PalateError("This data set has no train rows to learn from. Mark some in its split column.")
    with device:
        kind.check(data, config)
    started = time.perf_counter()
    visible = data.without_test()
    choosing = visible if visible.valid.nnz else with_stand_in_valid(visible)
    users = VALIDATION.users(choosing)

    def validate(scorer: Scorer) -> float:
        lists = Ranker(scorer, choosing, Split.VALID).lists(users, 10)
        return float(np.mean(list_metric("ndcg@10", lists.items, choosing.valid[users])))

    trainer = Trainer(validate if len(users) else None, report)
    model = _train(kind, config, choosing, device, trainer, half)
    by_alpha = {}
    if knob := config.abilities.knob:
        by_alpha = sweep(model.scorer(), choosing, VALIDATION, report).means() if len(users) else {}
        trainer.decisions[knob] = model.set_knob(best_alpha(by_alpha, "ndcg@10"))
    summary = evaluate(model.scorer(), choosing, VALIDATION, report).summary() if len(users) else {}
    if choosing is not visible and len(users):
        model = _train(kind, config, visible, device, Trainer(None, report, trainer.decisions), half)
    valid = {name: value.mean for name, value in summary.items()}
    return Fit(model, trainer.curve, trainer.decisions, valid, time.perf_counter() - started, by_alpha)


def _train(
    kind: type[Model[Any]], config: Config, data: Dataset, device: torch.device, trainer: Trainer, half: bool
) -> Model[Any]:
    with torch.random.fork_rng([device] if device.type == "cuda" else []):
        torch.manual_seed(config.seed)
        model = kind(data, config).to(device)
        model.fit(trainer)
    if half:
        for tensor in model.state_dict().values():
            tensor.copy_(tensor.half() if tensor.is_floating_point() else tensor)
    return model.requires_grad_(False).eval()
