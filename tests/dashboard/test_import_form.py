"""The form that imports someone's own files."""

import pandas as pd

from dashboard.data.settings import worded
from engine import Workspace
from tests.dashboard.driving import run_page
from tests.data.sources import CLEAN, write

VISITS = """Canteen export,2024,,,,
Card,Code,Called,Energy,Made of,Site
a,81,Soup,210,"2 leeks, sliced|salt",North
a,82,Tart,480,plum|flour,North
b,81,Soup,210,"2 leeks, sliced|salt",South
"""


def choose(tab, box, option):
    tab.page.get_by_role("combobox", name=box).first.scroll_into_view_if_needed()  # Scrolling closes a list.
    tab.settle().click(box, "combobox").click(option, "option")


def test_one_sheet_is_mapped_kept_across_tabs_and_imported_twice_with_one_card(tab, served_home, tmp_path):
    page = tab.open("data", tab="Import").page
    page.locator("input[type=file]").set_input_files(write(tmp_path, {"v.csv": VISITS}) / "v.csv")
    page.get_by_text("header in row 2").wait_for()
    assert "Choose “Diner id” under “Who chose what”" in tab.settle().text
    for box, option in (("Diner id", "Card"), ("Recipe id", "Code"), ("Ingredients", "Made of")):
        choose(tab, box, option)
    assert "is read as: leek · salt" in tab.text
    page.get_by_label("Call it").fill("visits")
    tab.click("Profile", "tab").click("Import", "tab").click("Import")
    page.get_by_text("visits is ready").wait_for()
    choose(tab, "Calories (kcal)", "Energy")
    page.get_by_text("Replace the data set called visits").click()
    tab.settle().click("Import")
    page.get_by_text("Split within each user").wait_for()
    assert tab.settle().text.count("visits is ready") == 1
    assert Workspace(served_home).dataset("visits").calories.tolist() == [210, 480]
    assert "is ready" not in tab.click("Dismiss").text and "Uploaded: v.csv" in tab.text
    assert "Call it" not in tab.click("Remove").text and not list((served_home / "uploads").glob("*/"))


def test_a_workbook_that_is_not_recognised_names_its_sheets_and_the_forms_control(workspace, tmp_path):
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        for sheet in ("Besuche", "Karte"):
            pd.DataFrame({sheet: ["a"], "Nr": [1]}).to_excel(book, sheet_name=sheet, index=False)
    app = run_page("data", tab="Import")
    app.segmented_control[0].set_value("Name a folder").run()
    app.text_input[0].set_value(str(tmp_path / "book.xlsx")).run()
    message = app.warning[0].value.replace("\\", "")
    assert "sheet Besuche" in message and "“Who chose what”" in message and "--" not in message
    assert "Who chose what" in [box.label for box in app.selectbox]


def test_an_export_is_offered_for_restoring_without_a_mapping(workspace, tmp_path):
    workspace.import_data(write(tmp_path / "in", CLEAN), "x")
    workspace.export("x", tmp_path / "backup.zip")
    app = run_page("data", tab="Import")
    app.segmented_control[0].set_value("Name a folder").run()
    app.text_input[0].set_value(str(tmp_path / "backup.zip")).run()
    assert app.text_input[1].value == "backup" and not app.warning and not app.dataframe


def test_messages_name_the_forms_controls():
    said = "Name one with --column recipes.item_id=HEADER. Say --unrated 99, or go without: --table users="
    assert worded(said) == (
        "Name one with “Recipe id” under “Recipes”. Say “Value that means no rating” = 99, "
        "or go without: “Diners” set to (none)"
    )
