"""PUP (Zheng et al., 2020), with calorie levels for its prices and ingredients for its categories."""

import numpy as np
import torch
from scipy.sparse import block_array, csr_array, eye_array
from torch import Tensor
from torch.nn import functional as F

from engine.data.dataset import Dataset, ones_at
from engine.data.levels import NO_LEVEL, CalorieLevels
from engine.models.baselines.config import PupConfig
from engine.models.baselines.needs import Needs
from engine.models.baselines.pictures import Pictures
from engine.models.baselines.ranking import BprModel
from engine.models.sparse import SparseProduct, averaging_matrix, table


class Pup(BprModel[PupConfig]):
    """One graph convolution over users, items, levels and ingredients, then two branches of pairwise
    products, each in dimensions of its own: among user, item and level, and user, ingredients and level."""

    needs = Needs("PUP", {"ingredients": "mfbpr", "calories": "fm"})

    def __init__(self, data: Dataset, config: PupConfig) -> None:
        super().__init__(data, config)
        levels = CalorieLevels.fit(data.calories, config.levels)
        if levels.note:
            self.notes.append(levels.note)
        level = levels.of(data.calories)
        known = np.flatnonzero(level != NO_LEVEL)
        at_level = ones_at(known, level[known], (data.n_items, levels.count))
        links = block_array([[data.train.T, at_level, data.ingredients]])  # Items by every other node.
        graph = block_array([[None, links], [links.T, None]])
        self.sizes = [data.n_items, data.n_users, levels.count, len(data.vocabulary)]
        self.nodes = table(sum(self.sizes), config.width + config.branch_width)
        graph = csr_array(graph + eye_array(sum(self.sizes)))
        self.neighbours = SparseProduct(averaging_matrix(graph))
        self.level_of, self.ingredients_of = (
            SparseProduct(at_level),
            SparseProduct(averaging_matrix(data.ingredients)),
        )
        self.pictures = Pictures(data, config.width) if data.items["has_features"].any() else None

    def vectors(self, users: Tensor, items: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        config = self.config
        nodes = self.neighbours(self.nodes).tanh()
        nodes = F.dropout(nodes, config.dropout, training=nodes.requires_grad)
        of_items, of_users, of_levels, of_ingredients = nodes.split(self.sizes)
        item = F.embedding(items, of_items[:, : config.width])
        if self.pictures is not None:
            item = item + self.pictures(items)
        ingredients = F.embedding(items, self.ingredients_of(of_ingredients[:, config.width :].contiguous()))
        own, level = torch.cat([item, ingredients], dim=1), F.embedding(items, self.level_of(of_levels))
        weight = F.pad(own.new_ones(config.width), (0, config.branch_width), value=config.branch_weight)
        return F.embedding(users, of_users), (own + level) * weight, (own * level) @ weight

    def penalty(self) -> Tensor | float:
        return 0.0 if self.pictures is None else self.config.image_l2 * self.pictures.weight.square().sum()
