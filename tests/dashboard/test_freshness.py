"""An open tab, while its data set or its jobs change elsewhere."""

import os
import signal

import pytest
from PIL import Image
from playwright.sync_api import expect

from dashboard.components.pictures import picture
from engine import Workspace
from engine.errors import PalateError
from tests.dashboard.driving import press, run_page, shown
from tests.factories import planted


def test_the_same_tables_with_other_photos_show_the_new_photos(workspace, tmp_path):
    data, seen = planted(), set()
    data.items["picture"] = "photo"
    for colour in ("red", "blue"):
        Image.new("RGB", (8, 8), colour).save(tmp_path / "0.jpg")
        workspace.add("again", data, pictures={0: tmp_path / "0.jpg"})
        seen.add(picture(workspace.context("again"), 0).large)
        workspace.delete("again")
    assert len(seen) == 2


@pytest.mark.parametrize("deleted", [False, True])
def test_a_stale_tab_exports_nothing_and_says_why(workspace, monkeypatch, deleted):
    makers = []
    monkeypatch.setattr("streamlit.download_button", lambda _, make, *args, **options: makers.append(make))
    workspace.add("x", planted())
    app = run_page("data", data="x", tab="Export")
    rows = makers[1]
    assert rows().decode("utf-8-sig").startswith("user_id,item_id,split") and not app.info
    workspace.delete("x") if deleted else workspace.add("x", planted(), replace=True)
    with pytest.raises(PalateError, match="nothing was exported"):
        rows()
    assert ("deleted" if deleted else "imported again") in app.run().info[0].value


def test_a_click_on_a_card_of_replaced_data_opens_no_other_recipe(workspace):
    workspace.add("x", planted())
    app = run_page("data", data="x", tab="Browse")
    workspace.add("x", planted(n_items=12, per_user=2), replace=True)
    assert "imported again" in press(app, "Open").info[0].value
    assert not {"dish", "recipe"} & set(app.query_params) and "12 recipes" in shown(app)


def test_an_idle_tab_follows_a_job_that_is_killed_and_a_replacement(tab, served_home):
    workspace = Workspace(served_home)
    workspace.add("killed", planted())
    page = tab.open("data", data="killed").page
    page.get_by_role("button", name="Train Popularity").click()
    page.get_by_role("button", name="1 running").wait_for()
    (job,) = [job for job in workspace.jobs.all() if job.running]
    os.kill(job.pid, signal.SIGKILL)
    expect(page.get_by_role("button", name="Try again")).to_be_visible()
    assert "failed" in tab.settle().text and "1 running" not in tab.text

    workspace.add("killed", planted(n_users=40), replace=True)
    page.get_by_text("The data changed").wait_for()
    assert "by 40 diners" in tab.settle().answer and "failed" not in tab.text
