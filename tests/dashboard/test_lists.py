"""Outside lists on the pages, and exporting and restoring a data set."""

import pytest
from playwright.sync_api import expect

from engine import Workspace
from tests.dashboard.driving import press, run_page, shown
from tests.factories import planted


@pytest.fixture
def theirs(workspace):
    workspace.add("x", planted())
    ease = workspace.train("x", "ease")
    ease.evaluate()
    lists = workspace.import_lists("x", ease.recommend(k=12, as_tested=True), "**Theirs**")
    lists.evaluate()
    return lists


def test_outside_lists_are_the_default_and_show_as_their_model_does(theirs):
    ours, outside = (run_page("diner", data="x", lists="tested", **more) for more in ({"model": "ease"}, {}))
    assert shown(outside, "pl-answer")[0] == shown(ours, "pl-answer")[0].replace("EASE", "**Theirs**")
    assert shown(outside, "pl-name")[:10] == shown(ours, "pl-name")[:10]
    assert "2,147" not in shown(outside)


@pytest.mark.parametrize("page", ["home", "compare"])
def test_outside_lists_stand_beside_the_models(theirs, page):
    app = run_page(page, data="x", model=theirs.key)
    assert "**Theirs**" in shown(app) and not app.warning


def test_what_if_says_that_lists_are_not_enough_and_offers_a_model(theirs):
    app = run_page("what_if", data="x")
    assert app.segmented_control("url-ask").value == "limits" and not app.warning
    app = run_page("what_if", data="x", model=theirs.key, ask="history")
    assert "only gives lists" in app.warning[0].value
    assert "had chosen differently" in shown(press(app, "Use EASE"))


def test_lists_are_imported_replaced_exported_restored_and_deleted(tab, served_home, tmp_path):
    workspace = Workspace(served_home)
    workspace.add("sent", planted())
    ease, page = workspace.train("sent", "ease"), tab.open("data", data="sent", tab="Lists").page
    for k, label in ((10, "Import the lists"), (20, "Replace ours")):
        ease.recommend(k=k, as_tested=True).to_csv(tmp_path / "ours.csv", index=False)
        page.locator("input[type=file]").set_input_files(tmp_path / "ours.csv")
        tab.click(label).page.get_by_role("link", name="See a diner").wait_for()
        expect(page.get_by_role("button", name="1 running")).to_have_count(0)
        assert len(workspace.load("sent", "ours").recommend("3", k=50, as_tested=True)) == k

    with tab.click("Export", "tab").page.expect_download() as download:
        page.get_by_role("button", name="Download the zip").click()
    download.value.save_as(tmp_path / "restored.zip")
    tab.click("Import", "tab").page.locator("input[type=file]").set_input_files(tmp_path / "restored.zip")
    assert "restored holds 800 choices" in tab.click("Import").click("Open restored").answer
    assert [found.label for found in workspace.recommenders("restored")] == ["ours", "EASE"]

    tab.click("Lists", "tab").click("Delete").click("Delete for good")
    assert [found.label for found in workspace.recommenders("restored")] == ["EASE"]
