"""A checkpoint's audit, with what is slow in it stored beside the checkpoint's other results."""

import json
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from engine.analysis.audit.map import Box, by_selection
from engine.analysis.audit.measures import Measures
from engine.analysis.audit.result import Audit
from engine.analysis.groups.rules import group_users
from engine.api.workspace import DEMO
from engine.errors import PalateError
from engine.evaluation.result import Protocol
from engine.models.schgn.config import SchgnConfig
from engine.progress import Report

if TYPE_CHECKING:
    from engine.api.recommender import Recommender


def audit(
    recommender: "Recommender",
    measured: dict[tuple[Protocol, bool], Measures],
    rule: str | None,
    threshold: int,
    estimated: bool,
    box: Box | None,
    protocol: Protocol | None,
    report: Report,
) -> Audit:
    """See `Recommender.audit`. `measured` keeps what does not depend on the groups for the next call."""
    grouping = group_users(recommender.data, rule, threshold, estimated)
    if protocol is None:
        everyone = Protocol()
        protocol = everyone if recommender.is_evaluated(everyone) else Protocol.affordable(recommender.data)
    if (protocol, estimated) not in measured:
        measured[protocol, estimated] = measure(recommender, protocol, estimated, report)
    measures = measured[protocol, estimated]
    return Audit(measures, by_selection(measures, box) if box else grouping, source(recommender, protocol))


def measure(recommender: "Recommender", protocol: Protocol, estimated: bool, report: Report) -> Measures:
    if protocol.name != "full":
        raise PalateError("An audit judges whole lists, which the sampled protocol lacks. Use the full one.")
    # Pages keep audits for longer than models, so nothing below holds on to the recommender itself.
    data, checkpoint, results = recommender.data, recommender.checkpoint, recommender.results
    prefix = f"audit-{recommender.result_name(protocol)}"

    def attend(users: np.ndarray, lists: np.ndarray) -> pd.DataFrame | None:
        from engine.analysis.explanation import component_attention

        return component_attention(checkpoint.load(data).scorer(), users, lists)

    return Measures(
        recommender.evaluate(protocol, report),
        estimated,
        attend if isinstance(checkpoint.spec.config, SchgnConfig) else None,
        lambda name, compute: results.get(f"{prefix}-{name}", compute),
    )


def source(recommender: "Recommender", protocol: Protocol) -> dict[str, str]:
    """All that is needed to tell this audit from another, and to make it again."""
    checkpoint = recommender.checkpoint
    name = checkpoint.folder.parents[2].name
    return {
        "dataset": f"{name} (simulated diners)" if name == DEMO else name,
        "data_digest": recommender.data.digest,
        "checkpoint": recommender.label,
        "weights_digest": checkpoint.weights_digest,
        "settings": json.dumps(checkpoint.spec.config.model_dump(mode="json")),
        "protocol": protocol.name,
        "split": protocol.split.name.lower(),
    }
