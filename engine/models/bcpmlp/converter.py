"""The Bayesian Converter (BC): transferred vectors, trained to rank."""

import math
from functools import partial

import torch
from scipy.sparse import csr_array
from torch import Tensor, nn
from torch.nn import functional as F

from engine.data.dataset import Dataset
from engine.models.base import DotScorer, Scorer
from engine.models.batches import MIN_STEPS, Columns, Histories, user_batches
from engine.models.bcpmlp.config import PAPER_L2, BcPmlpConfig
from engine.models.bcpmlp.layers import Factors
from engine.models.bcpmlp.losses import listwise_terms, quadruple_loss
from engine.models.bcpmlp.sampling import dynamic_negatives, quadruples
from engine.models.losses import per_row
from engine.models.sparse import Rows
from engine.models.trainer import Stage, Trainer
from engine.progress import Progress, Report

USERS_PER_STEP = 1024
AVERAGED_SHARE = 0.125  # Of the schedule's steps: the memory of the weights' moving average.
L2_OPTIONS, L2_FACTOR = (24.0, 15.0, 38.0), 1.6
L2_MARGIN = (
    2.0  # Over √(valid rows): the share by which another l2 must win, since a few rows choose by luck.
)
TRIAL_WIDTH, TRIAL_HASTE = 64, 2
POPULARITY_POWER = 0.3  # An item's L2 grows as this power of its train rows.


class Converter(nn.Module):
    """The paper's: a vector per user and item, trained on drawn quadruples. BC is σ of their product."""

    def __init__(self, data: Dataset, config: BcPmlpConfig, rows: Rows, history: bool = False) -> None:
        super().__init__()
        self.data, self.config, self.rows = data, config, rows
        self.quadruple = "quadruple" not in config.without
        self.l2 = PAPER_L2 if config.l2 is None else config.l2
        width = max(config.width, config.factors) if history else config.factors
        self.factors = Factors(data, width, own=not history, history=history, tied=history and config.tied)

    def users(self, histories: Histories) -> Tensor:
        return self.factors.users(histories)

    def items(self) -> Tensor:
        return self.factors.q

    def scorer(self) -> Scorer:
        """Of the products, which rank as BC does."""
        everyone = torch.arange(self.data.n_users, device=self.rows.row.device)
        return DotScorer(self.users(Histories(everyone, self.rows.row, self.rows.column)), self.items())

    def fit(self, trainer: Trainer) -> None:
        config, rows = self.config, self.rows
        by_item = Rows(csr_array(self.data.train.T)).to(rows.row.device)
        negatives = dynamic_negatives(rows.starts.diff(), rows.width, config.test_share, config.max_negatives)
        trainer.run(
            Stage(
                "BC",
                list(self.parameters()),
                lambda: quadruples(rows, by_item, negatives),
                [self.loss],
                config,
                trainer.ranking(self.scorer),
                static=True,
            )
        )

    def loss(self, u: Tensor, i: Tensor, j: Tensor, v: Tensor) -> Tensor:
        p, q = self.factors.parameters()
        other = F.embedding(v, p) if self.quadruple else None
        return quadruple_loss(F.embedding(u, p), F.embedding(i, q), F.embedding(j, q), other, self.l2)


