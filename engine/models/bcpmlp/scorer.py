"""The fusion of BC and PMLP."""

from copy import copy

import torch
from scipy.sparse import csr_array
from torch import Tensor

from engine.errors import PalateError
from engine.models.base import Scorer, blend
from engine.models.bcpmlp.converter import Converter
from engine.models.bcpmlp.layers import Histories, dots
from engine.models.bcpmlp.pmlp import Pmlp
from engine.models.sparse import Rows


def _one(user: int, items: Tensor) -> Histories:
    """Without a vector per user, `user` is never read."""
    return Histories(items.new_tensor([user]), torch.zeros_like(items), items)


class FusedScorer(Scorer):
    """At α = 1 the score is BC and at α = 0 it is PMLP / max(R), to the last bit."""

    def __init__(self, converter: Converter, pmlp: Pmlp | None, alpha: float) -> None:
        self.converter, self.pmlp, self.alpha = converter, pmlp, alpha
        self.rows, self.table = converter.rows, converter.items()
        self.device = self.table.device
        if pmlp is not None:
            self.item_halves = pmlp.tower.item_half(pmlp.factors.q)

    def score_all(self, users: Tensor) -> Tensor:
        return self._scores(Histories.of(self.rows, users), None)

    def score_items(self, users: Tensor, items: Tensor) -> Tensor:
        return self._scores(Histories.of(self.rows, users), items)

    def with_histories(self, histories: csr_array) -> Scorer:
        if self.converter.factors.p is not None:
            return super().with_histories(histories)
        other = copy(self)
        other.rows = Rows(histories).to(self.device)
        return other

    def terms(self, user: int | None, item: int, history: Tensor) -> dict[str, float]:
        """The first two add up to the score. BC alone has only the first."""
        histories = _one(user or 0, history)
        items = torch.tensor([[item]], device=self.device)
        terms = {"Taste match (α × BC)": self.alpha * float(self._bc(histories, items))}
        if self.pmlp is not None:
            rating, scale = float(self._rating(self.pmlp, histories, items)), self.pmlp.ratings
            noun = "rating" if scale.explicit else "interest"
            terms[f"Expected {noun} ((1 − α) × PMLP)"] = (1 - self.alpha) * rating / scale.ceiling
            terms[f"Predicted {noun} ({scale.low:g} to {scale.high:g})"] = rating
        return terms

    def with_knob(self, alpha: float) -> "FusedScorer":
        if self.pmlp is None:
            raise PalateError("This checkpoint is BC alone, so it has no fusion α. Choose one with PMLP.")
        other = copy(self)
        other.alpha = alpha
        return other

    def _scores(self, histories: Histories, items: Tensor | None) -> Tensor:
        if self.pmlp is None or self.alpha == 1:
            return self._bc(histories, items)
        pmlp = self._rating(self.pmlp, histories, items).div_(self.pmlp.ratings.ceiling)
        return blend(self._bc(histories, items), pmlp, self.alpha) if self.alpha else pmlp

    def _bc(self, histories: Histories, items: Tensor | None) -> Tensor:
        """Eq. 15."""
        return dots(self.converter.users(histories), self.table, items).sigmoid_()

    def _rating(self, pmlp: Pmlp, histories: Histories, items: Tensor | None) -> Tensor:
        return pmlp.ratings.on_scale(pmlp.tower.grid(pmlp.factors.users(histories), self.item_halves, items))
