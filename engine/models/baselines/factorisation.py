"""MF-BPR, FM, VBPR and FM-VBPR: one factorisation machine (Rendle, 2010) over different item features."""

from typing import Any, ClassVar

import torch
from torch import Tensor
from torch.nn import functional as F

from engine.data.dataset import Dataset
from engine.models.baselines.needs import Content, require_content
from engine.models.baselines.pictures import Pictures
from engine.models.baselines.ranking import BprModel, table
from engine.models.sparse import SparseProduct


class MfBpr(BprModel[Any]):
    """Each feature has a vector and a weight. A score sums the weights and the products of all pairs of
    vectors, the user's among them. With the item's id as its only feature, that is matrix factorisation."""

    label: ClassVar[str] = "MF-BPR"
    reads: ClassVar[dict[Content, str]] = {}  # With the model to use where the data lack it.
    share: Tensor

    def __init__(self, data: Dataset, config: Any) -> None:
        super().__init__(data, config)
        self.users, self.items = table(data.n_users, config.width), table(data.n_items, config.width)
        # Content has one more column, for its weight.
        if "ingredients" in self.reads:
            self.ingredients = table(len(data.vocabulary), config.width + 1)
            self.listed = SparseProduct(data.ingredients)
            share = torch.tensor(data.ingredients.sum(1)).float().clamp(min=1)[:, None] ** -config.power
            self.register_buffer("share", share, persistent=False)
        if "photos" in self.reads:
            self.pictures = Pictures(data, config.width + 1)

    @classmethod
    def check(cls, data: Dataset, config: Any) -> None:
        for content, instead in cls.reads.items():
            require_content(data, cls.label, content, instead)
        super().check(data, config)

    def vectors(self, users: Tensor, items: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        total = F.embedding(items, self.items)
        shared = total.new_zeros(len(items))
        for content in self.reads:
            vector, alone = self._ingredients(items) if content == "ingredients" else self._picture(items)
            shared = shared + alone + (total * vector).sum(1)
            total = total + vector
        return F.embedding(users, self.users), total, shared

    def penalty(self) -> Tensor:
        total = self.config.table_l2 * (self.users.square().sum() + self.items.square().sum())
        if "ingredients" in self.reads:
            total = total + self.config.ingredient_l2 * self.ingredients.square().sum()
        if "photos" in self.reads:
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


class Fm(MfBpr):
    label = "FM"
    reads: ClassVar[dict[Content, str]] = {"ingredients": "mfbpr"}


class Vbpr(MfBpr):
    label = "VBPR"
    reads: ClassVar[dict[Content, str]] = {"photos": "mfbpr"}


class FmVbpr(MfBpr):
    label = "FM-VBPR"
    reads: ClassVar[dict[Content, str]] = {"ingredients": "mfbpr", "photos": "fm"}
