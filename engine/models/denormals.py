"""Training on a CPU with denormal numbers read as zero.

Weights that decay toward zero pass through denormals, on which a CPU is many times slower. The flag that
flushes them belongs to a thread, and torch's workers copy it once, from the thread that first needs them.
Set in the caller's thread, it would either miss those workers or stay on in them for good. So the steps run
in a thread of their own, whose workers start with the flag and end with it.
"""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import takewhile
from threading import Event
from typing import TypeVar

import torch

T = TypeVar("T")


@contextmanager
def flushing(epoch: Callable[[Iterable[T]], float]) -> Iterator[Callable[[Callable[[], Iterable[T]]], float]]:
    """Gives a function that calls `epoch(batches())` in such a thread. Ctrl-C stops it after one batch."""
    ended = Event()

    def run(batches: Callable[[], Iterable[T]]) -> float:
        return epoch(takewhile(lambda _: not ended.is_set(), batches()))

    with ThreadPoolExecutor(1, initializer=torch.set_flush_denormal, initargs=(True,)) as thread:
        try:
            yield lambda batches: thread.submit(run, batches).result()
        finally:
            ended.set()
