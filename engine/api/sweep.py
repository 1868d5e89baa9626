"""The checkpoints behind the Tune page and the ablations, and filling in those that are missing."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import product
from typing import Any

from engine.api.context import DatasetContext
from engine.api.trained import Trained
from engine.data.dataset import Dataset
from engine.errors import PalateError
from engine.evaluation.result import PROTOCOLS, Protocol
from engine.models.registry import MODELS
from engine.progress import Report, silent
from engine.store.spec import Spec

EXTRA_SEEDS = (1, 2)


def ablations(data: Dataset, whole: Spec) -> dict[str, Spec]:
    """`whole` without each of the parts that its paper leaves out in turn."""
    specs = {part: whole.varied(data, **changes) for part, changes in whole.config.ablations(data).items()}
    return {part: spec for part, spec in specs.items() if spec != whole}


def essentials(data: Dataset, default: Spec) -> list[Spec]:
    """A checkpoint, its ablations and its extra seeds."""
    seeds = [default.config.seed + extra for extra in EXTRA_SEEDS if MODELS[default.model].seeded]
    return [default, *ablations(data, default).values(), *(default.varied(data, seed=seed) for seed in seeds)]


def grid(data: Dataset, model: str | None = None, **settings: Any) -> list[Spec]:
    """The essentials of a model's default and every combination of the settings that it declares.

    `settings` apply to them all. The most telling come first, so that half a sweep is already of use.
    """
    default = Spec.of(data, model or default_models(data)[-1], **settings)
    axes = default.config.grid(data)
    combinations = [dict(zip(axes, values, strict=True)) for values in product(*axes.values())]
    combinations.sort(
        key=lambda changes: sum(value != default.settings[name] for name, value in changes.items())
    )
    specs = [*essentials(data, default), *(default.varied(data, **changes) for changes in combinations)]
    return list(dict.fromkeys(specs))


def fill(
    context: DatasetContext,
    specs: list[Spec],
    device: str = "auto",
    all_users: bool = False,
    report: Report = silent,
) -> Iterator[Trained]:
    """Train and evaluate each in turn. What is stored is kept, so an interrupted sweep resumes."""
    data = context.data
    protocols = [Protocol.affordable(data, protocol) for protocol in PROTOCOLS if data.test.nnz]
    if all_users:
        protocols = [replace(protocol, max_users=None) for protocol in protocols]
    for spec in specs:
        recommender = context.train(spec, device, report)
        for protocol in protocols:
            if not recommender.is_evaluated(protocol):
                recommender.evaluate(protocol, report)
            # Tune's slider reads this. Seeds and ablations get theirs when someone asks.
            if recommender.fusion_alpha is not None and not spec.changes.keys() & {"seed", "without"}:
                recommender.fusion_sweep(protocol, report)
        recommender.results.require_stored()
        yield recommender


def default_models(data: Dataset) -> tuple[str, ...]:
    """The quickest first, so that the pages have something to show within seconds, and the main one last."""
    return "popularity", "ease", "schgn" if data.has_recipes else "bcpmlp"


def untrained_models(context: DatasetContext, models: Iterable[str] = MODELS) -> tuple[list[Spec], list[str]]:
    """The default of each model that has no checkpoint, and the reasons of those that do not fit the data."""
    data, trained = context.data, {found.model for found in context.checkpoints}
    specs, refusals = [], []
    for model in (model for model in models if model not in trained):
        try:
            spec = Spec.of(data, model)
            MODELS[spec.model].model.check(data, spec.config)
            specs.append(spec)
        except PalateError as error:
            refusals.append(str(error))
    return specs, refusals
