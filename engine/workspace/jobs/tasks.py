"""The requests that several pages make, each beside the task that it runs."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from engine.data.dataset import Split
from engine.evaluation.result import Protocol
from engine.progress import Report
from engine.workspace.checkpoints import Spec
from engine.workspace.jobs.job import Request
from engine.workspace.recommender import Recommender
from engine.workspace.workspace import Workspace

Settings = dict[str, Any]


def settings_of(spec: Spec, alpha: float | None = None) -> Settings:
    """A checkpoint, and a fusion α, as a task's argument. `recommender_for` opens it again."""
    return {"model": spec.model, **spec.config.model_dump(mode="json"), "fused_at": alpha}


def recommender_for(workspace: Workspace, name: str, settings: Settings) -> Recommender:
    recommender, alpha = workspace.load(name, **_trained_with(settings)), settings["fused_at"]
    return recommender if alpha is None else recommender.fused_at(alpha)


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
    workspace: Workspace, report: Report, name: str, each: list[Settings], protocol: dict[str, Any]
) -> None:
    chosen = Protocol(**{**protocol, "split": Split(protocol["split"])})
    for settings in each:
        recommender_for(workspace, name, settings).evaluate(chosen, report)


def _trained_with(settings: Settings) -> Settings:
    return {key: value for key, value in settings.items() if key != "fused_at"}
