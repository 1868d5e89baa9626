import html
import json
from dataclasses import replace
from unittest.mock import Mock

import numpy as np
import pytest

from dashboard.components import ahead
from dashboard.state.params import changed
from engine import Workspace
from engine.evaluation.result import Protocol
from engine.jobs.board import Jobs
from tests.dashboard.driving import press, run_page, shown
from tests.factories import dataset, planted

HOSTILE = "![x](http://localhost/a.png) **b** <i>c</i> $1$"


def add_clubs(workspace, name):
    data = planted(n_users=160, photos=False)
    workspace.add(name, replace(data, users=data.users.assign(tag=[HOSTILE, "plain"] * 80).astype("str")))
    return workspace.train(name, "popularity")


def words(app):
    return html.unescape(" ".join(element.proto.body for element in app.get("html")))


def test_every_section_leads_with_the_engines_answer(workspace):
    audit = add_clubs(workspace, "clubs").audit()
    expected = [
        ({}, audit.findings[0].sentence),
        ({"group": "hearty"}, "Hearty eaters are offered"),
        ({"strength": "0.3", "group": "light"}, audit.fix(0.3).sentence(audit.group("light"))),
        ({"section": "calories"}, "This compares one model"),
        ({"section": "figures", "rule": "paper", "threshold": "0"}, "differ by at most 0"),
        ({"box": "0,100,0,100", "group": "selected"}, "too few to judge"),
    ]
    for params, sentence in expected:
        assert sentence in words(run_page("audit", data="clubs", **params))


def test_several_attributes_open_on_the_overview_and_each_drives_every_section(workspace):
    data = planted(n_users=160, photos=False)
    workspace.add("salty", replace(data, items=data.items.assign(salt_g=(np.arange(48) % 4) ** 3 / 10)))
    recommender = workspace.train("salty", "popularity")
    other = workspace.train("salty", "ease")
    audit = recommender.audit(attribute="salt_g", against=other)
    app = run_page("audit", data="salty", model="popularity")
    assert audit.overview.sentence() in words(app)
    assert press(app, "Who are they?").query_params["attribute"] == "salt_g"
    for section, sentence in {
        "findings": audit.findings[0].sentence,
        "fix": audit.fix().sentence(),
        "versus": audit.against.sentence(),
        "figures": "Salt gap",
    }.items():
        assert sentence in words(
            run_page("audit", data="salty", model="popularity", attribute="salt_g", section=section)
        )


def test_the_fix_is_saved_with_its_nudge_and_shown_beside_its_base(workspace):
    add_clubs(workspace, "clubs")
    app = run_page("audit", data="clubs", nudge="-10", strength="0.5")
    app.text_input[0].set_value("lighter")
    app = press(app, "Save")
    calibration = workspace.load("clubs", "lighter").calibration
    assert (calibration.strength, calibration.nudge) == (0.5, -10)
    assert "under lighter" in words(app)


def test_blank_calories_lead_with_could_not_tell_and_promise_no_gain(workspace):
    data = planted(n_users=160, photos=False)
    calories = data.items["calories"].where(data.items.index < 2)
    workspace.add("blank", replace(data, items=data.items.assign(calories=calories)))
    workspace.train("blank", "popularity")
    for section in ("findings", "figures"):
        answer = shown(run_page("audit", data="blank", section=section), "pl-answer")[0]
        assert answer.startswith("Could not tell about calories")
    assert "takes the gap" not in words(run_page("audit", data="blank", section="fix"))


def test_another_model_clears_the_region_and_its_group():
    query = {"data": ["demo"], "box": ["1,2,3,4"], "section": ["group"], "group": ["selected"]}
    assert changed(query, {"model": "ease"}) == {"data": ["demo"], "section": ["group"], "model": ["ease"]}


def test_controls_write_the_url(workspace):
    key = add_clubs(workspace, "clubs").key
    app = run_page("audit", data="clubs", strength="0.3", group="light")
    app.slider("url-strength").set_value(0.85).run()
    app.selectbox("url-rule-calories").set_value("column:tag").run()
    assert not app.exception
    params = {name: "".join(value) for name, value in app.query_params.items()}
    assert params.pop("model") == key  # Or the link would open whichever model is trained next.
    assert params == {"data": "clubs", "section": "fix", "strength": "0.85", "rule": "column:tag"}


@pytest.mark.parametrize("stale", [{"rule": "column:age"}, {"group": "A"}, {"strength": "7"}, {"box": "1,2"}])
def test_a_stale_link_says_so_and_offers_a_way_on(workspace, stale):
    add_clubs(workspace, "clubs")
    app = run_page("audit", data="clubs", **stale)
    assert app.warning
    next(button for button in app.button if button.label == "Use the default").click().run()
    assert not app.warning
    assert not app.exception


def test_data_without_calories_are_audited_by_history_length(workspace):
    rows = [(u, i, "train" if i else "test") for u in range(140) for i in range(2 + u % 4)]
    workspace.add("films", dataset(rows))
    workspace.train("films", "popularity")
    assert "bands of about equal size" in words(run_page("audit", data="films", strength="0.5"))
    figures = words(run_page("audit", data="films", section="figures"))
    assert "As measured" in figures and "At equal history" not in figures and "Calorie" not in figures
    assert "of their later choices" in words(run_page("audit", data="films", section="group"))


