"""The GPU's failures, with torch's answers about the card mocked."""

import pytest
import torch

from engine.errors import PalateError
from engine.models import devices

CUDA = torch.device("cuda")


def test_a_card_without_kernels_means_the_cpu_and_a_message(monkeypatch, caplog):
    def no_kernel(*_, **__):
        raise RuntimeError("CUDA error: no kernel image is available for execution on the device\nAdvice")

    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch, "ones", no_kernel)
    monkeypatch.setattr(devices, "_gpu_works", devices._gpu_works.__wrapped__)
    assert devices.pick_device("auto").type == "cpu"
    assert "no kernel image" in caplog.text and "Advice" not in caplog.text
    with pytest.raises(PalateError, match="no CUDA GPU that it can use"):
        devices.pick_device("cuda")


def test_work_is_sized_and_refused_by_the_cards_free_memory(monkeypatch):
    monkeypatch.setattr(torch.cuda, "mem_get_info", lambda device: (300_000_000, 8_000_000_000))
    monkeypatch.setattr(torch.cuda, "memory_reserved", lambda device: 250_000_000)
    monkeypatch.setattr(torch.cuda, "memory_allocated", lambda device: 150_000_000)
    assert devices.block_rows(1_000_000, CUDA) == 100
    assert devices.block_rows(10**10, CUDA) == 1
    monkeypatch.setattr(torch, "get_default_device", lambda: CUDA)
    with pytest.raises(PalateError, match=r"0\.4 GB is free on the GPU.*device cpu"):
        devices.require_memory("EASE", 500_000_000, "Import fewer items.")
