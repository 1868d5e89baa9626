"""Choosing the CPU or the GPU."""

import psutil
import torch

from engine.errors import PalateError


def pick_device(name: str = "auto") -> torch.device:
    if name not in ("auto", "cpu", "cuda"):
        raise PalateError(f"There is no device called {name!r}. Choose auto, cpu or cuda.")
    if name != "cpu" and torch.cuda.is_available():
        return torch.device("cuda")
    if name == "cuda":
        raise PalateError("torch finds no CUDA GPU on this machine. Use the device auto or cpu.")
    return torch.device("cpu")


def require_memory(model: str, needed: int, remedy: str) -> None:
    """Refuse work that needs more bytes than are free, before it starts."""
    free = psutil.virtual_memory().available
    if needed > free:
        raise PalateError(
            f"{model} needs about {needed / 1e9:,.1f} GB of memory for this data set, "
            f"and {free / 1e9:,.1f} GB is free. {remedy}"
        )
