"""Finding diners and recipes, and describing one diner."""

import numpy as np

from engine.data.dataset import Dataset


def contrasting(data: Dataset) -> list[tuple[int, str]]:
    return [(int(np.argsort(data.activity)[data.n_users // 2]), "typical")]
