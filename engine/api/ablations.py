"""Do calories help each of an audit's groups? From two whole-data checkpoints, or trained on each apart."""

import hashlib
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from engine.analysis.audit.ablation import Ablation, accuracy
from engine.analysis.audit.measures import ACCURACY_METRICS
from engine.analysis.audit.result import Audit
from engine.api.context import DatasetContext
from engine.api.recommender import Recommender
from engine.api.tasks import recommender_for, reference_of
from engine.api.workspace import Workspace
from engine.data.attributes import CALORIES
from engine.data.dataset import Dataset, Split
from engine.errors import PalateError
from engine.evaluation.result import Protocol
from engine.jobs.job import Request
from engine.models.registry import MODELS, entry
from engine.progress import Report, in_turn, silent
from engine.store.spec import Settings, Spec

SIDES = ("with", "without")


def calorie_pair(context: DatasetContext, recommender: Recommender) -> list[Spec]:
    """The recommender's settings with calories and without, or nothing where it has no such pair."""
    if recommender.checkpoint is None:
        return []
    spec = recommender.checkpoint.spec
    if bare := _without_calories(spec, context.data):
        return [spec, bare]
    kin = (checkpoint.spec for checkpoint in context.checkpoints if checkpoint.model == spec.model)
    return next(([full, spec] for full in kin if _without_calories(full, context.data) == spec), [])


def default_spec(context: DatasetContext) -> Spec | None:
    """The first checkpoint, or else the first model's defaults, that can be trained without calories."""
    specs = [checkpoint.spec for checkpoint in context.checkpoints]
    for model in MODELS:
        with suppress(PalateError):  # A model may refuse these data.
            specs.append(Spec.of(context.data, model))
    return next((spec for spec in specs if _without_calories(spec, context.data)), None)


def whole_data(
    context: DatasetContext, recommender: Recommender, audit: Audit, report: Report | None = None
) -> Ablation | None:
    """None unless both checkpoints are trained, and evaluated already or now under `report`."""
    found = filter(None, map(context.find, calorie_pair(context, recommender)))
    pair = [context.open(checkpoint, recommender.device) for checkpoint in found]
    protocol = audit.measures.evaluation.protocol
    if (
        len(pair) < len(SIDES)
        or not audit.judged
        or not (report or all(side.is_evaluated(protocol) for side in pair))
    ):
        return None
    return Ablation.of(audit, *(accuracy(side.evaluate(protocol, report or silent)) for side in pair))


def is_trained_apart(recommender: Recommender, audit: Audit) -> bool:
    return recommender.results.has(_result_name(audit))


def apart(
    context: DatasetContext, recommender: Recommender, audit: Audit, report: Report = silent
) -> Ablation:
    """As in the SCHGN paper. Trains two models per group the first time, and keeps only their accuracy."""
    pair = calorie_pair(context, recommender)
    arrays = recommender.results.get(
        _result_name(audit), lambda: _train_apart(pair, recommender.device, audit, report)
    )
    users = audit.measures.evaluation.users
    return Ablation.of(audit, *(pd.DataFrame(arrays[side], users, ACCURACY_METRICS) for side in SIDES))


def training_apart(name: str, recommender: Recommender, audit: Audit, choices: dict[str, Any]) -> Request:
    """choices: the keywords of `Recommender.audit` that made these groups."""
    return Request.of(
        train_apart,
        f"Training {recommender.label} on each group of {name}",
        name=name,
        settings=reference_of(recommender),
        sample=audit.measures.evaluation.protocol.max_users,
        choices=choices,
    )


def train_apart(
    workspace: Workspace,
    report: Report,
    name: str,
    settings: Settings,
    sample: int | None,
    choices: dict[str, Any],
) -> None:
    recommender = recommender_for(workspace, name, settings)
    audit = recommender.audit(**choices, protocol=Protocol(max_users=sample), report=report)
    apart(workspace.context(name), recommender, audit, report)
    recommender.results.require_stored()


def _without_calories(spec: Spec, data: Dataset) -> Spec | None:
    changes = spec.config.ablations(data).get(CALORIES)
    return spec.varied(data, **changes) if changes else None


def _train_apart(pair: list[Spec], device: str, audit: Audit, report: Report) -> dict[str, np.ndarray]:
    from engine.evaluation.protocols import evaluate
    from engine.evaluation.selection import fit
    from engine.models.devices import pick_device

    data, users = audit.data, audit.measures.evaluation.users
    wanted = (data.rows["split"] != Split.TEST) | data.rows["user"].isin(users)
    arrays = {side: np.full((len(users), len(ACCURACY_METRICS)), np.nan) for side in SIDES}
    reports = in_turn(report, [f"{group.label}, {side} calories" for group in audit.judged for side in SIDES])
    for group in audit.judged:
        inside = audit.grouping.codes[data.rows["user"]] == audit.grouping.groups.index(group)
        own = replace(data, rows=data.rows[wanted & inside].reset_index(drop=True))
        for side, spec in zip(SIDES, pair, strict=True):
            step = next(reports)
            if not own.train.nnz:
                continue
            model = fit(entry(spec.model).model, spec.config, own, pick_device(device), step).model
            arrays[side][audit.members[group]] = accuracy(evaluate(model.scorer(), own, report=step))
    return arrays


def _result_name(audit: Audit) -> str:
    """Covers the calories too: a checkpoint that does not read them keeps its results when they change."""
    arrays = audit.grouping.codes.astype(np.int64), audit.measures.evaluation.users, audit.data.calories
    return f"apart-{hashlib.sha256(b''.join(array.tobytes() for array in arrays)).hexdigest()[:16]}"
