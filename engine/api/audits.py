"""A recommender's audit, and the choices that a data set offers for one."""

import typing
from collections.abc import Mapping
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from engine.analysis.attributes import counted, default_attribute
from engine.analysis.audit.map import Box, by_selection
from engine.analysis.audit.measures import Measures
from engine.analysis.audit.result import Audit
from engine.analysis.calibration.calibrator import K
from engine.analysis.calibration.sharing import Sample
from engine.analysis.groups.attribute_rules import THRESHOLDS
from engine.analysis.groups.rules import group_users, rules
from engine.data.dataset import Dataset
from engine.errors import PalateError
from engine.evaluation.result import Evaluation, Protocol
from engine.models.config import Abilities
from engine.progress import Report
from engine.store.results import Results


class Audited(typing.Protocol):
    """What an audit asks of a Recommender."""

    data: Dataset
    results: Results
    abilities: Abilities
    name: str
    label: str
    kind: str

    @property
    def source(self) -> dict[str, str]: ...
    @property
    def notes(self) -> list[str]: ...
    @property
    def warnings(self) -> list[str]: ...
    @property
    def sample(self) -> Sample: ...
    def evaluate(self, protocol: Protocol, report: Report) -> Evaluation: ...
    def result_name(self, protocol: Protocol) -> str: ...
    def component_attention(self, users: np.ndarray, lists: np.ndarray) -> pd.DataFrame | None: ...


class Options(NamedTuple):
    """The values that `Recommender.audit` takes, each with its label. The first of each is the default."""

    attributes: dict[str, str]
    rules: dict[str, str]
    thresholds: tuple[int, ...]


def options(data: Dataset, attribute: str | None = None) -> Options:
    """Raises PalateError for an unknown attribute."""
    titles = {name: one.title for name, one in data.attributes.items()}
    return Options(titles, rules(data, attribute), THRESHOLDS)


def audit(
    recommender: Audited,
    measured: dict[Any, Measures],
    rule: str | None,
    threshold: int,
    estimated: bool,
    box: object,
    protocol: Protocol,
    report: Report,
    attribute: str | None = None,
    against: Audited | None = None,
) -> Audit:
    """See `Recommender.audit`. `measured` keeps what does not depend on the groups for the next call."""
    data = recommender.data
    if protocol.name != "full":
        raise PalateError("An audit judges whole lists, which the sampled protocol lacks. Use the full one.")
    if against is not None and not (hasattr(against, "evaluate") and against.data.digest == data.digest):
        raise PalateError("`against` takes another recommender of the same data set, from `Workspace.load`.")
    column = default_attribute(data) if attribute is None else counted(data, attribute).name
    grouping = group_users(data, rule, threshold, estimated, column)
    region = None if box is None else Box.of(box)
    if (key := (protocol, column, estimated)) not in measured:
        evaluation = recommender.evaluate(protocol, report)
        measured[key] = Measures(evaluation, column, estimated, partial(_attention, recommender, evaluation))
    measures, other = measured[key], None
    notes, warnings = recommender.notes, recommender.warnings
    if against is not None:
        names = (recommender.name, against.name)
        labels = (recommender.label, against.label) if len(set(names)) == 1 else names
        other = labels, against.evaluate(protocol, report).lists
        notes = [*notes, *(f"Of {labels[1]}: {note}" for note in against.notes)]
        warnings = [*warnings, *(f"Of {labels[1]}: {warning}" for warning in against.warnings)]
    return Audit(
        measures,
        by_selection(measures, region) if region else grouping,
        recommender.source | {"protocol": protocol.name, "split": protocol.split.name.lower()},
        notes,
        warnings,
        other,
        recommender.kind == "calibrated",
        lambda: recommender.sample,
    )


def _attention(recommender: Audited, evaluation: Evaluation) -> Mapping[str, np.ndarray]:
    """The one part of an audit that needs the weights, and so the one that is stored."""

    def compute() -> dict[str, np.ndarray]:
        found = recommender.component_attention(evaluation.users, evaluation.lists[:, :K])
        return {} if found is None else {str(name): column.to_numpy() for name, column in found.items()}

    name = f"audit-{recommender.result_name(evaluation.protocol)}-attention"
    return recommender.results.get(name, compute) if recommender.abilities.attention else {}
