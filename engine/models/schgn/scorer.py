"""What the scorers of SCHGN's two networks share."""

from abc import abstractmethod
from collections.abc import Sequence

import torch
from torch import Tensor

from engine.errors import PalateError
from engine.models.attentive import COMPONENTS, AttentiveScorer, Reading
from engine.models.schgn.cloze import Cloze
from engine.models.schgn.graph import Attributes, RecipeGraph
from engine.models.schgn.network import Embeddings


class SchgnScorer(AttentiveScorer):
    def __init__(
        self, network: Embeddings, graph: RecipeGraph, attributes: Attributes, cloze: Cloze | None
    ) -> None:
        self.network, self.graph, self.attributes, self.cloze = network, graph, attributes, cloze
        self.device, self.levels = graph.item.device, attributes.levels

    def component_attention(self, users: Tensor, items: Tensor) -> dict[str, Tensor]:
        weights = zip(COMPONENTS, self._component_weights(users, items).unbind(2), strict=True)
        has = self.graph.present.any(0).tolist()
        return {name: weight for (name, weight), present in zip(weights, has, strict=True) if present}

    def predict_masked(self, ingredients: Sequence[int]) -> Tensor:
        if self.cloze is None:
            raise PalateError(
                "This checkpoint was trained without self-supervision, so it cannot suggest ingredients."
            )
        slots = torch.tensor([[*ingredients, self.graph.blank]], device=self.device)
        return self.cloze.guesses(slots, slots == self.graph.blank, self.network.attributes)[0]

    @abstractmethod
    def _component_weights(self, users: Tensor, items: Tensor) -> Tensor:
        """[users], [users, n] -> [users, n, COMPONENTS]."""

    def _those_read(self, parts: dict[str, Tensor]) -> dict[str, Tensor]:
        """Without the parts that this model has nothing to read for."""
        n_ingredients, n_levels, n_words, _ = self.attributes.kinds
        reads = {
            "ingredients": n_ingredients,
            "calories": n_levels,
            "name": n_words,
            "picture": self.attributes.has_image.any(),
        }
        return {name: part for name, part in parts.items() if reads.get(name, True)}

    @staticmethod
    def _readings(graph: RecipeGraph, parts: dict[str, Tensor], beta: Tensor, alpha: Tensor) -> list[Reading]:
        """parts: each [n]. beta: [n, COMPONENTS]. alpha: every recipe's weights, end to end."""
        values, weights, present = (
            table.tolist() for table in (torch.stack(list(parts.values()), dim=1), beta, graph.present)
        )
        return [
            Reading(
                dict(zip(parts, values[row], strict=True)),
                {name: weights[row][place] for place, name in enumerate(COMPONENTS) if present[row][place]},
                ingredients.numpy(),
            )
            for row, ingredients in enumerate(alpha.double().cpu().split(graph.lengths.tolist()))
        ]
