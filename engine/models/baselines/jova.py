"""JoVA-Hinge (Askari et al., 2021): a VAE over users and one over items, trained together."""

from functools import partial

import torch
from scipy.sparse import csr_array
from torch import Tensor, nn
from torch.nn import functional as F

from engine.data.dataset import Dataset
from engine.models.base import Model, Scorer
from engine.models.baselines.config import JovaConfig
from engine.models.baselines.needs import Needs
from engine.models.baselines.variational import Gaussian, output_table, with_one
from engine.models.batches import Histories, user_batches
from engine.models.collaborative import CollaborativeScorer
from engine.models.losses import hinge
from engine.models.sparse import Rows, table
from engine.models.trainer import Stage, Trainer

BLOCK, STEPS = 1500, 8  # A step reconstructs a block of at most this many users and items.


class Vae(nn.Module):
    """Reconstructs the rows of a 0/1 matrix, with two tanh layers on each side of the latent vector."""

    def __init__(self, matrix: csr_array, config: JovaConfig) -> None:
        super().__init__()
        hidden, latent = config.hidden, config.latent
        self.rows = Rows(matrix)
        self.first, self.bias = table(matrix.shape[1], hidden), nn.Parameter(torch.zeros(hidden))
        self.encoder = nn.Sequential(
            nn.Tanh(), nn.Linear(hidden, hidden), nn.Tanh(), nn.Linear(hidden, 2 * latent)
        )
        self.decoder = nn.Sequential(
            nn.Linear(latent, hidden), nn.Tanh(), nn.Linear(hidden, hidden), nn.Tanh()
        )
        shares = torch.tensor((matrix.sum(0) + 0.5) / (matrix.shape[0] + 1))
        self.last = output_table(shares.logit(), hidden)

    def encode(self, rows: Tensor, dropout: float = 0.0) -> Gaussian:
        return Gaussian.of(self.encoder(Histories.of(self.rows, rows).sums(self.first, dropout) + self.bias))

    def forward(self, rows: Tensor, columns: Tensor, dropout: float) -> tuple[Tensor, Tensor]:
        """The logits of a block, from a sampled latent vector, and each row's KL per cell of a whole row."""
        posterior = self.encode(rows, dropout)
        logits = with_one(self.decoder(posterior.sample())) @ F.embedding(columns, self.last).T
        return logits, posterior.divergence() / self.rows.width

    def hidden(self) -> Tensor:
        """What meets `last`, for every row, from its mean latent vector."""
        every = torch.arange(len(self.rows.starts) - 1, device=self.last.device)
        return torch.cat([with_one(self.decoder(self.encode(rows).mean)) for rows in every.split(BLOCK)])


class Jova(Model[JovaConfig]):
    """A score is the mean of the two VAEs' probabilities."""

    def __init__(self, data: Dataset, config: JovaConfig) -> None:
        super().__init__(data, config)
        self.by_user, self.by_item = Vae(data.train, config), Vae(csr_array(data.train.T), config)

    @classmethod
    def check(cls, data: Dataset, config: JovaConfig) -> None:
        Needs("JoVA-H", {}).check(data, 2 * config.hidden, "hidden")

    def loss(self, users: Tensor) -> Tensor:
        """Both VAEs' logistic losses with α × KL, and β × the hinge loss of their mean; all per cell."""
        config, n_items = self.config, self.data.n_items
        items = torch.randperm(n_items, device=self.device)[:BLOCK]
        _, position, chosen = Histories.of(self.by_user.rows, users)
        column = items.new_full((n_items,), -1).index_put_(
            (items,), torch.arange(len(items), device=self.device)
        )
        column = column[chosen]
        row, column = position[column >= 0], column[column >= 0]
        truth = torch.zeros(len(users), len(items), device=self.device)
        truth[row, column] = 1

        from_users, user_divergence = self.by_user(users, items, config.dropout)
        from_items, item_divergence = self.by_item(items, users, config.dropout)
        logits = torch.stack([from_users, from_items.T])
        total = 2 * F.binary_cross_entropy_with_logits(logits, truth.expand_as(logits))
        total = total + config.kl_weight * (user_divergence.mean() + item_divergence.mean())

        other = torch.randint_like(column, len(items))
        positive, negative = logits[:, row, torch.stack([column, other])].sigmoid().mean(0)
        ranking = hinge(positive, negative, config.margin) @ (1 - truth[row, other])
        return total + config.hinge_weight * ranking / truth.numel()

    def fit(self, trainer: Trainer) -> None:
        batches = partial(user_batches, self.by_user.rows, BLOCK, STEPS)
        measure = trainer.ranking(self.scorer)
        trainer.run(
            Stage("Training", list(self.parameters()), batches, [self.loss], self.config, measure, 0.9)
        )

    def scorer(self) -> Scorer:
        return JovaScorer(self)


class JovaScorer(CollaborativeScorer):
    def __init__(self, model: Jova) -> None:
        super().__init__(model)
        by_user, by_item = model.by_user, model.by_item
        self.halves = [(by_user.hidden(), by_user.last), (by_item.last, by_item.hidden())]

    def score_all(self, users: Tensor) -> Tensor:
        first, second = ((of_users[users] @ of_items.T).sigmoid_() for of_users, of_items in self.halves)
        return (first + second) / 2
