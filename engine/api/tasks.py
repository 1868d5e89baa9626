"""The requests that several pages make, each beside the task that it runs."""

from collections.abc import Sequence
from dataclasses import asdict

from engine.api.recommender import Recommender
from engine.api.sweep import fill, untrained_models
from engine.api.trained import Trained
from engine.api.workspace import Device, Workspace
from engine.data.dataset import Split
from engine.evaluation.result import Protocol
from engine.jobs.job import Request
from engine.progress import Progress, Report, in_turn
from engine.store.spec import Settings, Spec


def settings_of(spec: Spec) -> Settings:
    """What to train, as a task's argument."""
    return {"model": spec.model, **spec.settings}


def reference_of(recommender: Recommender) -> Settings:
    """A recommender as a task's argument. `recommender_for` opens it again."""
    return {"model": recommender.key, "fused_at": recommender.alpha}


def recommender_for(workspace: Workspace, name: str, reference: Settings) -> Recommender:
    settings = dict(reference)
    alpha = settings.pop("fused_at", None)
    return workspace.load(name, **settings).fused_at(alpha)


def training(name: str, spec: Spec, device: str = "auto") -> Request:
    """Train a checkpoint, and evaluate it so that the pages can show it at once."""
    title = f"Training {spec.label} on {name}"
    return Request.of(train, title, name=name, settings=settings_of(spec), device=device)


def train(
    workspace: Workspace, report: Report, name: str, settings: Settings, device: Device = "auto"
) -> None:
    recommender = workspace.train(name, device=device, report=report, **settings)
    if recommender.data.test.nnz:
        recommender.evaluate(Protocol.affordable(recommender.data), report)
        recommender.results.require_stored()


def evaluating(name: str, recommenders: Sequence[Recommender], protocol: Protocol) -> Request:
    what = recommenders[0].label if len(recommenders) == 1 else f"{len(recommenders)} checkpoints"
    each = [reference_of(recommender) for recommender in recommenders]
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
        recommender = waiting.pop(0)
        recommender.evaluate(chosen, next(reports))
        recommender.results.require_stored()


def auditing(name: str, recommender: Recommender) -> Request:
    """Judge every user, and store all else that is slow in an audit, so that no page has to wait for it."""
    settings = reference_of(recommender)
    return Request.of(audit, f"Auditing {recommender.label} on all of {name}", name=name, settings=settings)


def audit(workspace: Workspace, report: Report, name: str, settings: Settings) -> None:
    recommender = recommender_for(workspace, name, settings)
    found = recommender.audit(protocol=Protocol(), report=report)
    report(Progress("Reading the attention and trying the fix", 0, 0))
    found.to_json()
    recommender.results.require_stored()


def sweeping(name: str, specs: Sequence[Spec], device: str = "auto") -> Request:
    """Name them all, trained or not, so that it stays the same job as it works through them."""
    title = f"Training the variants of {specs[0].label} on {name}"
    return Request.of(sweep, title, name=name, each=[settings_of(spec) for spec in specs], device=device)


def sweep(workspace: Workspace, report: Report, name: str, each: list[Settings], device: Device) -> None:
    context = workspace.context(name)
    specs = [workspace.spec(name, **settings) for settings in each]
    specs = [spec for spec in specs if not context.find(spec)]
    for spec, inner in zip(specs, in_turn(report, [spec.label for spec in specs]), strict=True):
        next(fill(context, [spec], device, report=inner))


def completing(name: str, which: str, models: Sequence[str], device: str = "auto") -> Request:
    """Train those of `models` that have no checkpoint. The result says which do not fit the data, and why."""
    title = f"Training the {which} models on {name}"
    return Request.of(complete, title, name=name, models=models, device=device)


def complete(workspace: Workspace, report: Report, name: str, models: list[str], device: Device) -> list[str]:
    specs, refusals = untrained_models(workspace.context(name), models)
    for spec, inner in zip(specs, in_turn(report, [spec.label for spec in specs]), strict=True):
        train(workspace, inner, name, settings_of(spec), device)
    return refusals


def fusing(name: str, spec: Spec, protocol: Protocol) -> Request:
    title = f"Measuring {spec.label} at every {spec.config.abilities.knob}"
    return Request.of(fuse, title, name=name, key=spec.key, protocol=asdict(protocol))


def fuse(workspace: Workspace, report: Report, name: str, key: str, protocol: Settings) -> None:
    recommender = workspace.load(name, key)
    assert isinstance(recommender, Trained)
    recommender.fusion_sweep(_protocol(protocol), report)
    recommender.results.require_stored()


def _protocol(fields: Settings) -> Protocol:
    return Protocol(**{**fields, "split": Split(fields["split"])})
