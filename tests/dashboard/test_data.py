import pytest

from engine import Workspace
from engine.store.files import lock_for
from tests.dashboard.driving import run_page, shown
from tests.data.sources import CLEAN, write
from tests.factories import dataset, planted

ODD = "![x](http://localhost/a.png) **b** <i>c</i> $1$"


def words(app):
    return " ".join(element.proto.body for element in app.get("html"))


def button(app, label):
    return next(found for found in app.button if found.label.replace("\\", "") == label)


def test_the_profile_states_the_size_and_offers_the_default_models(workspace):
    workspace.add("x", planted())
    app = run_page("data", data="x")
    assert "x holds 800 choices by 80 diners among 48 recipes." in words(app)
    assert [metric.value for metric in app.metric][::2] == ["6 recipes", "0.0%"]
    assert button(app, "Train Popularity, EASE and SCHGN")


def test_browsing_searches_names_and_ingredients(workspace):
    workspace.add("x", planted(n_items=12, per_user=2))
    app = run_page("data", data="x", tab="Browse")
    app.text_input[0].set_value("dish 11").run()
    assert "1 recipe found" in words(app) and shown(app, "pl-name") == ["Dish 11"]


@pytest.mark.parametrize("tab", ["Profile", "Import", "Fetch"])
def test_read_only_offers_no_way_to_change_anything(workspace, monkeypatch, tab):
    workspace.add("x", dataset([("a", 1, "train")]))
    assert run_page("data", data="x", tab=tab).button or tab == "Import"
    monkeypatch.setenv("PALATE_READ_ONLY", "1")
    app = run_page("data", data="x", tab=tab)
    assert not [*app.button, *app.text_input, *app.get("file_uploader")]


def test_a_damaged_data_set_can_still_be_deleted(workspace):
    (workspace.add("x", dataset([("a", 7, "train")])).content / "rows.parquet").write_bytes(b"")
    app = run_page("data", data="x")
    assert "damaged" in app.warning[0].value and button(app, "Delete x…")


def test_a_taken_name_needs_consent(workspace, tmp_path):
    workspace.import_data(write(tmp_path / "mine", CLEAN), "mine")
    app = run_page("data", data="mine", tab="Import")
    app.segmented_control[0].set_value("Name a folder").run()
    app.text_input[0].set_value(str(tmp_path / "mine")).run()
    button(app, "Import").click().run()
    assert "already exists" in app.warning[0].value and not workspace.jobs.all()


def test_upload_map_import_browse_and_delete(tab, served_home, tmp_path):
    files = {
        "export.csv": "Gast;recipe_id\n007;1\n007;2\n",
        "recipes.csv": f"id,name,kcal\n1,{ODD},90\n2,=1+1,80\n",
    }
    write(tmp_path, files)
    page = tab.open("data", tab="Import").page
    page.locator("input[type=file]").set_input_files([tmp_path / name for name in files])
    page.get_by_text("Found no table of who chose what").wait_for()
    for box, option in (("Who chose what", "export.csv"), ("Diner id", "Gast")):
        page.get_by_role("combobox", name=box).first.scroll_into_view_if_needed()  # Scrolling closes a list.
        tab.settle().click(box, "combobox").click(option, "option")
    tab.click("Import").click("Open my-data")
    assert "my-data holds 2 choices by 1 diner" in tab.text
    assert not list((served_home / "uploads").glob("*/"))
    tab.click("Browse", "tab")
    assert ODD in tab.text and "=1+1" in tab.text
    tab.click("Profile", "tab").click("Delete my-data")
    assert "my-data" in Workspace(served_home).names()
    tab.click("Delete for good")
    assert "my-data" not in Workspace(served_home).names()


def test_a_page_shows_each_checkpoint_as_it_lands(tab, served_home):
    workspace = Workspace(served_home)
    workspace.add("landing", planted())
    folder = served_home / "datasets/landing/checkpoints" / workspace.stored("landing").digest
    # Training waits for this lock, so the job stays at its last model.
    with lock_for(folder / workspace.spec("landing").key):
        page = tab.open("data", data="landing").page
        page.get_by_role("button", name="Train Popularity").click()
        page.get_by_text("SCHGN tuned (3 of 3)").wait_for()
        assert "Trained so far: EASE and Popularity" in tab.settle().text
        page.get_by_role("button", name="Cancel").click()
        page.get_by_role("button", name="Train SCHGN").wait_for()


def test_the_demo_leads_to_the_import(workspace):
    assert button(run_page("data"), "Bring your own data").click().run().get("file_uploader")


def test_a_table_can_be_left_out_of_an_import(workspace, tmp_path):
    app = run_page("data", tab="Import")
    app.segmented_control[0].set_value("Name a folder").run()
    app.text_input[0].set_value(str(write(tmp_path / "mine", CLEAN))).run()
    assert len(app.dataframe) > 1
    before = len(app.dataframe)
    next(box for box in app.selectbox if box.label == "Recipes").set_value("").run()
    assert len(app.dataframe) == before - 1 and not app.warning
