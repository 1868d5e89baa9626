"""The types of what the API takes and returns, so that a page imports nothing from beneath it."""

from engine.analysis.audit.ablation import Ablation
from engine.analysis.audit.findings import Finding
from engine.analysis.audit.fix import STRENGTHS, Fix
from engine.analysis.audit.map import Box
from engine.analysis.audit.overview import GroupGap, Overview
from engine.analysis.audit.pairing import Pairing
from engine.analysis.audit.result import Audit
from engine.analysis.comparison.standings import Run
from engine.analysis.diners import Starter
from engine.analysis.exposure import Exposure
from engine.analysis.groups.grouping import EVERYONE, Group
from engine.analysis.outcome import Outcome
from engine.analysis.profile import Profile
from engine.analysis.reasons import Explanation
from engine.data.attributes import Attribute
from engine.data.dataset import Dataset
from engine.evaluation.intervals import Estimate
from engine.evaluation.result import Evaluation, Protocol
from engine.jobs.job import Job, Request
from engine.store.checkpoints import Checkpoint
from engine.store.spec import Spec

__all__ = [
    "EVERYONE",
    "STRENGTHS",
    "Ablation",
    "Attribute",
    "Audit",
    "Box",
    "Checkpoint",
    "Dataset",
    "Estimate",
    "Evaluation",
    "Explanation",
    "Exposure",
    "Finding",
    "Fix",
    "Group",
    "GroupGap",
    "Job",
    "Outcome",
    "Overview",
    "Pairing",
    "Profile",
    "Protocol",
    "Request",
    "Run",
    "Spec",
    "Starter",
]
