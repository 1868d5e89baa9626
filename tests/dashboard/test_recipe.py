import pytest

from tests.dashboard.driving import press, run_page, shown
from tests.dashboard.samples import MARKUP


def recipe(**params):
    return run_page("recipe", **{"data": "awkward", "model": "popularity", **params})


def test_the_catalogue_and_a_dish_agree_with_the_tested_lists(stocked):
    popularity = stocked.load("awkward", "popularity")
    data = popularity.data
    judged = data.users["user_id"][data.test.sum(1) > 0].tolist()
    lists = popularity.recommend(judged, as_tested=True)
    offers = lists["item_id"].value_counts()
    app = recipe()
    assert f"never offers {data.n_items - len(offers)} of 48 recipes" in shown(app, "pl-answer")[0]
    press(app, "Open ")
    item_id = app.query_params["dish"]
    takers = lists["user_id"][lists["item_id"] == item_id].map(data.user_index).to_numpy()
    both = data.test[takers][:, [data.item_index(item_id)]].nnz
    assert offers[item_id] == offers.max()
    assert f"to {len(takers)} of {len(judged)} diners, and {both or 'none'} of them" in shown(app)
    assert "dish" not in press(app, "Whole catalogue").query_params


@pytest.mark.parametrize("params", [{"dish": "2"}, {"data": "films", "model": "ease", "dish": "4"}])
def test_a_dish_with_nothing_known_of_it_has_an_answer(stocked, params):
    assert " offers " in shown(recipe(**params), "pl-answer")[0]


def test_names_stay_text_and_a_stale_link_is_said_to_be_one(stocked):
    assert MARKUP in shown(recipe(dish="0"), "pl-answer")[0]
    assert "never offers" in shown(press(recipe(dish="gone"), "Show the whole catalogue"))


def test_search_opens_a_dish_and_back_returns_to_the_catalogue(tab):
    tab.open("recipe", model="popularity").click("Search recipes")
    tab.page.get_by_placeholder("Search by").press_sequentially("baklava")
    tab.page.get_by_role("button", name="Open Baklava").click()
    tab.page.wait_for_url("**dish=baklava**")
    assert "offers Baklava to" in tab.settle().answer
    tab.page.go_back()
    tab.page.get_by_text("Popularity never offers").wait_for()
    assert "dish" not in tab.params
