"""The fusion of BC and PMLP."""

from copy import copy
from typing import Any, Self

import torch
from scipy.sparse import csr_array
from torch import Tensor

from engine.errors import PalateError
from engine.models.base import Model, Scorer, blend
from engine.models.batches import Histories
from engine.models.bcpmlp.converter import Converter
from engine.models.bcpmlp.layers import dots
from engine.models.bcpmlp.pmlp import Pmlp
from engine.models.collaborative import CollaborativeScorer, HistoryScorer


class BcScorer(HistoryScorer):
    """BC alone (Eq. 15)."""

    def __init__(self, model: Model[Any], converter: Converter) -> None:
        super().__init__(model, converter.rows)
        self.converter, self.table = converter, converter.items()

    def score_all(self, users: Tensor) -> Tensor:
        return self.score_items(users, None)

    def score_items(self, users: Tensor, items: Tensor | None) -> Tensor:
        return dots(self.converter.users(Histories.of(self.histories, users)), self.table, items).sigmoid_()

    def with_histories(self, histories: csr_array) -> Self:
        if self.converter.factors.in_history is None:
            Scorer.with_histories(self, histories)  # Refuses.
        return super().with_histories(histories)

    def influences(self, user: int, item: int) -> Tensor | None:
        """Each dish's term y_j·q_i of the product, in units of the score."""
        factors, users = self.converter.factors, torch.tensor([user], device=self.device)
        if factors.in_history is None:
            return None
        history = Histories.of(self.histories, users)
        terms = torch.zeros(len(self.table), device=self.device)
        terms[history.items] = factors.in_history[history.items] @ factors.q[item]
        # The user's vector is a multiple of Σ y_j, and σ is taken as a line from the bias to the logit.
        logit, bias = self.converter.users(history)[0] @ self.table[item], self.table[item, -1]
        return terms * ((logit.sigmoid() - bias.sigmoid()) / terms.sum()).nan_to_num(0, 0, 0)


class FusedScorer(CollaborativeScorer):
    """Eq. 18. At α = 1 the score is BC and at α = 0 it is PMLP / max(R), to the last bit."""

    def __init__(self, model: Model[Any], converter: Converter, pmlp: Pmlp | None, alpha: float) -> None:
        super().__init__(model)
        self.bc, self.pmlp, self.alpha = BcScorer(model, converter), pmlp, alpha
        if pmlp is not None:
            self.item_halves = pmlp.tower.item_half(pmlp.factors.q)

    def score_all(self, users: Tensor) -> Tensor:
        return self.score_items(users, None)

    def score_items(self, users: Tensor, items: Tensor | None) -> Tensor:
        if self.pmlp is None or self.alpha == 1:
            return self.bc.score_items(users, items)
        rating = self._rating(self.pmlp, users, items)
        return blend(self.bc.score_items(users, items), rating, self.alpha) if self.alpha else rating

    def with_histories(self, histories: csr_array) -> Scorer:
        other = copy(self)
        other.bc, other.as_trained = self.bc.with_histories(histories), self
        return other

    def parts(self, user: int) -> dict[str, Tensor]:
        """Without ratings PMLP predicts a choice, as BC does, so the two are split together."""
        if self.pmlp is not None and not self.pmlp.ratings.explicit:
            return super().parts(user)
        parts = {name: self.alpha * part for name, part in self.bc.parts(user).items()}
        if self.pmlp is not None:
            users = torch.tensor([user], device=self.device)
            parts["rating"] = (1 - self.alpha) * self._rating(self.pmlp, users, None)[0]
        return parts

    def influences(self, user: int, item: int) -> Tensor | None:
        influences = self.bc.influences(user, item)
        return None if influences is None else self.alpha * influences

    def with_knob(self, alpha: float) -> "FusedScorer":
        if self.pmlp is None:
            raise PalateError("This checkpoint is BC alone, so it has no fusion α. Choose one with PMLP.")
        other = copy(self)
        other.alpha, other.as_trained = alpha, self.as_trained and self.as_trained.with_knob(alpha)
        vars(other).pop("average", None)  # It was that of another α.
        return other

    def _rating(self, pmlp: Pmlp, users: Tensor, items: Tensor | None) -> Tensor:
        """PMLP / max(R)."""
        vectors = pmlp.factors.users(Histories.of(self.bc.histories, users))
        predicted = pmlp.ratings.on_scale(pmlp.tower.grid(vectors, self.item_halves, items))
        return predicted.div_(pmlp.ratings.ceiling)