def test_the_map_opens_a_diner_and_selects_a_group_and_the_report_opens_offline(tab, served_home, tmp_path):
    audit = add_clubs(Workspace(served_home), "audited").audit("tag")
    page = tab.open("audit", data="audited", rule="column:tag").page
    page.wait_for_selector(".legendtext")
    assert f"{HOSTILE} (80)" in page.locator(".legendtext").all_text_contents()

    tab.click("Export")
    for label, name in (("Report", "report.html"), ("JSON", "audit.json")):
        with page.expect_download() as download:
            page.get_by_role("button", name=label).click()
        download.value.save_as(tmp_path / name)
    page.keyboard.press("Escape")
    assert json.loads((tmp_path / "audit.json").read_bytes()) == audit.to_json()

    page.get_by_text("Select a region").click()
    area = tab.settle().page.locator(".nsewdrag").first.bounding_box()
    page.mouse.move(area["x"] + area["width"] / 2, area["y"] + area["height"] / 2)
    page.mouse.down()
    page.mouse.move(area["x"] + 1, area["y"] + area["height"] - 1, steps=4)
    page.mouse.up()
    page.wait_for_url("**box=*")
    low, high, bottom, top = map(float, tab.settle().params["box"].split(","))
    table = audit.measures.table
    inside = table["kcal_history"].between(low, high) & table["kcal_list"].between(bottom, top)
    selected = page.locator(".legendtext", has_text=f"Selected ({inside.sum()})")
    selected.wait_for()
    page.go_back()
    page.locator(".legendtext", has_text=HOSTILE).wait_for()
    assert "box" not in tab.settle().params
    page.go_forward()
    selected.wait_for()
    tab.click("Open a diner", "radio")

    points = page.locator(".scatterlayer").first.locator(".point")
    boxes = points.evaluate_all("all => all.map(one => one.getBoundingClientRect().toJSON())")
    mark = max(boxes, key=lambda box: box["x"])
    page.mouse.move(mark["x"] + mark["width"] / 2, mark["y"] + mark["height"] / 2, steps=2)
    page.wait_for_selector(".hovertext")
    hovered = page.locator(".hovertext").text_content()
    page.mouse.down()
    page.mouse.up()
    page.wait_for_url("**/diner?*")
    user = table.iloc[audit.data.user_index(tab.settle().params["diner"])]
    assert hovered == f"History {user['kcal_history']:.0f} kcalOffered {user['kcal_list']:.0f} kcal"
    page.go_back()
    selected.wait_for()
    assert "box" in tab.settle().params  # The click is not made again.

    with page.context.browser.new_context(offline=True) as offline:
        report = offline.new_page()
        report.set_default_timeout(90_000)
        report.goto((tmp_path / "report.html").as_uri())
        assert report.locator("h1").inner_text() == audit.findings[0].sentence
        assert report.locator("figure:has(.main-svg)").count() == report.locator("figure").count() > 4
        assert f"{HOSTILE} (80)" in report.locator(".legendtext").all_text_contents()


def test_large_data_are_sampled_say_so_and_offer_the_rest_as_a_job(workspace, monkeypatch):
    sample = Protocol(max_users=100)
    monkeypatch.setattr(Protocol, "affordable", lambda *arguments: sample)
    add_clubs(workspace, "clubs").evaluate(sample)
    app = run_page("audit", data="clubs")
    assert "sample of 100 of 160 diners" in words(app)
    assert "Audit every diner" in [button.label for button in app.button]


@pytest.mark.parametrize(("page", "title"), [("audit", "Auditing"), ("recipe", "Measuring")])
def test_unsampled_data_that_are_not_small_are_measured_in_a_job(workspace, monkeypatch, page, title):
    monkeypatch.setattr("dashboard.state.view.SMALL_PAIRS", 1)
    monkeypatch.setattr("dashboard.components.jobs.show_job", lambda _: None)
    monkeypatch.setattr(Jobs, "start", start := Mock())
    workspace.add("clubs", planted())
    press(run_page("diner", data="clubs"), "Start with the most popular")
    run_page(page, data="clubs")
    assert start.call_args.args[0].title.startswith(title)
    assert not workspace.load("clubs", "popularity").is_evaluated(Protocol())


def test_the_other_rules_and_strengths_are_prepared_ahead(workspace, monkeypatch):
    add_clubs(workspace, "clubs")
    run_page("audit", data="clubs")
    ahead._worker.submit(int).result()
    monkeypatch.setattr("engine.api.audits.audit", None)
    assert "tag “plain”" in words(run_page("audit", data="clubs", rule="column:tag", group="plain"))
    run_page("audit", data="clubs", section="fix")
    ahead._worker.submit(int).result()
    monkeypatch.setattr("engine.analysis.audit.result.Fix", None)
    assert "Calibration" in words(run_page("audit", data="clubs", strength="0.85"))


def test_estimated_calories_show_as_such_and_can_be_left_out(workspace):
    data = planted(n_users=160, photos=False)
    workspace.add("guessed", replace(data, items=data.items.assign(calories_estimated=True)))
    workspace.train("guessed", "popularity")
    app = run_page("audit", data="guessed")
    assert "estimated: 48. Those values are counted" in words(app)
    app.toggle("url-estimated").set_value(False).run()
    assert "Those values are left out" in words(app)
    assert "kcal more" not in words(app)
    assert not app.exception


def test_the_first_finding_leads_to_its_group(workspace):
    audit = add_clubs(workspace, "clubs").audit()
    app = press(run_page("audit", data="clubs"), "Who are they?")
    assert app.query_params["group"] == audit.findings[0].group
    assert shown(app, "pl-answer")[0].startswith(audit.group(audit.findings[0].group).subject)


def test_a_group_stays_text_in_the_tables(workspace):
    add_clubs(workspace, "clubs")
    app = run_page("audit", data="clubs", section="figures", rule="column:tag")
    assert shown(app).count(HOSTILE) > 1
    assert not any("<i>c" in element.proto.body for element in app.get("html"))
