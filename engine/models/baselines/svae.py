"""The sequential variational autoencoder (Sachdeva et al., 2019)."""

from functools import partial

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from engine.data.dataset import Dataset, Split
from engine.errors import PalateError
from engine.models.base import Model, Scorer
from engine.models.baselines.config import SvaeConfig
from engine.models.baselines.needs import Needs
from engine.models.baselines.variational import Gaussian, output_table, with_one
from engine.models.batches import Columns, user_batches
from engine.models.collaborative import TasteScorer
from engine.models.losses import multinomial
from engine.models.sparse import Rows
from engine.models.trainer import Stage, Trainer

USERS_PER_STEP = 128


class Svae(Model[SvaeConfig]):
    """A GRU reads a history in order of date. After each row, a VAE predicts the next few."""

    sequences: Tensor

    def __init__(self, data: Dataset, config: SvaeConfig) -> None:
        super().__init__(data, config)
        self.rows = Rows(data.train)
        rows = data.rows_in(Split.TRAIN)
        rows = rows[data.is_liked(rows["rating"])]
        # Rows of one date fall at random, and those without one come first.
        ties = np.random.default_rng(config.seed).random(len(rows))
        order = np.lexsort([ties, rows["date"].to_numpy().view(np.int64), rows["user"]])
        self.register_buffer(
            "sequences", torch.tensor(rows["item"].to_numpy(np.int64)[order]), persistent=False
        )

        hidden, latent = config.hidden, config.latent
        self.items = nn.Parameter(torch.randn(data.n_items, config.width) * 0.1)
        self.gru = nn.GRUCell(config.width, hidden)  # nn.GRU scores in TF32 on a GPU, and so unlike a CPU.
        self.encoder = nn.Sequential(nn.Linear(hidden, hidden), nn.Tanh(), nn.Linear(hidden, 2 * latent))
        self.decoder = nn.Sequential(nn.Linear(latent, hidden), nn.Tanh())
        self.last = output_table(self.popularity.log1p(), hidden)

    @classmethod
    def check(cls, data: Dataset, config: SvaeConfig) -> None:
        if data.rows_in(Split.TRAIN)["date"].nunique() < 2:
            raise PalateError(
                "SVAE needs dates, to put each history in order, and this data set has none. "
                "Import it with dates, or use the model recvae."
            )
        Needs("SVAE", {}).check(data, config.width + config.hidden)

    def window(self, users: Tensor, first: Tensor, length: int) -> tuple[Tensor, Tensor]:
        """Two [users, length]: each user's items from their `first`, and where those are not padding."""
        offsets = first[:, None] + torch.arange(length, device=self.device)
        entries = (self.rows.starts[users, None] + offsets).clamp(max=len(self.sequences) - 1)
        return self.sequences[entries], offsets < self.rows.counts(users)[:, None]

    def states(self, items: Tensor) -> Tensor:
        """[users, length, hidden]. Padding follows a history, so it changes none of its states."""
        states = [self.items.new_zeros(len(items), self.config.hidden)]
        for inputs in F.embedding(items, self.items).unbind(1):
            states.append(self.gru(inputs, states[-1]))
        return torch.stack(states[1:], dim=1)

    def loss(self, users: Tensor) -> Tensor:
        """−ELBO per position, over a randomly placed window of each history.

        Positions are drawn so that a row is predicted about once, and not `next_rows` times.
        """
        config, counts = self.config, self.rows.counts(users)
        length = min(config.window, int(counts.max()))
        first = torch.randint_like(users, 2**62) % (counts - length + 1).clamp(min=1)
        items, present = self.window(users, first, length + config.next_rows)
        # Both [users, length, next_rows], then only the positions that have a next row.
        targets, real = (each[:, 1:].unfold(1, config.next_rows, 1) for each in (items, present))
        kept = real[..., 0] & (torch.rand(real.shape[:2], device=self.device) < 1 / config.next_rows)
        targets, real = targets[kept], real[kept]
        posterior = Gaussian.of(self.encoder(self.states(items[:, :length])[kept]))
        row, columns = real.nonzero()[:, 0], Columns.around(targets[real], self.data.n_items)
        logits = with_one(self.decoder(posterior.sample())) @ columns.of(self.last).T
        errors = multinomial(logits, columns.stands_for, row, columns.own) / real.sum(1)[row]
        return (errors.sum() + config.kl_weight * posterior.divergence().sum()) / max(1, len(real))

    def fit(self, trainer: Trainer) -> None:
        batches = partial(user_batches, self.rows, USERS_PER_STEP)
        measure = trainer.ranking(self.scorer)
        trainer.run(
            Stage("Training", list(self.parameters()), batches, [self.loss], self.config, measure, 0.95)
        )

    def scorer(self) -> Scorer:
        """From the state after each user's latest rows."""
        latest = []
        for users in torch.arange(self.data.n_users, device=self.device).split(8 * USERS_PER_STEP):
            counts = self.rows.counts(users)
            lengths = counts.clamp(1, self.config.window)
            items, _ = self.window(users, (counts - lengths).clamp(min=0), int(lengths.max()))
            latest.append(self.states(items)[torch.arange(len(users)), lengths - 1])
        z = Gaussian.of(self.encoder(torch.cat(latest))).mean
        return TasteScorer(self, with_one(self.decoder(z)), self.last)
