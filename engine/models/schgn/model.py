"""SCHGN as a Model: the network, its graph and the joint loss (Eq. 13)."""

from torch import Tensor

from engine.data.dataset import Dataset
from engine.models.base import Model
from engine.models.schgn.cloze import Cloze
from engine.models.schgn.config import SchgnConfig
from engine.models.schgn.graph import COMPONENTS, Attributes
from engine.models.schgn.listwise import Listwise
from engine.models.schgn.network import Network
from engine.models.schgn.pairwise import Pairwise
from engine.models.schgn.scorer import SchgnScorer
from engine.models.stepping import Loss
from engine.models.trainer import Measure, Stage, Trainer


class Schgn(Model[SchgnConfig]):
    def __init__(self, data: Dataset, config: SchgnConfig) -> None:
        super().__init__(data, config)
        self.attributes = Attributes(data, config)
        self.graph = self.attributes.catalogue()
        self.network = Network(self.attributes, config)
        n_ingredients = self.attributes.n_ingredients
        self.cloze = Cloze(config.width, n_ingredients) if config.alpha_ssl and n_ingredients > 1 else None
        if self.attributes.uses_calories and self.attributes.levels.note:
            self.notes.append(self.attributes.levels.note)

    def fit(self, trainer: Trainer) -> None:
        self.network.image.calibrate(self.graph.present[:, COMPONENTS.index("image")])
        config, first = self.config, 0
        objective: Listwise | Pairwise
        if config.objective == "pairwise":
            objective = Pairwise(self.network, self.graph, self.data.train)
        else:
            objective = Listwise(self.network, self.graph, self.data.train)
            if first := int(config.warm_up * config.epochs):
                trainer.run(self._stage("Warming up", objective, objective.warm_up_loss, first, None))
        measure = trainer.ranking(self.scorer)
        trainer.run(
            self._stage("Training", objective, objective.ranking_loss, config.epochs - first, measure)
        )

    def _stage(
        self, name: str, objective: Listwise | Pairwise, ranking: Loss, epochs: int, measure: Measure | None
    ) -> Stage:
        losses = [ranking, objective.decay]
        if cloze := self.cloze:

            def self_supervised(*batch: Tensor) -> Tensor:
                return self.config.alpha_ssl * cloze.loss(objective.cloze_slots(*batch), self.network.embed)

            losses.append(self_supervised)
        return Stage(
            name,
            [parameter for parameter in self.parameters() if parameter.numel()],
            objective.batches,
            losses,
            self.config.model_copy(update={"epochs": epochs}),
            measure,
            objective.averaging,
            objective.static,
        )

    def scorer(self) -> SchgnScorer:
        return SchgnScorer(self.network, self.graph, self.attributes, self.cloze)
