"""Running the full and the sampled protocol."""

import time
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from engine.data.dataset import Dataset, Split
from engine.evaluation import metrics
from engine.evaluation.negatives import NegativeSampler
from engine.evaluation.ordering import EXCLUDED, NO_ITEM, standing, top_columns
from engine.evaluation.ranker import Ranker
from engine.evaluation.result import Evaluation, Protocol, new_items
from engine.models.base import Scorer
from engine.models.sparse import Rows
from engine.progress import Report, silent

HELD_OUT_BANDS = (32, 256)  # A GPU's chunk holds everyone, and one busy user would pad all the others.
SAMPLED_CELLS = 4  # Drawing and scoring a candidate holds about this many times a catalogue cell's memory.


class _Judged(NamedTuple):
    """One repeat for one chunk of users. `ranks` runs over their held-out rows."""

    lists: np.ndarray
    ranks: np.ndarray
    auc: np.ndarray
    new_ranks: np.ndarray


class Candidates(NamedTuple):
    """What one chunk of users must rank. `items`, [n] or [users, n], names the columns of `scores`.

    positives: the columns of each row's held-out items, padded with NO_ITEM.
    """

    scores: Tensor
    users: Tensor
    items: Tensor
    positives: Tensor


class Plan:
    """Who is judged under a protocol, in which chunks, against which items and how many times."""

    def __init__(self, data: Dataset, protocol: Protocol, device: torch.device) -> None:
        self.users, held_out = protocol.require_users(data), protocol.held_out(data)
        self.held, self.counts = Rows(held_out).to(device), np.diff(held_out.indptr)[self.users]
        # Users with like numbers of held-out rows share a chunk, so that little of it is padding.
        self.order = np.argsort(self.counts, kind="stable")
        self.sampler, self.repeats, self.width = None, 1, data.n_items
        self.short = np.zeros(len(self.users), bool)
        if protocol.name == "sampled":
            self.sampler = NegativeSampler(data, protocol.negatives, protocol.uniform, device)
            available = self.sampler.available.cpu().numpy()[self.users]
            # Where everyone gets all of their unseen items, further repeats would be copies of the first.
            self.repeats = protocol.repeats if (available > protocol.negatives).any() else 1
            self.width = (SAMPLED_CELLS + self.repeats) * (protocol.negatives + int(self.counts.mean()))
            self.short = available < protocol.negatives

    def chunks(self, ranker: Ranker, report: Report) -> Iterator[Tensor]:
        breaks = np.searchsorted(self.counts[self.order], HELD_OUT_BANDS)
        return ranker.chunks(self.users[self.order], self.width, "Evaluating", report, breaks)

    def candidates(
        self, rankers: Sequence[Ranker], users: Tensor, repeats: Sequence[int]
    ) -> Iterator[list[Candidates]]:
        """For each of `repeats`, the candidates of each ranker, all on the same items."""
        positives = _padded(self.held, users)
        if self.sampler is None:
            yield [Candidates(ranker.scores(users), users, ranker.items, positives) for ranker in rankers]
            return
        columns = torch.arange(positives.shape[1], device=users.device).where(positives != NO_ITEM, NO_ITEM)
        draws = [self.sampler.draw(users, repeat) for repeat in repeats]
        items = torch.cat([torch.cat([positives, drawn], dim=1) for drawn in draws], dim=1)
        real, padding = items.clamp(min=0), items == NO_ITEM
        # All repeats are scored in one call, because much of a model's work is per user and not per pair.
        whole = len(repeats) * self.sampler.count >= self.sampler.n_items
        scores = [r.scores(users).gather(1, real) if whole else r.scores(users, real) for r in rankers]
        by_repeat = (own.masked_fill_(padding, EXCLUDED).chunk(len(repeats), dim=1) for own in scores)
        for named, *scored in zip(real.chunk(len(repeats), dim=1), *by_repeat, strict=True):
            yield [Candidates(own.contiguous(), users, named, columns) for own in scored]


def evaluate(
    scorer: Scorer, data: Dataset, protocol: Protocol | None = None, report: Report = silent
) -> Evaluation:
    protocol, started = protocol or Protocol(), time.perf_counter()
    plan, ranker = Plan(data, protocol, scorer.device), Ranker(scorer, data, protocol.split)
    users, counts, order, short = plan.users, plan.counts, plan.order, plan.short
    new = ranker.tensor(np.flatnonzero(new_items(data) & (protocol.name == "full")))
    width = metrics.KEPT_ITEMS if protocol.name == "full" and protocol.split == Split.TEST else metrics.MAX_K
    judged = [
        [_judge(*one, new, width) for [one] in plan.candidates([ranker], chunk, range(plan.repeats))]
        for chunk in plan.chunks(ranker, report)
    ]
    repeats = list(zip(*judged, strict=True))
    lists, ranks, auc, new_ranks = (
        np.stack([np.concatenate([chunk[field] for chunk in repeat]) for repeat in repeats])
        for field in range(len(_Judged._fields))
    )
    back, entries = np.argsort(order), np.argsort(np.repeat(order, counts[order]), kind="stable")
    lists, ranks = lists[:, back], ranks[:, entries]
    coverage = np.mean(
        [metrics.coverage(repeat[:, : metrics.MAX_K], data.n_items) for repeat in lists], axis=0
    )
    kept = lists[0] if protocol.name == "full" else lists[0, :, :0]
    timing = np.array(time.perf_counter() - started), np.array(scorer.device.type)
    per_user = kept, ranks, auc[:, back], lists[:, :, 0].copy()
    return Evaluation(data, protocol, users, *per_user, coverage, short, *timing, new_ranks[0, entries])


def _judge(
    scores: Tensor, users: Tensor, items: Tensor, positives: Tensor, new: Tensor, width: int
) -> _Judged:
    real = positives != NO_ITEM
    place = standing(scores, users, items, positives.where(real, positives[:, :1]))
    count = real.sum(1)
    negatives = place.listable - count
    # Mann-Whitney: among themselves, n positives beat n²/2 columns, counting each one's tie with itself.
    auc = ((place.beaten * real).sum(1) - count.double() ** 2 / 2) / (count * negatives)
    columns = top_columns(scores, users, items, width)
    lists = items.expand_as(scores).gather(1, columns.clamp(min=0)).where(columns != NO_ITEM, NO_ITEM)
    new_ranks = _ranks_among(new, scores, users, positives)
    parts = lists.int(), place.rank[real].int(), auc.float(), new_ranks[real].int()
    return _Judged(*(part.cpu().numpy() for part in parts))


def _ranks_among(items: Tensor, scores: Tensor, users: Tensor, positives: Tensor) -> Tensor:
    """Each positive's rank among `items`, which are sorted columns of the catalogue; 0 if it is not one."""
    if not len(items):
        return torch.zeros_like(positives)
    columns = torch.searchsorted(items, positives).clamp_(max=len(items) - 1)
    return standing(scores[:, items], users, items, columns).rank * (items[columns] == positives)


def _padded(held: Rows, users: Tensor) -> Tensor:
    counts = held.counts(users)
    real = torch.arange(int(counts.max()), device=users.device) < counts[:, None]
    return torch.full(real.shape, NO_ITEM, device=users.device).masked_scatter(
        real, held.column[held.of(users)[1]]
    )
