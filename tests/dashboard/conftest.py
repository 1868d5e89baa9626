"""The real server and a real browser."""

import os
import shutil
import sys

import pytest
from playwright.sync_api import expect, sync_playwright

from engine import Workspace
from tests.dashboard.driving import LOOPBACK_ONLY, PATIENCE, Tab, serve
from tests.dashboard.samples import stock


@pytest.fixture(autouse=True)
def _keep_main(monkeypatch):
    """AppTest leaves Home.py as `__main__`, which later tests' child processes would then run."""
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])


@pytest.fixture(scope="session")
def _page(tmp_path_factory):
    """One for all tests, in a profile on disk. With its caches, a load takes under half of the work."""
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("There is no Chromium on PATH")
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        profile = tmp_path_factory.mktemp("chromium")
        yield playwright.chromium.launch_persistent_context(
            profile, executable_path=chromium, args=[LOOPBACK_ONLY]
        ).pages[0]


@pytest.fixture
def tab_on(_page):
    """Makes a new session on a server. Any request to another server fails the test."""
    _page.set_viewport_size({"width": 1366, "height": 900})
    _page.context.new_cdp_session(_page).send("Page.resetNavigationHistory")
    tabs = []
    yield lambda url: tabs.append(Tab(_page, url)) or tabs[-1]
    _page.goto("about:blank")
    for tab in tabs:
        tab.detach()
        assert not tab.foreign_requests


@pytest.fixture(scope="session")
def served_home(tmp_path_factory):
    """The workspace of `server`. Tests add data sets to it under names of their own."""
    return tmp_path_factory.mktemp("served")


@pytest.fixture(scope="session")
def _stocked(served_home):
    return stock(Workspace(served_home))


@pytest.fixture
def stocked(_stocked, monkeypatch):
    """That workspace with the data sets of `samples.stock`, for `tab` and `run_page` alike."""
    monkeypatch.setenv("PALATE_HOME", str(_stocked.home))
    return _stocked


@pytest.fixture(scope="session")
def server(_page, served_home):
    """The address of `streamlit run dashboard/Home.py`."""
    with serve(served_home) as url:
        yield url


@pytest.fixture
def tab(tab_on, server):
    return tab_on(server)
