"""The real server and a real browser."""

import os
import shutil
import sys

import pytest
from playwright.sync_api import expect, sync_playwright

from engine import Workspace
from tests.dashboard.driving import PATIENCE, Tab, serve
from tests.dashboard.samples import stock


@pytest.fixture(autouse=True)
def _keep_main(monkeypatch):
    """AppTest leaves Home.py as `__main__`, which later tests' child processes would then run."""
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])


@pytest.fixture(scope="session")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("There is no Chromium on PATH")
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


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
def server(browser, served_home):
    """The address of `streamlit run dashboard/Home.py`."""
    with serve(served_home) as url:
        yield url


@pytest.fixture
def tab(browser, server):
    """A new browser session, in which any request to another server fails the test."""
    with browser.new_context(viewport={"width": 1366, "height": 900}) as context:
        opened = Tab(context.new_page(), server)
        yield opened
    assert not opened.foreign_requests
