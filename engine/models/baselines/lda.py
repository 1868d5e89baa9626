"""Latent Dirichlet allocation (Blei et al., 2003), with users as documents and items as words."""

import math

import torch
from sklearn.decomposition import LatentDirichletAllocation
from torch import Tensor

from engine.data.dataset import Dataset
from engine.models.base import Model, Scorer
from engine.models.baselines.config import LdaConfig
from engine.models.baselines.needs import Needs
from engine.models.collaborative import TasteScorer
from engine.models.trainer import Trainer
from engine.progress import Progress

STEPS = 8  # Per epoch. So few, and so long, need a fraction of the epochs of a full-batch fit.


class Lda(Model[LdaConfig]):
    """A score is the chance that the user's next choice is that item. It learns on the CPU."""

    users: Tensor
    items: Tensor

    def __init__(self, data: Dataset, config: LdaConfig) -> None:
        super().__init__(data, config)
        self.register_buffer("users", torch.empty(data.n_users, config.topics))
        self.register_buffer("items", torch.empty(data.n_items, config.topics))

    @classmethod
    def check(cls, data: Dataset, config: LdaConfig) -> None:
        Needs("LDA", {}).check(data, config.topics, "topics")

    def fit(self, trainer: Trainer) -> None:
        config, train = self.config, self.data.train
        lda = LatentDirichletAllocation(
            config.topics,
            doc_topic_prior=config.user_prior,
            topic_word_prior=config.item_prior,
            learning_decay=0.5,
            learning_offset=1,
            max_doc_update_iter=30,
            batch_size=math.ceil(self.data.n_users / STEPS),
            total_samples=self.data.n_users,
            random_state=config.seed,
        )
        for epoch in range(config.epochs):
            trainer.report(Progress("Training", epoch, config.epochs))
            lda.partial_fit(train)
        self.users.copy_(torch.from_numpy(lda.transform(train)))
        self.items.copy_(torch.from_numpy(lda.components_.T / lda.components_.sum(1)))

    def scorer(self) -> Scorer:
        return TasteScorer(self, self.users, self.items)
