"""What only a real browser shows: clicks on cards, the URL, and how text is rendered."""

import re
import sys

from playwright.sync_api import expect

from engine.evaluation.result import Protocol
from tests.dashboard.driving import serve
from tests.dashboard.samples import MARKUP
from tests.factories import planted


def test_from_home_to_a_reason_and_a_what_if_and_back_by_a_copied_link(stocked, tab):
    tab.open(data="awkward").click("See diner", "link")
    diner = tab.params["diner"]
    second = tab.page.locator(".pl-name").nth(1).inner_text()
    tab.click(f"Explain {second}")
    assert f"Why {second}?" in tab.text

    tab.click("Another recipe").page.get_by_label("Search recipes").fill("Dish 47")
    tab.page.get_by_test_id("stPopoverBody").get_by_role("button", name="Explain Dish 47").click()
    assert "Why Dish 47?" in tab.settle().text and not tab.page.get_by_label("Search recipes").count()

    tab.click(f"Explain {second}").click("Change it", "link")
    answer = tab.nudge("ArrowRight").answer
    assert answer.startswith(f"{second}, at ") and answer.endswith(f"for diner {diner}.")

    tab.open("what_if", **tab.params)
    assert tab.answer == answer


def test_the_menu_carries_the_selection_and_back_restores_it(stocked, tab):
    tab.open("diner", data="films", diner="a&b=c").click("What if", "link")
    assert (tab.params["data"], tab.params["diner"]) == ("films", "a&b=c")
    assert "diner a&b=c" in tab.click("Remove or restore").text
    tab.page.go_back()
    assert "had chosen differently" in tab.settle().text


def test_text_from_the_data_is_shown_as_typed(stocked, tab):
    page = tab.open("what_if", data="awkward", diner="5", ask="recipe", recipe="0").page
    assert page.locator(".pl-answer").inner_text().startswith(MARKUP)
    assert page.locator('[class*="st-key-chip-close"] p').all_inner_texts() == ["salt", MARKUP]
    assert not page.locator(".stMain :is(.katex, .stButton a, .stButton img, img:not([alt]))").count()
    assert MARKUP in tab.open("diner", data="awkward", diner=MARKUP).page.get_by_role("alert").inner_text()


def test_the_reasons_are_in_sight_after_a_click_on_the_history(stocked, tab):
    tab.page.set_viewport_size({"width": 1366, "height": 600})
    page = tab.open("diner", data="awkward", model="ease", diner="5").page
    page.locator(".st-key-pl-pick-history button").last.click()
    page.get_by_role("heading", name="Their history").evaluate("element => element.scrollIntoView()")
    expect(tab.settle().page.locator(".pl-dish h3")).to_be_in_viewport()


def test_a_phone_has_the_reasons_just_below_the_list_and_two_lists_side_by_side(stocked, tab):
    tab.page.set_viewport_size({"width": 390, "height": 844})
    page = tab.open("diner", data="awkward", model="ease", diner="5").page
    first, why = (page.locator(part).first.bounding_box() for part in (".pl-card", ".pl-dish"))
    assert 0 < why["y"] - first["y"] < 2 * first["height"]
    left, right = (
        side.locator(".pl-card").last.bounding_box() for side in page.locator(".pl-sides section").all()
    )
    assert left["y"] == right["y"] and right["x"] + right["width"] <= 390
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth")

    labels = tab.open(data="awkward", model="ease").page.get_by_test_id("stMetricDeltaDescription")
    assert labels.count() == 4
    assert labels.evaluate_all(
        "all => all.every(one => one.scrollWidth <= one.clientWidth && one.clientWidth > 60)"
    )


def test_on_a_phone_an_answer_comes_into_view_and_a_popover_gives_the_focus_back(stocked, tab):
    tab.page.set_viewport_size({"width": 390, "height": 700})
    page = tab.open("diner", data="awkward", model="ease", diner="5", tour="1").page
    page.locator(".st-key-pl-pick-history button").last.click()
    expect(tab.settle().page.locator(".pl-dish h3")).to_be_in_viewport()

    tab.click("Another recipe").page.get_by_test_id("stPopoverBody").get_by_role(
        "button", name="Explain"
    ).first.press("Enter")
    expect(tab.settle().page.get_by_role("button", name="Another recipe")).to_be_focused()

    page.get_by_role("link", name="Next: Ask why").last.click()
    expect(tab.settle().page.locator(".pl-step")).to_be_in_viewport()

    tab.open("what_if", data="awkward", model="ease", diner="5").click("Diner 5").click("Anyone")
    expect(page.get_by_test_id("stPopoverBody")).to_have_count(0)


def test_a_read_only_dashboard_shows_everything_and_changes_nothing(stocked, tab_on, monkeypatch):
    monkeypatch.setenv("PALATE_READ_ONLY", "1")
    writes = re.compile("Train|Delete|Import|Fetch|Restore|Measure|Save|Add the")
    jobs = len(stocked.jobs.all())
    with serve(stocked.home) as url:
        tab = tab_on(url).open("data", data="awkward", model="ease")
        for name, role in [
            *((name, "tab") for name in ("Profile", "Import", "Fetch", "Lists", "Export")),
            ("Compare", "link"),
        ]:
            main = tab.click(name, role).page.get_by_test_id("stMain")
            assert "Read-only" in tab.text and not main.locator("input[type=file]").count()
            assert not main.get_by_role("button", name=writes).count(), name
        assert tab.answer.startswith("EASE ")
    assert len(stocked.jobs.all()) == jobs


def test_large_data_are_measured_on_a_sample_and_then_on_everyone(workspace, tab_on):
    workspace.add("large", planted(n_users=1100, per_user=5))
    popularity = workspace.train("large", "popularity")
    everything_is_large = "from engine.evaluation import result; result.AFFORDABLE_PAIRS = 1"
    script = f"{everything_is_large}; from streamlit.web.cli import main; main()"
    command = sys.executable, "-c", script, "run", "dashboard/Home.py"
    with serve(workspace.home, command) as url:
        tab = tab_on(url).open("compare", data="large")
        sample = tab.page.get_by_text("seeded sample").first
        tab.page.get_by_role("button", name="Measure 1 model").click()
        sample.wait_for()

        tab.click("Audit", "link").page.get_by_role("button", name="Audit every diner").click()
        sample.wait_for(state="detached")
        assert "means over 1,100 diners" in tab.click("Compare", "link").text
    assert popularity.is_evaluated(Protocol())
