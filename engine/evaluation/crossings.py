"""Evaluating every fusion α in one pass. A fused score is a straight line in α, so two cross at most once."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor

from engine.data.dataset import Dataset
from engine.evaluation.fusion import ALPHAS, STEPS, Swept
from engine.evaluation.metrics import MAX_K
from engine.evaluation.ordering import EXCLUDED, NO_ITEM, tie_hash, top_of_few
from engine.evaluation.protocols import Candidates, Plan
from engine.evaluation.ranker import Ranker
from engine.evaluation.result import Protocol
from engine.models.base import Scorer, blend
from engine.progress import Progress, Report, silent

STRETCHES = np.array_split(np.arange(len(ALPHAS)), 4)
ROUNDING = 1e-6  # More than float32 can move a fused score, relative to its size.
PAIRS_PER_PASS = {"cpu": 2**17, "cuda": 2**26}


@torch.no_grad()
def sweep(scorer: Scorer, data: Dataset, protocol: Protocol, report: Report = silent) -> Swept:
    """Users go in the evaluator's own chunks, and so get the very scores that it would give them."""
    rankers = [Ranker(scorer.with_knob(alpha), data, protocol.split) for alpha in (1.0, 0.0)]
    plan = Plan(data, protocol, scorer.device)
    swept = Swept(data, protocol, plan.users, plan.short, plan.repeats)
    done, total = 0, plan.repeats * len(plan.users)
    for repeat in range(plan.repeats):  # One at a time, because coverage needs all of a repeat's lists.
        for users in plan.chunks(rankers[0], silent):
            [(at_one, at_zero)] = plan.candidates(rankers, users, [repeat])
            _record(swept, Lines(at_one, at_zero.scores), repeat)
            done += len(users)
            report(Progress("Sweeping the fusion α", done, total))
        swept.close_repeat(repeat)
    return swept


class Lines:
    """The candidates' scores as lines from PMLP's term, at α = 0, to BC's, at α = 1."""

    def __init__(self, bc: Candidates, pmlp: Tensor) -> None:
        self.users, self.items, self.positives = bc.users, bc.items.expand_as(pmlp), bc.positives
        self.excluded = pmlp == EXCLUDED
        # Zero times −∞ is NaN, so the exclusions are kept apart.
        self.bc, self.pmlp = (scores.masked_fill(self.excluded, 0) for scores in (bc.scores, pmlp))

    def lists(self, *labels: Tensor) -> Iterator[list[Tensor]]:
        """At each α in turn, each of `labels`, [users, n], at the top MAX_K columns; NO_ITEM if excluded."""
        for stretch in STRETCHES:
            pool = self._contenders(ALPHAS[stretch[0]], ALPHAS[stretch[-1]])
            pool = pool.gather(1, tie_hash(self.users, self.items.gather(1, pool)).argsort())
            bc, pmlp, excluded = (part.gather(1, pool) for part in (self.bc, self.pmlp, self.excluded))
            pooled = [label.gather(1, pool).int().masked_fill_(excluded, NO_ITEM) for label in labels]
            barrier = torch.zeros_like(bc).masked_fill_(excluded, EXCLUDED)
            for step in stretch:
                top = top_of_few(blend(bc, pmlp, ALPHAS[step]).add_(barrier), MAX_K)
                yield [label.gather(1, top) for label in pooled]

    def auc(self) -> Tensor:
        """[α, users], by noting the step at which each held-out item passes, or is passed by, each column."""
        real, listable = self.positives != NO_ITEM, (~self.excluded).float()
        rows, columns = real.nonzero()[:, 0], self.positives[real]
        # Wins less losses: at α = 0, then its change at each step. Held-out items cancel among themselves.
        changes = self.bc.new_zeros(len(self.users), len(ALPHAS), dtype=torch.float64)
        size = max(1, PAIRS_PER_PASS[rows.device.type] // listable.shape[1])
        for row, column in zip(rows.split(size), columns.split(size), strict=True):
            counted = listable.index_select(0, row)
            start, end = (
                (scores[row, column, None] - scores.index_select(0, row)).mul_(counted)
                for scores in (self.pmlp, self.bc)
            )
            step = (start / (start - end)).nan_to_num_(0).mul_(STEPS).add_(1).clamp_(1, STEPS).long()
            own = start.new_zeros(len(row), len(ALPHAS)).scatter_add_(1, step, end.sign_() - start.sign_())
            own[:, 0] = start.sum(1)
            changes.index_add_(0, row, own.double())
        count = real.sum(1)
        return 0.5 + changes.cumsum(1).T / (2 * count * (listable.sum(1).long() - count))

    def _contenders(self, low: float, high: float) -> Tensor:
        """Columns that include every one listed at some α from `low` to `high`.

        A column that is below all of some MAX_K others at both ends is below them throughout.
        """
        ends = [blend(self.bc, self.pmlp, a).masked_fill_(self.excluded, EXCLUDED) for a in (low, high)]
        leaders = (ends[0] + ends[1]).topk(min(MAX_K, self.bc.shape[1]), sorted=False).indices
        floors = [end.gather(1, leaders).amin(1, keepdim=True) for end in ends]
        floors = [floor - ROUNDING * floor.abs().clamp(min=1e-30) for floor in floors]
        contends = ((ends[0] >= floors[0]) | (ends[1] >= floors[1])) & ~self.excluded
        return contends.to(torch.uint8).topk(int(contends.sum(1).max()), sorted=False).indices


def _record(swept: Swept, lines: Lines, repeat: int) -> None:
    where = np.searchsorted(swept.users, lines.users.cpu().numpy())
    row, nth = (lines.positives != NO_ITEM).nonzero().T
    # For each column, its entry among all the held-out rows.
    entries = torch.full_like(lines.items, NO_ITEM)
    entries[row, lines.positives[row, nth]] = row.new_tensor(swept.held_out.indptr[where])[row] + nth
    swept.lists[:, where] = 0
    for step, (items, listed) in enumerate(lines.lists(lines.items, entries)):
        swept.lists[step, where, : items.shape[1]] = items.cpu().numpy() + 1
        listed_entries = listed.cpu().numpy().ravel()
        hits = np.flatnonzero(listed_entries != NO_ITEM)
        swept.ranks[step, repeat, listed_entries[hits]] = hits % items.shape[1] + 1
    swept.auc[:, 0, where] += lines.auc().cpu().numpy() / swept.ranks.shape[1]
