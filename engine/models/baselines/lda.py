"""Latent Dirichlet allocation (Blei et al., 2003), with users as documents and items as words."""

import torch
from sklearn.decomposition import LatentDirichletAllocation
from torch import Tensor

from engine.data.dataset import Dataset
from engine.models.base import DotScorer, Model, Scorer
from engine.models.baselines.config import LdaConfig
from engine.models.devices import require_memory
from engine.models.trainer import Trainer
from engine.progress import Progress

BYTES_PER_WEIGHT = 32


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
        needed = BYTES_PER_WEIGHT * (data.n_users + data.n_items) * config.topics
        require_memory("LDA", needed, "Lower its setting `topics`.")

    def fit(self, trainer: Trainer) -> None:
        config, train = self.config, self.data.train
        lda = LatentDirichletAllocation(
            config.topics,
            doc_topic_prior=config.user_prior,
            topic_word_prior=config.item_prior,
            learning_decay=config.decay,
            learning_offset=config.offset,
            max_doc_update_iter=config.inner,
            batch_size=-(-self.data.n_users // config.parts),
            total_samples=self.data.n_users,
            random_state=config.seed,
        )
        for epoch in range(config.epochs):
            trainer.report(Progress("Training", epoch, config.epochs))
            lda.partial_fit(train)
        self.users.copy_(torch.from_numpy(lda.transform(train)))
        self.items.copy_(torch.from_numpy(lda.components_.T / lda.components_.sum(1)))

    def scorer(self) -> Scorer:
        return DotScorer(self.users, self.items)
