"""The constants that pages need: models, metrics, public data sets, colours and the limit on uploads."""

from engine.analysis import colours
from engine.data.limits import UPLOAD_MEGABYTES
from engine.data.publishers import PUBLISHED, published
from engine.evaluation.metrics import (
    KS,
    MAX_K,
    METRICS_AT_K,
    METRICS_WITHOUT_K,
    NEW_NDCG,
    RANK_METRICS,
    parse_metric,
)
from engine.evaluation.result import new_items
from engine.models.registry import MODELS

__all__ = [
    "KS",
    "MAX_K",
    "METRICS_AT_K",
    "METRICS_WITHOUT_K",
    "MODELS",
    "NEW_NDCG",
    "PUBLISHED",
    "RANK_METRICS",
    "UPLOAD_MEGABYTES",
    "colours",
    "new_items",
    "parse_metric",
    "published",
]
