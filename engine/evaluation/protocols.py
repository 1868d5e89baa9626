"""Running the full and the sampled protocol."""

import time
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from engine.data.dataset import Dataset
from engine.errors import PalateError
from engine.evaluation import metrics
from engine.evaluation.negatives import NegativeSampler
from engine.evaluation.ordering import EXCLUDED, NO_ITEM, standing, top_columns
from engine.evaluation.ranker import Ranker
from engine.evaluation.result import Evaluation, Protocol
from engine.models.base import Scorer
from engine.models.sparse import Rows
from engine.progress import Report, silent

SAMPLED_CELLS = 4  # Drawing and scoring a candidate holds about this many times a catalogue cell's memory.


class _Judged(NamedTuple):
    """One repeat for one chunk of users. `ranks` runs over their held-out rows."""

    lists: np.ndarray
    ranks: np.ndarray
    auc: np.ndarray


def evaluate(
    scorer: Scorer, data: Dataset, protocol: Protocol | None = None, report: Report = silent
) -> Evaluation:
    protocol = protocol or Protocol()
    users = protocol.users(data)
    if not len(users):
        raise PalateError(
            f"This data set has no {protocol.split.name.lower()} rows to evaluate on. "
            "Import it without its split column, or mark some rows in that column."
        )
    started = time.perf_counter()
    ranker, held_out = Ranker(scorer, data, protocol.split), protocol.held_out(data)
    held = Rows(held_out).to(scorer.device)
    counts = np.diff(held_out.indptr)[users]
    # Users with like numbers of held-out rows share a chunk, so that little of it is padding.
    order = np.argsort(counts, kind="stable")
    if protocol.name == "full":
        chunks = ranker.chunks(users[order], data.n_items, "Evaluating", report)
        repeats = [
            [_judge(ranker.scores(chunk), chunk, ranker.items, _padded(held, chunk)) for chunk in chunks]
        ]
        short = np.zeros(len(users), bool)
    else:
        sampler = NegativeSampler(data, protocol.negatives, protocol.uniform, scorer.device)
        available = sampler.available.cpu().numpy()[users]
        # Where everyone gets all of their unseen items, further repeats would be copies of the first.
        count = protocol.repeats if (available > protocol.negatives).any() else 1
        width = SAMPLED_CELLS * (protocol.negatives + int(counts.mean()))
        chunks = ranker.chunks(users[order], width, "Evaluating", report)
        repeats = list(
            map(list, zip(*(_sampled(ranker, sampler, held, c, count) for c in chunks), strict=True))
        )
        short = available < protocol.negatives
    lists, ranks, auc = (
        np.stack([np.concatenate([chunk[field] for chunk in repeat]) for repeat in repeats])
        for field in range(3)
    )
    back = np.argsort(order)
    lists, ranks = lists[:, back], ranks[:, np.argsort(np.repeat(order, counts[order]), kind="stable")]
    coverage = np.mean([metrics.coverage(repeat, data.n_items) for repeat in lists], axis=0)
    kept = lists[0] if protocol.name == "full" else lists[0, :, :0]
    timing = np.array(time.perf_counter() - started), np.array(scorer.device.type)
    return Evaluation(
        data, protocol, users, kept, ranks, auc[:, back], lists[:, :, 0].copy(), coverage, short, *timing
    )


def _sampled(
    ranker: Ranker, sampler: NegativeSampler, held: Rows, users: Tensor, repeats: int
) -> list[_Judged]:
    positives = _padded(held, users)
    columns = torch.arange(positives.shape[1], device=users.device).where(positives != NO_ITEM, NO_ITEM)
    catalogue = ranker.scores(users) if repeats * sampler.count >= ranker.data.n_items else None
    judged = []
    for repeat in range(repeats):
        items = torch.cat([positives, sampler.draw(users, repeat)], dim=1)
        real = items.clamp(min=0)
        scores = ranker.scores(users, real) if catalogue is None else catalogue.gather(1, real)
        judged.append(_judge(scores.masked_fill_(items == NO_ITEM, EXCLUDED), users, real, columns))
    return judged


def _judge(scores: Tensor, users: Tensor, items: Tensor, positives: Tensor) -> _Judged:
    """`positives` holds the columns of each row's held-out items, padded with NO_ITEM."""
    real = positives != NO_ITEM
    place = standing(scores, users, items, positives.where(real, positives[:, :1]))
    count = real.sum(1)
    negatives = (scores > EXCLUDED).sum(1) - count
    # Mann-Whitney: among themselves, n positives beat n²/2 columns, counting each one's tie with itself.
    auc = ((place.beaten * real).sum(1) - count.double() ** 2 / 2) / (count * negatives)
    columns = top_columns(scores, users, items, metrics.MAX_K)
    lists = items.expand_as(scores).gather(1, columns.clamp(min=0)).where(columns != NO_ITEM, NO_ITEM)
    return _Judged(*(part.cpu().numpy() for part in (lists.int(), place.rank[real].int(), auc.float())))


def _padded(held: Rows, users: Tensor) -> Tensor:
    counts = held.counts(users)
    real = torch.arange(int(counts.max()), device=users.device) < counts[:, None]
    return torch.full(real.shape, NO_ITEM, device=users.device).masked_scatter(
        real, held.column[held.of(users)[1]]
    )
