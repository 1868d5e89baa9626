"""Choosing the CPU or the GPU, and fitting work into its memory."""

import logging
import warnings
from functools import cache

import psutil
import torch

from engine.errors import PalateError

BLOCK_BYTES = {"cpu": 2**26, "cuda": 2**31}  # Larger blocks are no quicker.
BLOCK_SHARE = 0.25  # Of the free memory.


def pick_device(name: str = "auto") -> torch.device:
    """The device called auto, cpu or cuda. `auto` is the GPU if torch can run on it.

    Raises PalateError for any other name, and for cuda without a usable GPU.
    """
    if name not in ("auto", "cpu", "cuda"):
        raise PalateError(f"There is no device called {name!r}. Choose auto, cpu or cuda.")
    if name != "cpu" and torch.cuda.is_available() and _gpu_works():
        return torch.device("cuda")
    if name == "cuda":
        raise PalateError(
            "torch finds no CUDA GPU that it can use on this machine. Use the device auto or cpu."
        )
    return torch.device("cpu")


@cache
def _gpu_works() -> bool:
    """torch calls a card available even when it has no kernels for it, so run one."""
    try:
        with warnings.catch_warnings(action="ignore"):
            torch.ones(1, device="cuda").add(1).item()
    except RuntimeError as error:
        cause = str(error).partition("\n")[0]
        logging.getLogger(__name__).warning(
            "The installed torch cannot use this GPU (%s), so the device auto means the CPU.", cause
        )
        return False
    return True


def free_memory(device: torch.device) -> int:
    """The bytes that new tensors can take on `device`."""
    if device.type != "cuda":
        return psutil.virtual_memory().available
    cached = torch.cuda.memory_reserved(device) - torch.cuda.memory_allocated(device)
    return torch.cuda.mem_get_info(device)[0] + cached


def block_rows(row_bytes: int, device: torch.device) -> int:
    """How many rows to work on at once, when each needs `row_bytes` with its temporaries. At least 1."""
    budget = min(BLOCK_BYTES[device.type], int(BLOCK_SHARE * free_memory(device)))
    return max(1, budget // max(1, row_bytes))


def require_memory(model: str, needed: int, remedy: str) -> None:
    """Raise PalateError unless `needed` bytes are free on the default device, which `with device:` sets."""
    device = torch.get_default_device()
    free = free_memory(device)
    if needed > free:
        on_gpu = device.type == "cuda"
        raise PalateError(
            f"{model} needs about {needed / 1e9:,.1f} GB of memory for this data set, "
            f"and {free / 1e9:,.1f} GB is free{' on the GPU' * on_gpu}. {remedy}"
            + " The device cpu may have room."
            * on_gpu
        )
