"""Awkward recipes and large random weights, on which every term of a network matters."""

from dataclasses import replace

import numpy as np
import torch

from engine.models.schgn.config import SchgnConfig
from engine.models.schgn.model import Schgn
from tests.factories import planted


def uneven():
    """Recipe 1 has no ingredients, 2 no calories, 3 no photo, 4 none of them, and 5 has 60 ingredients."""
    data = planted(n_users=12, n_items=16, per_user=4)
    items = data.items.copy()
    lists = {1: [], 4: [], 5: [f"spice {n}" for n in range(60)]}
    items["ingredients"] = [lists.get(item, names) for item, names in enumerate(items["ingredients"])]
    items["name"] = [f"{['Red', 'Green', 'Plain'][item % 3]} dish" for item in range(16)]
    items.loc[[2, 4], "calories"] = np.nan
    items.loc[[3, 4], "has_features"] = False
    return replace(data, items=items)


def scrambled(data, **settings):
    """Large random weights, so that attention is far from equal and every term matters."""
    torch.manual_seed(0)
    model = Schgn(data, SchgnConfig.build("schgn", settings)).requires_grad_(False)
    for parameter in model.parameters():
        parameter.normal_(std=0.3)
    model.network.image.calibrate(torch.tensor(data.items["has_features"].to_numpy()))
    return model


def softmax(logits):
    return np.exp(logits) / np.exp(logits).sum()
