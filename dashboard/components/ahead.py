"""What the next click will need, done on one thread while the person reads the page."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from importlib import import_module
from threading import Lock

import numpy as np

from dashboard.components.pictures import picture
from dashboard.state.view import View
from engine.api.browsing import history

LIST, HISTORY = 10, 14  # The cards with which the Diner page opens.

_worker = ThreadPoolExecutor(1)
_importing = Lock()


def draw_diners(view: View, users: Iterable[int]) -> None:
    """Their pictures. An illustration takes 10 ms, and a new diner brings about twenty."""
    if not view.data.has_recipes:
        return
    recommender = view.recommender

    def draw() -> None:
        for user in users:
            listed = recommender.lists(np.array([user]), LIST, view.as_tested).items
            for item in (*listed[listed >= 0], *history(view.data, user, view.as_tested)["item"][:HISTORY]):
                picture(view.context, item)

    _worker.submit(draw)


@cache
def import_models() -> None:
    """Importing torch is most of the wait for the first list."""

    def load() -> None:
        with _importing:
            import_module("engine.evaluation.ranker")
            import_module("altair")

    _worker.submit(load)


def await_import() -> None:
    """Call it before a page runs: SciPy looks into torch if it finds it, even half imported."""
    with _importing:
        pass
