"""NGCF and SelfCF, which propagate embeddings over the graph of users and items."""

import torch
from scipy.sparse import block_array, csr_array, diags_array
from torch import Tensor, nn
from torch.nn import functional as F

from engine.data.dataset import Dataset
from engine.models.base import Model, Scorer
from engine.models.baselines.config import NgcfConfig, SelfCfConfig
from engine.models.baselines.needs import Needs
from engine.models.baselines.ranking import BprModel
from engine.models.collaborative import TasteScorer
from engine.models.sparse import SparseProduct, table
from engine.models.trainer import Stage, Trainer


def adjacency(data: Dataset) -> csr_array:
    """A, over the users and then the items."""
    return csr_array(block_array([[None, data.train], [data.train.T, None]]))


def laplacian(data: Dataset) -> SparseProduct:
    """L = D^-½ A D^-½."""
    edges = adjacency(data)
    scale = diags_array(edges.sum(1).clip(min=1) ** -0.5)
    return SparseProduct(csr_array(scale @ edges @ scale))


class Ngcf(BprModel[NgcfConfig]):
    """Wang et al. (2019). A node is its embedding and every layer's output, side by side."""

    needs = Needs("NGCF", {})
    steps, averaging = 6, 0.9  # Every step propagates over the whole graph, so steps are few and large.

    def __init__(self, data: Dataset, config: NgcfConfig) -> None:
        super().__init__(data, config)
        self.laplacian = laplacian(data)
        self.nodes = table(data.n_users + data.n_items, config.width)
        self.layers = nn.ModuleList(
            nn.Linear(2 * config.width, config.width, bias=False) for _ in range(config.layers)
        )

    def vectors(self, users: Tensor, items: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        wanted = torch.cat([users, items + self.data.n_users])
        nodes: Tensor = self.nodes
        outputs = [F.embedding(wanted, nodes)]
        for layer in self.layers:  # E ← LeakyReLU((L + I) E W₁ + (L E ⊙ E) W₂)
            messages = self.laplacian(nodes)
            nodes = F.leaky_relu(layer(torch.cat([messages + nodes, messages * nodes], dim=1)), 0.2)
            nodes = F.dropout(nodes, self.config.dropout, training=nodes.requires_grad)
            outputs.append(F.normalize(F.embedding(wanted, nodes)))
        of_users, of_items = torch.cat(outputs, dim=1).split([len(users), len(items)])
        # An item without rows was never trained, and normalising would blow its noise up.
        return of_users, of_items * (self.row_counts[items, None] > 0), of_items.new_zeros(len(items))

    def scorer(self) -> Scorer:
        return TasteScorer(self, *self.tables())


class SelfCf(Model[SelfCfConfig]):
    """Zhou et al. (2021), with embedding dropout on LightGCN. It needs no negatives."""

    def __init__(self, data: Dataset, config: SelfCfConfig) -> None:
        super().__init__(data, config)
        self.laplacian, self.ends = laplacian(data), SparseProduct(adjacency(data) / (2 * data.train.nnz))
        self.nodes = table(data.n_users + data.n_items, config.width)
        self.predictor = nn.Linear(config.width, config.width)

    @classmethod
    def check(cls, data: Dataset, config: SelfCfConfig) -> None:
        Needs("SelfCF", {}).check(data, config.width)

    def forward(self) -> Tensor:
        """LightGCN: [users + items, width], the mean of E, L E, L² E, …"""
        layers: list[Tensor] = [self.nodes]
        for _ in range(self.config.layers):
            layers.append(self.laplacian(layers[-1]))
        return torch.stack(layers).mean(0)

    def loss(self) -> Tensor:
        """Each end of a row predicts the other, which is perturbed and passes no gradient back.

        The mean over all rows is one product with A, which costs no more than a layer. So an epoch is a step.
        """
        nodes = self()
        online = F.normalize(self.predictor(nodes))
        target = F.normalize(F.dropout(nodes.detach(), self.config.dropout))
        target = F.normalize(target - target.mean(0))  # Or all nodes agree on one vector, and lists on one.
        return -(online * self.ends(target)).sum()

    def fit(self, trainer: Trainer) -> None:
        measure = trainer.ranking(self.scorer)
        trainer.run(
            Stage("Training", list(self.parameters()), lambda: [()], [self.loss], self.config, measure)
        )

    def scorer(self) -> Scorer:
        """h(u)·i + u·h(i), for the predictor h."""
        nodes, split = self(), self.data.n_users
        predicted = self.predictor(nodes)
        users = torch.cat([predicted[:split], nodes[:split]], dim=1)
        return TasteScorer(self, users, torch.cat([nodes[split:], predicted[split:]], dim=1))
