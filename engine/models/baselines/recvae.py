"""RecVAE (Shenbin et al., 2020)."""

import math
from collections.abc import Iterator

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from engine.data.dataset import Dataset
from engine.models.base import Model, Scorer
from engine.models.baselines.config import RecVaeConfig
from engine.models.baselines.needs import Needs
from engine.models.baselines.variational import Gaussian, output_table, with_one
from engine.models.batches import Columns, Histories, user_batches
from engine.models.collaborative import HistoryScorer
from engine.models.losses import multinomial
from engine.models.sparse import Rows, table
from engine.models.stepping import Batch
from engine.models.trainer import Stage, Trainer

USERS_PER_STEP, STEPS = 500, 8
LAYERS = 5
ENCODER_PASSES = 3  # For each pass that trains the decoder.
PRIOR_WEIGHTS = (3 / 20, 3 / 4, 1 / 10)  # The standard normal, the previous encoder, a wide normal.
WIDE_LOG_VARIANCE = 10.0


class Encoder(nn.Module):
    """Densely connected layers with swish and layer normalisation, over a history of unit length."""

    def __init__(self, n_items: int, config: RecVaeConfig) -> None:
        super().__init__()
        self.first, self.bias = table(n_items, config.hidden), nn.Parameter(torch.zeros(config.hidden))
        self.layers = nn.ModuleList(nn.Linear(config.hidden, config.hidden) for _ in range(LAYERS - 1))
        self.norms = nn.ModuleList(nn.LayerNorm(config.hidden, eps=0.1) for _ in range(LAYERS))
        self.last = nn.Linear(config.hidden, 2 * config.latent)

    def forward(self, histories: Histories, dropout: float = 0.0) -> Tensor:
        """[users, 2 × latent], for `Gaussian.of`."""
        first_norm, *norms = self.norms
        hidden = earlier = first_norm(F.silu(histories.sums(self.first, dropout) + self.bias))
        for layer, norm in zip(self.layers, norms, strict=True):
            hidden = norm(F.silu(layer(hidden) + earlier))
            earlier = earlier + hidden
        return self.last(hidden)


class RecVae(Model[RecVaeConfig]):
    """An epoch trains the encoder on noisy histories, and then the linear decoder on whole ones."""

    def __init__(self, data: Dataset, config: RecVaeConfig) -> None:
        super().__init__(data, config)
        self.rows, self.encoder = Rows(data.train), Encoder(data.n_items, config)
        self.decoder = output_table(self.popularity.log1p(), config.latent)

    @classmethod
    def check(cls, data: Dataset, config: RecVaeConfig) -> None:
        Needs("RecVAE", {}).check(data, config.hidden, "hidden")

    def fit(self, trainer: Trainer) -> None:
        previous = self._posteriors()

        def batches() -> Iterator[Batch]:
            """Adam passes over whatever has no gradient, so one optimiser serves both turns."""
            for turn in range(ENCODER_PASSES + 1):
                if decoding := turn == ENCODER_PASSES:
                    previous.copy_(self._posteriors())
                for (users,) in user_batches(self.rows, USERS_PER_STEP, STEPS):
                    yield users, previous[users], torch.tensor(decoding)

        measure = trainer.ranking(self.scorer)
        trainer.run(
            Stage("Training", list(self.parameters()), batches, [self.loss], self.config, measure, 0.98)
        )

    def loss(self, users: Tensor, previous: Tensor, decoding: Tensor) -> Tensor:
        """−ELBO. `previous` is what the encoder made of these users' whole histories after its last turn."""
        histories, old = Histories.of(self.rows, users), Gaussian.of(previous)
        posterior = old if decoding else Gaussian.of(self.encoder(histories, self.config.dropout))
        z, columns = posterior.sample(), Columns.around(histories.items, self.data.n_items)
        logits = with_one(z) @ columns.of(self.decoder if decoding else self.decoder.detach()).T
        total = multinomial(logits, columns.stands_for, histories.position, columns.own).sum()
        if not decoding:
            divergence = (posterior.log_density(z) - composite_prior(z, old)).sum(1)
            total = total + self.config.gamma * (self.rows.counts(users) * divergence).sum()
        return total / len(users)

    def scorer(self) -> Scorer:
        return RecVaeScorer(self)

    @torch.no_grad()
    def _posteriors(self) -> Tensor:
        everyone = torch.arange(self.data.n_users, device=self.device).split(USERS_PER_STEP)
        return torch.cat([self.encoder(Histories.of(self.rows, users)) for users in everyone])


def composite_prior(z: Tensor, previous: Gaussian) -> Tensor:
    """[users, latent]: the log density of the mixture, in each dimension."""
    zero = z.new_zeros(())
    normals = (Gaussian(zero, zero), previous, Gaussian(zero, zero + WIDE_LOG_VARIANCE))
    parts = [normal.log_density(z) + math.log(w) for normal, w in zip(normals, PRIOR_WEIGHTS, strict=True)]
    return torch.stack(parts).logsumexp(0)


class RecVaeScorer(HistoryScorer):
    def __init__(self, model: RecVae) -> None:
        super().__init__(model, model.rows)
        self.encoder, self.decoder = model.encoder, model.decoder

    def score_all(self, users: Tensor) -> Tensor:
        return with_one(Gaussian.of(self.encoder(Histories.of(self.histories, users))).mean) @ self.decoder.T
