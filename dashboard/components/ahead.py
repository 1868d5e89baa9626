"""What the next click will need, done on one thread while the person reads the page."""

from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from importlib import import_module
from threading import Lock
from time import sleep

import numpy as np

from dashboard.components.pictures import picture
from dashboard.state.view import View
from engine.api.browsing import history

LIST, HISTORY = 10, 14  # The cards with which the Diner page opens.
DRAWING = 0.15  # Seconds after a run in which the browser needs the processor more.

_worker = ThreadPoolExecutor(1)
_queued: list[Future[object]] = []
_importing = Lock()


def prepare(work: Callable[..., object], *arguments: object) -> None:
    """Queue a call that fills a cache. It must not draw, or read the session. Its errors are left for the
    page that needs the result to meet."""
    if not _queued:
        _queued.append(_worker.submit(sleep, DRAWING))
    _queued.append(_worker.submit(work, *arguments))


def give_way() -> None:
    """Call it before a page runs. It drops what is queued, which would slow the page, and waits for any
    import: SciPy looks into torch if it finds it, even half imported."""
    with suppress(IndexError):
        while True:
            _queued.pop().cancel()
    with _importing:
        pass


def draw_diners(view: View, users: Iterable[int]) -> None:
    """Their pictures. An illustration takes 10 ms, and a new diner brings about twenty."""
    recommender = view.recommender

    def draw(user: int) -> None:
        listed = recommender.lists(np.array([user]), LIST, view.as_tested).items
        for item in (*listed[listed >= 0], *history(view.data, user, view.as_tested)["item"][:HISTORY]):
            picture(view.context, item)

    for user in users if view.data.has_recipes else ():
        prepare(draw, user)


@cache
def import_models() -> None:
    """Importing torch is most of the wait for the first list."""

    def load() -> None:
        with _importing:
            import_module("engine.evaluation.ranker")
            import_module("altair")

    _worker.submit(load)