class ListwiseConverter(Converter):
    """A user is their history. Part of it is held back, to outrank every negative item and negative user."""

    row_weights: Tensor
    l2_weights: Tensor

    def __init__(self, data: Dataset, config: BcPmlpConfig, rows: Rows) -> None:
        super().__init__(data, config, rows, history=True)
        activity, popularity = (torch.tensor(counts).float() for counts in (data.activity, data.popularity))
        self.item_bias = nn.Parameter(popularity.log1p())
        # What dynamic sampling does for drawn quadruples: a row counts for more in a short history.
        weights = activity.clamp(min=1) ** -config.activity_power
        self.register_buffer("row_weights", weights * activity.sum() / (weights @ activity), persistent=False)
        # Under one L2 for all, popular items overfit while the rest learn nothing.
        weights = (popularity + 1) ** POPULARITY_POWER
        self.register_buffer("l2_weights", weights / weights[popularity > 0].mean(), persistent=False)

    def users(self, histories: Histories) -> Tensor:
        """h / √(1 + |h|²), so that no history shouts; then a 1, which meets the item's bias."""
        vectors = self.factors.users(histories)
        scale = self.config.user_length * (vectors.square().sum(1, keepdim=True) + 1).rsqrt()
        return F.pad(vectors * scale, (0, 1), value=1.0)

    def items(self) -> Tensor:
        return torch.cat([self.factors.q, self.item_bias[:, None]], dim=1)

    def fit(self, trainer: Trainer) -> None:
        if self.config.l2 is None:
            trial = partial(self._trial, trainer.report)
            margin = L2_MARGIN / math.sqrt(max(1, self.data.valid.nnz))
            self.l2 = trainer.choose("l2", L2_OPTIONS, trial, extend=L2_FACTOR, margin=margin)
        trainer.run(
            Stage(
                "BC",
                list(self.parameters()),
                lambda: user_batches(self.rows, USERS_PER_STEP),
                [self.held_back_loss],
                self.config,
                trainer.ranking(self.scorer),
                averaging=1 - 1 / (AVERAGED_SHARE * MIN_STEPS * self.config.epochs),
            )
        )
        self._centre()

    def _trial(self, report: Report, l2: float) -> Scorer:
        """A narrow converter, trained briefly. Every trial starts from the same random state."""
        config, device = self.config, self.item_bias.device
        brief = {
            "l2": l2,
            "width": min(config.width, TRIAL_WIDTH),
            "epochs": math.ceil(config.epochs / TRIAL_HASTE),
            "learning_rate": config.learning_rate * TRIAL_HASTE,
        }
        with torch.enable_grad(), torch.random.fork_rng([device] if device.type == "cuda" else []):
            trial = ListwiseConverter(self.data, config.model_copy(update=brief), self.rows).to(device)
            trial.fit(Trainer(None, lambda at: report(Progress(f"Trying l2 {l2:.0f}", at.done, at.total))))
        return trial.scorer()

    def held_back_loss(self, users: Tensor) -> Tensor:
        config = self.config
        _, position, items = Histories.of(self.rows, users)
        held = torch.rand(len(items), device=items.device) < config.held_back
        shown, targets = (~held).nonzero()[:, 0], held.nonzero()[:, 0]
        vectors = self.users(Histories(users, position[shown], items[shown]))
        _, stands_for, columns = drawn = Columns.around(items, self.data.n_items, config.negatives)
        table = drawn.of(self.items())
        scores = vectors @ table.T
        row, column = position[targets], columns[targets]
        positive = scores.flatten().index_select(0, row * len(table) + column)
        scores[position, columns] = -math.inf
        by_item, by_user = listwise_terms(positive, row, column, scores, stands_for)
        terms = by_item + config.user_weight * by_user if self.quadruple else by_item
        total = terms @ self.row_weights[users[row]] * self.data.n_users / (len(users) * config.held_back)
        norms = torch.stack([vectors.square().sum(1) for vectors in self.factors.parameters()])
        norm = self.l2_weights @ norms.sum(0)
        return total / self.data.train.nnz + per_row(self.l2 * norm, self.data.train.nnz)

    @torch.no_grad()
    def _centre(self) -> None:
        """The loss leaves a constant free. Put the top of a list at 0, where σ best tells items apart."""
        (users,) = next(user_batches(self.rows, 256))
        histories = Histories.of(self.rows, users)
        scores = self.users(histories) @ self.items().T
        scores[histories.position, histories.items] = -math.inf
        top = scores.topk(min(10, self.data.n_items)).values
        self.item_bias.sub_(top[top.isfinite()].mean().nan_to_num())
