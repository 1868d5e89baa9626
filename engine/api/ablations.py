"""SCHGN's Table 5 for an audit's groups: from two whole-data checkpoints, or trained on each apart."""

import hashlib
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from engine.analysis.audit.ablation import Cell, ablation, accuracy
from engine.analysis.audit.map import Box
from engine.analysis.audit.measures import ACCURACY_METRICS
from engine.analysis.audit.result import Audit
from engine.api.recommender import Recommender
from engine.api.tasks import Settings, recommender_for, settings_of
from engine.api.workspace import Workspace
from engine.data.dataset import Split
from engine.evaluation.fusion import Arrays
from engine.evaluation.result import Protocol
from engine.jobs.job import Request
from engine.models.registry import entry
from engine.progress import Report, in_turn, silent
from engine.store.checkpoints import Spec

MODEL = "schgn"
SIDES = ("with", "without")


def calorie_pair(recommender: Recommender) -> list[Spec]:
    """These settings with calories and without, or nothing for another model or data without calories."""
    spec, data = recommender.checkpoint.spec, recommender.data
    if spec.model != MODEL or not data.has_calories:
        return []
    settings = spec.config.model_dump()
    others = [part for part in settings.pop("without") if part != "calories"]
    return [Spec.of(data, MODEL, **settings, without=parts) for parts in (others, [*others, "calories"])]


def whole_data(
    workspace: Workspace, name: str, recommender: Recommender, audit: Audit, report: Report | None = None
) -> list[Cell]:
    """Empty unless both checkpoints are trained, and evaluated already or now under `report`."""
    found = [checkpoint for spec in calorie_pair(recommender) if (checkpoint := workspace.find(name, spec))]
    pair = [workspace.open(name, checkpoint, recommender.device) for checkpoint in found]
    protocol = audit.measures.evaluation.protocol
    if len(pair) < len(SIDES) or not (report or all(side.is_evaluated(protocol) for side in pair)):
        return []
    return ablation(audit, *(accuracy(side.evaluate(protocol, report or silent)) for side in pair))


def is_trained_apart(recommender: Recommender, audit: Audit) -> bool:
    return recommender.results.has(_result_name(audit))


def apart(recommender: Recommender, audit: Audit, report: Report = silent) -> list[Cell]:
    """As in the paper. Trains two models per group the first time, and keeps only their accuracy."""
    arrays = recommender.results.get(_result_name(audit), lambda: _train_apart(recommender, audit, report))
    users = audit.measures.evaluation.users
    return ablation(audit, *(pd.DataFrame(arrays[side], users, ACCURACY_METRICS) for side in SIDES))


def training_apart(name: str, recommender: Recommender, audit: Audit, choices: dict[str, Any]) -> Request:
    """choices: the keywords of `Recommender.audit` that made these groups."""
    return Request.of(
        train_apart,
        f"Training {recommender.label} on each group of {name}",
        name=name,
        settings=settings_of(recommender.checkpoint.spec),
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
    recommender, box = recommender_for(workspace, name, settings), choices.pop("box", None)
    audit = recommender.audit(
        **choices, box=box and Box(*box), protocol=Protocol(max_users=sample), report=report
    )
    apart(recommender, audit, report)


def _train_apart(recommender: Recommender, audit: Audit, report: Report) -> Arrays:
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
        for side, spec in zip(SIDES, calorie_pair(recommender), strict=True):
            step = next(reports)
            if not own.train.nnz:
                continue
            model = fit(entry(MODEL).model, spec.config, own, pick_device(recommender.device), step).model
            arrays[side][audit.members[group]] = accuracy(evaluate(model.scorer(), own, report=step))
    return arrays


def _result_name(audit: Audit) -> str:
    members = audit.grouping.codes.astype(np.int64).tobytes() + audit.measures.evaluation.users.tobytes()
    return f"apart-{hashlib.sha256(members).hexdigest()[:16]}"
