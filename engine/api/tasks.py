"""The requests that several pages make, each beside the task that it runs."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from engine.api.recommender import Recommender
from engine.api.sweep import fill, untrained_models
from engine.api.workspace import Workspace
from engine.data.dataset import Split
from engine.evaluation.result import Protocol
from engine.jobs.job import Request
from engine.progress import Progress, Report, in_turn
from engine.store.checkpoints import Spec

Settings = dict[str, Any]


def settings_of(spec: Spec, alpha: float | None = None) -> Settings:
    """A checkpoint, and a fusion α, as a task's argument. `recommender_for` opens it again."""
    return {"model": spec.model, **spec.config.model_dump(mode="json"), "fused_at": alpha}


def recommender_for(workspace: Workspace, name: str, settings: Settings) -> Recommender:
    return workspace.load(name, **_trained_with(settings)).fused_at(settings["fused_at"])


def training(name: str, spec: Spec) -> Request:
    """Train a checkpoint, and evaluate it so that the pages can show it at once."""
    return Request.of(train, f"Training {spec.label} on {name}", name=name, settings=settings_of(spec))


def train(workspace: Workspace, report: Report, name: str, settings: Settings) -> None:
    recommender = workspace.train(name, report=report, **_trained_with(settings))
    if recommender.data.test.nnz:
        recommender.evaluate(Protocol.affordable(recommender.data), report)


def evaluating(name: str, recommenders: Sequence[Recommender], protocol: Protocol) -> Request:
    what = recommenders[0].label if len(recommenders) == 1 else f"{len(recommenders)} checkpoints"
    each = [settings_of(recommender.checkpoint.spec, recommender.alpha) for recommender in recommenders]
    return Request.of(
        evaluate, f"Measuring {what} on {name}", name=name, each=each, protocol=asdict(protocol)
    )


def evaluate(
    workspace: Workspace, report: Report, name: str, each: list[Settings], protocol: Settings
) -> None:
    chosen = _protocol(protocol)
    unloaded = (recommender_for(workspace, name, settings) for settings in each)
    waiting = [recommender for recommender in unloaded if not recommender.is_evaluated(chosen)]
    reports = in_turn(report, [recommender.label for recommender in waiting])
    while waiting:  # Each is let go of once it is done, with its weights.
        waiting.pop(0).evaluate(chosen, next(reports))


def auditing(name: str, recommender: Recommender) -> Request:
    """Judge every user, and store all else that is slow in an audit, so that no page has to wait for it."""
    settings = settings_of(recommender.checkpoint.spec, recommender.alpha)
    return Request.of(audit, f"Auditing {recommender.label} on all of {name}", name=name, settings=settings)


def audit(workspace: Workspace, report: Report, name: str, settings: Settings) -> None:
    measures = recommender_for(workspace, name, settings).audit(protocol=Protocol(), report=report).measures
    report(Progress("Reading the attention and trying the fix", 0, 0))
    _ = measures.attention, measures.has_calories and measures.sweep


def sweeping(name: str, specs: Sequence[Spec]) -> Request:
    """Name them all, trained or not, so that it stays the same job as it works through them."""
    title = f"Training the variants of {specs[0].label} on {name}"
    return Request.of(sweep, title, name=name, each=[settings_of(spec) for spec in specs])


def sweep(workspace: Workspace, report: Report, name: str, each: list[Settings]) -> None:
    specs = [workspace.spec(name, **_trained_with(settings)) for settings in each]
    specs = [spec for spec in specs if not workspace.find(name, spec)]
    for spec, inner in zip(specs, in_turn(report, [spec.label for spec in specs]), strict=True):
        next(fill(workspace, name, [spec], report=inner))


def completing(name: str, which: str, models: Sequence[str]) -> Request:
    """Train those of `models` that have no checkpoint. The result says which do not fit the data, and why."""
    return Request.of(complete, f"Training the {which} models on {name}", name=name, models=models)


def complete(workspace: Workspace, report: Report, name: str, models: list[str]) -> list[str]:
    specs, refusals = untrained_models(workspace, name, models)
    for spec, inner in zip(specs, in_turn(report, [spec.label for spec in specs]), strict=True):
        train(workspace, inner, name, settings_of(spec))
    return refusals


def fusing(name: str, spec: Spec, protocol: Protocol) -> Request:
    title = f"Measuring {spec.label} at every fusion α"
    return Request.of(fuse, title, name=name, settings=settings_of(spec), protocol=asdict(protocol))


def fuse(workspace: Workspace, report: Report, name: str, settings: Settings, protocol: Settings) -> None:
    recommender_for(workspace, name, settings).fusion_sweep(_protocol(protocol), report)


def _protocol(fields: Settings) -> Protocol:
    return Protocol(**{**fields, "split": Split(fields["split"])})


def _trained_with(settings: Settings) -> Settings:
    return {key: value for key, value in settings.items() if key != "fused_at"}
