import os
from pathlib import Path

import pytest
import torch

from engine import Workspace

torch.set_num_threads(1)  # The tests' tensors are too small to gain from more.


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    monkeypatch.setenv("PALATE_HOME", str(tmp_path / "home"))
    return Workspace()


@pytest.fixture
def real_data():
    if not os.environ.get("PALATE_REAL_DATA"):
        pytest.skip("PALATE_REAL_DATA does not name a folder of real data")
    return Path(os.environ["PALATE_REAL_DATA"])
