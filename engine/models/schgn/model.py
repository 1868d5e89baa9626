"""SCHGN as a Model: a network, its graph and the joint loss (Eq. 13)."""

from typing import Self

import torch
from torch import Tensor

from engine.data.dataset import Dataset
from engine.errors import PalateError
from engine.models.attentive import COMPONENTS
from engine.models.base import Model
from engine.models.schgn.additive import AdditiveNetwork
from engine.models.schgn.additive_scorer import AdditiveScorer
from engine.models.schgn.cloze import Cloze
from engine.models.schgn.config import OF_LEVELS, SchgnConfig
from engine.models.schgn.graph import Attributes
from engine.models.schgn.listwise import Listwise
from engine.models.schgn.network import PaperNetwork
from engine.models.schgn.pairwise import Pairwise
from engine.models.schgn.paper_scorer import PaperScorer
from engine.models.schgn.scorer import SchgnScorer
from engine.models.stepping import Loss
from engine.models.trainer import Stage, Trainer

RECOVERY_EVERY = 5  # Recovery of masked ingredients is measured on every fifth recipe.


class Schgn(Model[SchgnConfig]):
    def __init__(self, data: Dataset, config: SchgnConfig) -> None:
        super().__init__(data, config)
        self.attributes = Attributes(data, config)
        self.graph = self.attributes.catalogue()
        kind = AdditiveNetwork if config.objective == "listwise" else PaperNetwork
        self.network: AdditiveNetwork | PaperNetwork = kind(self.attributes, config)
        n_ingredients = self.attributes.n_ingredients
        self.cloze = Cloze(config.width, n_ingredients) if config.alpha_ssl and n_ingredients > 1 else None
        if self.attributes.levels and self.attributes.levels.note:
            self.notes.append(self.attributes.levels.note)

    @classmethod
    def check(cls, data: Dataset, config: SchgnConfig) -> None:
        if config.objective == "retired":
            raise PalateError(
                "These are the settings of a checkpoint from an earlier release, whose way of training is "
                "retired. Train the model with today's settings, and vary that checkpoint."
            )
        for name in () if data.has_calories else OF_LEVELS:
            if config.reset(name) != config:
                raise PalateError(f"{name} has no effect on a data set without calories. Leave it out.")

    def fit(self, trainer: Trainer) -> None:
        network, graph, cloze = self.network, self.graph, self.cloze
        network.image.calibrate(graph.present[:, COMPONENTS.index("image")])
        measured = graph.item % RECOVERY_EVERY == RECOVERY_EVERY - 1
        objective: Listwise | Pairwise
        if isinstance(network, AdditiveNetwork):
            objective = Listwise(network, graph, self.attributes, graph.item[~measured])
        else:
            objective = Pairwise(network, graph, self.data.train)
        losses: list[Loss] = [objective.ranking_loss, objective.decay]
        if cloze:
            cloze_loss = cloze.softmax_loss if isinstance(objective, Listwise) else cloze.loss

            def self_supervised(*batch: Tensor) -> Tensor:
                return self.config.alpha_ssl * cloze_loss(objective.cloze_slots(*batch), network.embed)

            losses.append(self_supervised)
        trainer.run(
            Stage(
                "Training",
                [parameter for parameter in self.parameters() if parameter.numel()],
                objective.batches,
                losses,
                self.config.model_copy(update={"epochs": self.config.epochs or objective.epochs}),
                trainer.ranking(self.scorer),
                objective.averaging,
                objective.static,
                min_epochs=objective.min_epochs,
            )
        )
        if cloze:
            others = graph.ingredients.take(graph.item[~measured]).members
            frequency = torch.bincount(others, minlength=cloze.n_ingredients)
            trainer.decisions |= cloze.recovery(graph.first_slots[measured], network.attributes, frequency)

    def scorer(self) -> SchgnScorer:
        if isinstance(self.network, AdditiveNetwork):
            return AdditiveScorer(self.network, self.graph, self.attributes, self.cloze)
        return PaperScorer(self.network, self.graph, self.attributes, self.cloze)

    def restore(self, weights: dict[str, Tensor]) -> Self:
        if not self.attributes.levels and (stored := weights.get("network.attributes")) is not None:
            # Palate 0.1 stored unused calorie levels between the ingredients and the words.
            n_ingredients, _, n_words, n_blank = self.attributes.kinds
            kept = torch.cat([stored[:n_ingredients], stored[n_ingredients:][-n_words - n_blank :]])
            weights = weights | {"network.attributes": kept}
        return super().restore(weights)
