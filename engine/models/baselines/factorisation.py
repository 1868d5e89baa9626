"""MF-BPR, FM, VBPR and FM-VBPR: one factorisation machine (Rendle, 2010) over different item features."""

from typing import Any

import torch
from torch import Tensor
from torch.nn import functional as F

from engine.data.dataset import Dataset
from engine.models.base import DotScorer, Scorer
from engine.models.baselines.needs import Needs
from engine.models.baselines.pictures import Pictures
from engine.models.baselines.ranking import BprModel
from engine.models.sparse import SparseProduct, table


class MfBpr(BprModel[Any]):
    """Each feature has a vector and a weight. A score sums the weights and the products of all pairs of
    vectors, the user's among them. With the item's id as its only feature, that is matrix factorisation.

    The features are those named in `needs`, and the config has an L2 setting for each.
    """

    needs = Needs("MF-BPR", {})
    share: Tensor

    def __init__(self, data: Dataset, config: Any) -> None:
        super().__init__(data, config)
        self.users, self.items = table(data.n_users, config.width), table(data.n_items, config.width)
        self.items.detach()[self.row_counts == 0] = 0  # Never trained, so they would stay noise.
        # Content has one more column, for its weight.
        if "ingredients" in self.needs.content:
            self.ingredients = table(len(data.vocabulary), config.width + 1)
            self.listed = SparseProduct(data.ingredients)
            share = torch.tensor(data.ingredients.sum(1)).float().clamp(min=1)[:, None] ** -0.5
            self.register_buffer("share", share, persistent=False)
        if "photos" in self.needs.content:
            self.pictures = Pictures(data, config.width + 1)

    def vectors(self, users: Tensor, items: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        total, shared = F.embedding(items, self.items), self.bias.new_zeros(len(items))
        for vector, weight in self.content(items).values():
            total, shared = total + vector, shared + weight
        return F.embedding(users, self.users), total, shared

    def content(self, items: Tensor) -> dict[str, tuple[Tensor, Tensor]]:
        """By part: its vector, and its weight plus its products with the item's features before it."""
        features: dict[str, tuple[Tensor, Tensor]] = {}
        before = F.embedding(items, self.items) if self.needs.content else 0
        for content in self.needs.content:
            vector, alone = self._ingredients(items) if content == "ingredients" else self._picture(items)
            features["picture" if content == "photos" else content] = vector, alone + (before * vector).sum(1)
            before = before + vector
        return features

    def scorer(self) -> Scorer:
        return FmScorer(self)

    def penalty(self) -> Tensor | float:
        total = 0.0
        if "ingredients" in self.needs.content:
            total = total + self.config.ingredient_l2 * self.ingredients.square().sum()
        if "photos" in self.needs.content:
            total = total + self.config.image_l2 * self.pictures.weight.square().sum()
        return total

    def _ingredients(self, items: Tensor) -> tuple[Tensor, Tensor]:
        """The sum of their vectors, and their weights plus their pairs: ½(|Σ v|² − Σ |v|²)."""
        squares = self.ingredients[:, :-1].square().sum(1)
        sums = F.embedding(items, self.listed(torch.column_stack([self.ingredients, squares])))
        share = self.share[items]
        vector, weight, squared = (sums * share).split([self.config.width, 1, 1], dim=1)
        return vector, weight[:, 0] + (vector.square().sum(1) - (squared * share)[:, 0]) / 2

    def _picture(self, items: Tensor) -> tuple[Tensor, Tensor]:
        projected = self.pictures(items)
        return projected[:, :-1], projected[:, -1]


class FmScorer(DotScorer):
    def __init__(self, model: MfBpr) -> None:
        super().__init__(*model.tables())
        self.model = model

    def parts(self, user: int) -> dict[str, Tensor]:
        model = self.model
        taste, average = model.users[user], model.users[torch.tensor(model.data.activity > 0)].mean(0)
        content = model.content(torch.arange(model.data.n_items, device=self.device))
        return {
            "popularity": model.bias + model.items @ average,
            "similar diners": model.items @ (taste - average),
            **{name: vector @ taste + weight for name, (vector, weight) in content.items()},
        }


class Fm(MfBpr):
    needs = Needs("FM", {"ingredients": "mfbpr"})


class Vbpr(MfBpr):
    needs = Needs("VBPR", {"photos": "mfbpr"})


class FmVbpr(MfBpr):
    needs = Needs("FM-VBPR", {"ingredients": "mfbpr", "photos": "fm"})
