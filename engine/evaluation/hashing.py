"""Seeded pseudo-random numbers that depend on who and what, never on the batch or the device."""

from torch import Tensor

MASK = 2**32 - 1


def pair_hash(first: Tensor, second: Tensor, seed: int) -> Tensor:
    """Two broadcastable int64 tensors -> values in [0, 2³²). For one `first`, no two `second` collide."""
    return _mix(_mix(first + _mix(first.new_tensor(seed + 1))) ^ _mix(second))


def _mix(value: Tensor) -> Tensor:
    """A bijection of 32-bit integers. The multiplier is small enough that int64 never overflows."""
    value = value & MASK
    for _ in range(2):
        value ^= value >> 16
        value *= 0x45D9F3B
        value &= MASK
    return value ^ (value >> 16)
