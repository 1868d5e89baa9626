"""Image features as one more vector of an item."""

import torch
from torch import Tensor

from engine.data.dataset import Dataset
from engine.models.schgn.network import ImageProjection


class Pictures(ImageProjection):
    """Zero for an item without a photo."""

    has_image: Tensor

    def __init__(self, data: Dataset, width: int) -> None:
        super().__init__(data.image_features, width)
        has_image = torch.tensor(data.items["has_features"].to_numpy(bool))
        self.register_buffer("has_image", has_image, persistent=False)
        self.calibrate(has_image)

    def forward(self, items: Tensor) -> Tensor:
        return super().forward(items) * self.has_image[items, None]
