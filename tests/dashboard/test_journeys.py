"""The two journeys, in Chromium against `streamlit run dashboard/Home.py`."""

import html

from playwright.sync_api import expect

from engine import Workspace
from tests.dashboard.driving import Tab
from tests.factories import planted


def test_the_tour_leads_through_the_demo(tab):
    page = tab.open().page
    assert "Simulated diners" in tab.text

    tab.click("Take the five-minute tour", "link")
    assert tab.answer.startswith(f"Diner {tab.params['diner']} ")
    assert page.locator(".st-key-pl-pick-list img").count() == 10
    assert not page.locator(".stMain img:not([alt])").count()

    second = tab.click("Next: Ask why", "link").page.locator(".pl-name").nth(1).inner_text()
    assert f"Why {second}?" in tab.click(f"Explain {second}").text and "Their average dish" in tab.text

    liked = tab.click("Next: Ask what if", "link").page.locator(".pl-name").first.inner_text()
    assert tab.click(f"Like {liked}").answer.startswith(f"If you like {liked}, try ")

    assert tab.click("Next: Turn a knob", "link").answer.startswith("Turning ")
    assert tab.nudge("ArrowRight").answer.startswith("With calorie levels at 20")

    assert "Light eaters" in tab.click("Next: Run the audit", "link").text
    before = tab.click("Next: Try the fix", "link").answer
    assert tab.nudge("ArrowLeft").answer != before

    assert "Start with a diner" in tab.click("Finish the tour", "link").text


def test_an_analyst_imports_trains_sweeps_audits_exports_and_shares(tab, served_home, tmp_path):
    workspace, page = Workspace(served_home), tab.open("data", tab="Import").page
    page.locator("input[type=file]").set_input_files(_saved(planted(n_users=120, photos=False), tmp_path))
    page.get_by_label("Call it").fill("clubs")
    page.get_by_label("Call it").press("Enter")
    assert "clubs holds 1,200 choices" in tab.settle().click("Import").click("Open clubs").answer

    tab.click("Train Popularity, EASE and SCHGN")
    tab.click("1 running").page.get_by_test_id("stPopoverBody").get_by_text("default models").wait_for()
    page.get_by_text("Trained so far: SCHGN, EASE and Popularity").wait_for()

    # A sweep keeps the selected checkpoint's other settings, so this one's variants train quickly.
    quick = workspace.train("clubs", epochs=1)
    quick.evaluate()
    tab.open("tune", data="clubs", model=quick.checkpoint.spec.key).click("Train the rest of the grid")
    page.reload()
    page.locator(".pl-stops").first.wait_for()
    # The sliders' own stops are trained first, so the rest of the grid need not be waited for.
    expect(page.get_by_text("not yet")).to_have_count(0, timeout=300_000)
    sweep = workspace.jobs.all()[0].request
    assert len(sweep.arguments["each"]) > 30
    workspace.jobs.cancel(sweep)
    expect(page.get_by_role("button", name="1 running")).to_have_count(0)
    assert tab.settle().nudge("ArrowLeft").answer.startswith("With calorie levels at 5")

    finding = tab.click("Audit", "link").answer
    tab.click("Export")
    with page.expect_download() as download:
        page.get_by_role("button", name="Report (HTML)").click()
    report = html.unescape(download.value.path().read_text("utf-8"))
    assert finding in report and workspace.dataset("clubs").digest in report and "levels 5" in report
    page.keyboard.press("Escape")

    tab.click("One group", "radio").click("Hearty eaters", "radio")
    with page.context.new_page() as elsewhere:
        copy = Tab(elsewhere, tab.url)
        copy.page.goto(page.url)
        expect(copy.page.locator(".pl-answer")).to_have_text(tab.answer)
        assert copy.settle().params == tab.params and "Hearty eaters" in copy.answer

    worst = page.get_by_test_id("stMain").get_by_role("link", name="Diner ").first
    diner = worst.inner_text().split()[1]
    worst.click()
    page.get_by_role("heading", name="Why Dish").wait_for()
    assert tab.settle().answer.startswith(f"Diner {diner} ") and "A hearty eater" in tab.text
    assert "held-out choices ranked" in tab.text and "Their average dish" in tab.text


def _saved(data, folder):
    items, users = data.items, data.users["user_id"].array[data.rows["user"]]
    rows = data.rows.assign(user_id=users, recipe_id=items["item_id"].array[data.rows["item"]])
    rows[["user_id", "recipe_id"]].to_csv(folder / "interactions.csv", index=False)
    recipes = items.assign(recipe_id=items["item_id"], ingredients=items["ingredients"].map("|".join))
    recipes[["recipe_id", "name", "calories", "ingredients"]].to_csv(folder / "recipes.csv", index=False)
    return list(folder.glob("*.csv"))
