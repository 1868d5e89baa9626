"""Large files on their way in: fetched from the imitation of the publishers, or uploaded."""

import re
import zipfile

import pytest

from engine import Workspace
from tests.dashboard.driving import serve
from tests.workspace.publisher import publishing


@pytest.fixture
def publisher(monkeypatch, tmp_path):
    with publishing(monkeypatch, tmp_path) as server:
        yield server


def test_fetching_from_home_and_from_the_data_page(tab_on, publisher, tmp_path):
    publisher.faults = [None, "stall"]
    with serve(tmp_path / "home") as url:
        tab = tab_on(url)
        page = tab.open().click("Fetch Allrecipes with photos").page
        page.get_by_text(re.compile(r"Downloading Allrecipes \(60\d.\d kB\) · 4\d%")).wait_for()
        assert page.get_by_role("button", name="Without photos").is_disabled()
        tab.click("Cancel").click("Fetch Allrecipes with photos")
        page.get_by_text("allrecipes is ready").wait_for()
        assert publisher.sent[-1][1] > 200_000 and len(publisher.calls) == 2

        publisher.faults = [None, "damage"]
        tab.open("data", tab="Fetch").click("Fetch MovieLens-1M")
        page.get_by_text("thrown away").wait_for()
        tab.click("Fetch MovieLens-1M")
        page.get_by_text("ml-1m is ready").wait_for()
        assert "thrown away" not in tab.settle().text
    assert Workspace(tmp_path / "home").stored("allrecipes").picture(0).exists()


def test_an_upload_above_streamlits_own_limit_of_200_mb(tab, served_home, tmp_path):
    with zipfile.ZipFile(path := tmp_path / "large.zip", "w") as archive:
        archive.writestr("interactions.csv", "user_id,item_id\n1,1\n1,2\n2,1\n")
        archive.writestr("videos/kitchen.mp4", bytes(210 * 2**20))
    page = tab.open("data", tab="Import").page
    with page.expect_response(re.compile("upload_file")) as answer:
        page.locator("input[type=file]").set_input_files(path)
    assert answer.value.ok
    page.get_by_label("Call it").wait_for()
    tab.settle().click("Import").click("Open large")
    assert Workspace(served_home).stored("large").n_rows == 3
    Workspace(served_home).delete("large")
    path.unlink()
