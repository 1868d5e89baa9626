"""`python -m tests.dashboard.installed PALATE` opens the demo through an installed `palate app`."""

import shutil
import sys
import tomllib
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import ImageColor
from playwright.sync_api import sync_playwright

from tests.dashboard.driving import LOOPBACK_ONLY, ROOT, Tab, serve

if __name__ == "__main__":
    theme = tomllib.loads((ROOT / ".streamlit/config.toml").read_text())["theme"]["light"]
    with (
        TemporaryDirectory() as away,
        serve(Path(away, "home"), (sys.argv[1], "app"), "--port", cwd=away) as url,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=[LOOPBACK_ONLY])
        tab = Tab(browser.new_page(), url)
        assert "simulated" in tab.open("diner").page.inner_text("body").lower()
        assert tab.page.get_by_test_id("stMain").locator("img").count() >= 10
        background = tab.page.locator(".stApp").evaluate("app => getComputedStyle(app).backgroundColor")
        assert ImageColor.getrgb(background) == ImageColor.getrgb(theme["backgroundColor"])
        assert not tab.foreign_requests
